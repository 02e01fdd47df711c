"""Where the other copy's events go in this copy's stream."""

from collections.abc import Collection, Iterator, Mapping
from itertools import takewhile

from msgspec import Struct

from tracker.history.merge.branches import Branch


class Placement(Struct, frozen=True):
    """The event that a new event directly follows, at the time when it is added."""

    after_number: int
    is_after_new_event: bool  # If so, `after_number` is the other copy's number. Else it is ours.
    is_at_end: bool


def place_events(
    ours: Branch, theirs: Branch, new_numbers: Collection[int], shared_numbers: Mapping[int, int]
) -> dict[int, Placement]:
    """Place each event in `new_numbers`. `shared_numbers` maps their numbers to ours.

    Between two events that both copies have, each copy may have a run of its own. The run that was
    begun earlier comes first, whole. Both copies apply this rule, so they reach the same order.
    """
    our_order = ours.stream.layout.list_all_numbers(len(ours.stream.log))
    our_indexes = {number: index for index, number in enumerate(our_order)}
    our_shared = set(shared_numbers.values())
    placements: dict[int, Placement] = {}
    for shared_number, run in _iter_new_runs(theirs, new_numbers, shared_numbers):
        index = our_indexes[shared_number]
        following = (our_order[later] for later in range(index + 1, len(our_order)))
        our_run = list(takewhile(lambda number: number not in our_shared, following))
        our_keys = [ours.get_sort_key(number) for number in our_run if number in ours.origins]
        if not our_keys or min(our_keys) < min(map(theirs.get_sort_key, run)):
            index += len(our_run)
        placements |= _place_run(run, our_order[index], is_at_end=index == len(our_order) - 1)
    return placements


def _iter_new_runs(
    theirs: Branch, new_numbers: Collection[int], shared_numbers: Mapping[int, int]
) -> Iterator[tuple[int, list[int]]]:
    """Yield each run of new events in their order, after our number of the event before it."""
    shared_number, run = 1, list[int]()
    for number in theirs.stream.layout.list_all_numbers(len(theirs.stream.log)):
        if number in new_numbers:
            run.append(number)
        elif number in shared_numbers:
            if run:
                yield shared_number, run
            shared_number, run = shared_numbers[number], []
    if run:
        yield shared_number, run


def _place_run(run: list[int], after_number: int, *, is_at_end: bool) -> dict[int, Placement]:
    """Events are added in log order, so each follows the nearest one with a lower number."""
    placements = {}
    ascending: list[int] = []  # The events so far that no event with a lower number follows.
    for number in run:
        while ascending and ascending[-1] > number:
            ascending.pop()
        previous = ascending[-1] if ascending else after_number
        placements[number] = Placement(previous, bool(ascending), is_at_end=False)
        ascending.append(number)
    if is_at_end:
        placements |= {number: Placement(0, False, is_at_end=True) for number in ascending}
    return placements
