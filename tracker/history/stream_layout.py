"""The order and the current version of every event, computed from the corrections alone.

FILE FORMAT: this decides what stored corrections mean.
"""

import sys
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heappop_max, heappush_max
from itertools import pairwise, zip_longest
from typing import assert_never

from tracker.domain.entries import (
    BatchRedone,
    BatchUndone,
    Correction,
    EventAmended,
    EventInserted,
    EventVoided,
    FileImported,
    ItemsReweighed,
    LogMerged,
)
from tracker.domain.errors import Refusal
from tracker.domain.events import Event, VoidedEventPlaceholder
from tracker.domain.weights import Weight

type NumberRange = tuple[int, int]  # The first and the last number, inclusive.

_PLACEHOLDER = VoidedEventPlaceholder()


class StreamLayout:
    """The effect of `corrections`, by number, on a log in which every other entry is an event.

    1. From the newest entry back, undo and redo determine which ranges of numbers are disabled.
       The next step ignores disabled corrections, but a disabled event still serves as an anchor.
    2. In log order, each correction is applied. The last amendment or void of an event wins. A void
       leaves a placeholder, so that the event keeps a position and can be amended again.
    3. The order of the stream is stored as runs of consecutive numbers. The last run has no end, so
       a layout stays valid when events are appended to the log.
    """

    def __init__(self, corrections: dict[int, Correction]) -> None:
        self.corrections = corrections  # In log order.
        self.overrides: dict[int, Event] = {}  # Each inserted, amended or voided event, by number.
        self.version_numbers: dict[int, int] = {}  # The latest amendment or void, by target.
        self.amended_events: dict[int, Event] = {}  # The latest amendment, even if it was voided.
        self.reweighs: dict[int, tuple[int, Weight]] = {}  # The latest number and weight, by kind.
        self.undone_ranges = _find_undone_ranges(corrections)  # Sorted and disjoint.
        self._undone_bounds = [
            bound for first, last in self.undone_ranges for bound in (first, last + 1)
        ]
        # For each event that was appended, the events inserted between it and the next such event.
        self._insertions: dict[int, list[int]] = {}
        self._anchor_numbers: dict[int, int] = {}  # The key in `_insertions`, by inserted event.
        for number, correction in corrections.items():
            self._apply_correction(number, correction)
        self._run_starts: list[int] = []  # The number of events before each run.
        self._run_numbers: list[int] = []  # The first number of each run.
        self._build_runs()

    def _apply_correction(self, number: int, correction: Correction) -> None:
        if isinstance(correction, EventInserted):
            self._insert_event(number, correction)
        elif not self.is_undone(number):
            match correction:
                case EventAmended(target_number, event):
                    self._replace_event(number, target_number, event)
                    self.amended_events[target_number] = event
                case EventVoided(target_number):
                    self._replace_event(number, target_number, _PLACEHOLDER)
                case ItemsReweighed(_, kind_ids, weight):
                    self.reweighs |= dict.fromkeys(kind_ids, (number, weight))
                case BatchUndone() | BatchRedone() | LogMerged() | FileImported():
                    pass
                case _:
                    assert_never(correction)

    def _replace_event(self, number: int, target_number: int, event: Event) -> None:
        self._validate_target(number, target_number)
        self.overrides[target_number], self.version_numbers[target_number] = event, number

    def _insert_event(self, number: int, insertion: EventInserted) -> None:
        self._validate_target(number, insertion.after_number)
        anchor_number, index = self._locate_insertion(insertion.after_number, insertion.is_merged)
        self._insertions.setdefault(anchor_number, []).insert(index, number)
        self._anchor_numbers[number], self.overrides[number] = anchor_number, insertion.event

    def _validate_target(self, number: int, target_number: int) -> None:
        if not 1 <= target_number < number:
            raise Refusal(f"There is no event {target_number} before event {number}.")
        if target_number in self.corrections and target_number not in self._anchor_numbers:
            raise Refusal(f"Event {number} refers to event {target_number}, which is a correction.")

    def _locate_insertion(self, after_number: int, is_merged: bool) -> tuple[int, int]:
        """Return the key and the index in `_insertions` for an insertion after `after_number`.

        A typed insertion goes after earlier typed ones at that event, and after any at those.
        """
        anchor_number = self._anchor_numbers.get(after_number, after_number)
        numbers = self._insertions.get(anchor_number, [])
        if after_number == anchor_number:
            index = 0
        else:  # Checking the end first keeps a chain of insertions linear.
            index = len(numbers) if numbers[-1] == after_number else numbers.index(after_number) + 1
        skipped_numbers = {after_number}
        while not is_merged and index < len(numbers):
            other = self.corrections[numbers[index]]
            assert isinstance(other, EventInserted)
            if other.is_merged or other.after_number not in skipped_numbers:
                break
            skipped_numbers.add(numbers[index])
            index += 1
        return anchor_number, index

    def find_insertion_predecessor(self, after_number: int) -> int:
        """Return the event that a typed insertion after the event `after_number` follows."""
        anchor_number, index = self._locate_insertion(after_number, is_merged=False)
        preceding = [anchor_number, *self._insertions.get(anchor_number, [])[:index]]
        return next(number for number in reversed(preceding) if not self.is_undone(number))

    def _build_runs(self) -> None:
        boundaries = {1, sys.maxsize, *self.corrections, *self._undone_bounds}
        boundaries.update([number + 1 for number in (*self.corrections, *self._insertions)])
        event_count = next_number = 0
        for start, stop in pairwise(sorted(boundaries)):
            runs = [] if start in self.corrections else [(start, stop)]
            if stop - 1 in self._insertions:
                runs += [(number, number + 1) for number in self._insertions[stop - 1]]
            for first, end in runs:
                if not self.is_undone(first):
                    if first != next_number:
                        self._run_starts.append(event_count)
                        self._run_numbers.append(first)
                    event_count, next_number = event_count + end - first, end

    def is_undone(self, number: int) -> bool:
        return bisect_right(self._undone_bounds, number) % 2 == 1

    def find_undone_range(self, number: int) -> NumberRange | None:
        index, is_inside = divmod(bisect_right(self._undone_bounds, number), 2)
        return self.undone_ranges[index] if is_inside else None

    def count_events(self, entry_count: int) -> int:
        return self._run_starts[-1] + entry_count - self._run_numbers[-1] + 1

    def list_numbers(self, start: int, stop: int) -> list[int]:
        """Return the numbers of the events after position `start`, up to position `stop`."""
        numbers: list[int] = []
        run_index = bisect_right(self._run_starts, start) - 1
        while start < stop:
            offset = self._run_numbers[run_index] - self._run_starts[run_index]
            end = min(stop, self._get_run_end(run_index))
            numbers += range(start + offset, end + offset)
            start, run_index = end, run_index + 1
        return numbers

    def list_all_numbers(self, entry_count: int) -> list[int]:
        """Return the order of all events, including the disabled ones."""
        numbers = []
        for number in range(1, entry_count + 1):
            if number not in self.corrections:
                numbers.append(number)
                numbers += self._insertions.get(number, ())
        return numbers

    def find_position(self, number: int) -> int | None:
        """Return the position of an entry of the log, or None if it is not in the stream."""
        index = bisect_right(self._runs_by_number, (number, sys.maxsize))
        if not index:
            return None
        first_number, run_index = self._runs_by_number[index - 1]
        position = self._run_starts[run_index] + number - first_number + 1
        return position if position <= self._get_run_end(run_index) else None

    @cached_property
    def _runs_by_number(self) -> Sequence[tuple[int, int]]:
        return sorted((number, run_index) for run_index, number in enumerate(self._run_numbers))

    def _get_run_end(self, run_index: int) -> int:
        is_last = run_index + 1 == len(self._run_starts)
        return sys.maxsize if is_last else self._run_starts[run_index + 1]

    def count_common_prefix(self, other: StreamLayout) -> int:
        """Return a number of leading events that two layouts of one log are sure to share."""
        return sys.maxsize if self is other else min(self._iter_bounds(other), default=sys.maxsize)

    def _iter_bounds(self, other: StreamLayout) -> Iterator[int]:
        """Yield an upper bound of the common prefix for each difference from `other`."""
        runs, other_runs = (
            zip(layout._run_starts, layout._run_numbers, strict=True) for layout in (self, other)
        )
        for run, other_run in zip_longest(runs, other_runs, fillvalue=(sys.maxsize, 0)):
            if run != other_run:
                yield min(run[0], other_run[0])
                break
        numbers = [
            number for number, _ in self.version_numbers.items() ^ other.version_numbers.items()
        ]
        if kind_ids := {kind_id for kind_id, _ in self.reweighs.items() ^ other.reweighs.items()}:
            yield self._count_events_before(min(kind_ids))
            numbers += [
                number
                for number, event in self.overrides.items()
                if (item := event.described_item) and item.kind_id in kind_ids
            ]
        yield from (position - 1 for position in map(self.find_position, numbers) if position)

    def _count_events_before(self, kind_id: int) -> int:
        """Return a position up to which no appended event can describe the kind `kind_id`."""
        earlier = (number for number in range(kind_id - 1, 0, -1) if number not in self.corrections)
        return next(filter(None, map(self.find_position, earlier)), 0)


def _find_undone_ranges(corrections: dict[int, Correction]) -> list[NumberRange]:
    """The newest undo or redo of a range decides, unless it is itself in an undone range."""
    is_undone: dict[NumberRange, bool] = {}
    unreached: list[tuple[int, int]] = []  # The undone ranges below `number`, as (last, first).
    undone_from = sys.maxsize  # The lowest start of an undone range that reaches `number`.
    for number, correction in reversed(corrections.items()):
        if type(correction) is BatchUndone or type(correction) is BatchRedone:
            while unreached and unreached[0][0] >= number:
                undone_from = min(undone_from, heappop_max(unreached)[1])
            first, last = correction.first_number, correction.last_number
            if not 1 < first <= last < number:
                raise Refusal(f"Event {number} would {correction.command_name} an invalid range.")
            if number < undone_from and (first, last) not in is_undone:
                is_undone[first, last] = isinstance(correction, BatchUndone)
                if is_undone[first, last]:
                    heappush_max(unreached, (last, first))
    ranges: list[NumberRange] = []
    for first, last in sorted(filter(is_undone.__getitem__, is_undone)):
        if ranges and first <= ranges[-1][1]:
            ranges[-1] = ranges[-1][0], max(last, ranges[-1][1])
        else:
            ranges.append((first, last))
    return ranges
