"""Copying what is intact of a damaged campaign into a new one."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from tracker.app.log_rebuilder import LogRebuilder
from tracker.app.log_writer import create_campaign_file
from tracker.app.progress import ProgressReporter
from tracker.app.unit_of_work import get_timestamp
from tracker.domain.entries import EntryEnvelope, EntryMetadata, EventVoided
from tracker.domain.errors import Refusal
from tracker.domain.events import Event
from tracker.domain.evolve import evolve_state
from tracker.domain.state import State
from tracker.domain.text import format_count, format_list, quote_word
from tracker.history.corrected_stream import CorrectedStream
from tracker.history.entry_log import EntryLog
from tracker.history.format_1 import convert_format_1_log
from tracker.history.snapshots import calculate_snapshot_interval
from tracker.projections.read_model import ReadModel
from tracker.store.files import get_copy_mode
from tracker.store.salvage import SalvagedLog, salvage_log

_VOID_NOTE = "Impossible after a repair."
_MAX_EXPLAINED_VOID_COUNT = 10
_MAX_LISTED_RANGE_COUNT = 50
_FALLBACK_TITLE = "Repaired"


def repair_campaign(source: Path, destination: Path, progress: ProgressReporter) -> list[str]:
    """Create `destination` from `source`, which is not modified. Return the lines of a report."""
    salvaged = salvage_log(source, progress)
    if not any(payload.is_usable for payload, _ in salvaged.rows):
        raise Refusal(
            f"{source} has no readable event, or is not a campaign file.",
            "Go back to a backup, or 'restore' an export.",
        )
    recorded_at = get_timestamp()
    rebuilder = LogRebuilder(
        progress(salvaged.rows, len(salvaged.rows)), _FALLBACK_TITLE, recorded_at
    )
    envelopes, remarks = rebuilder.build_envelopes(), list[str]()
    if salvaged.is_format_1:
        converted = convert_format_1_log(progress(envelopes, len(envelopes)))
        envelopes, remarks = converted.envelopes, converted.remarks
    stream = CorrectedStream(EntryLog.create_from_envelopes(envelopes))
    reasons, batch = _find_impossible_events(stream, progress), len(envelopes) + 1
    voids = [
        EntryEnvelope(
            number, EntryMetadata(batch, batch, recorded_at), EventVoided(target, note=_VOID_NOTE)
        )
        for number, target in enumerate(reasons, batch)
    ]
    model = ReadModel.create_from_envelopes(envelopes + voids)
    create_campaign_file(destination, model, progress, get_copy_mode(source))
    lost_count = sum(map(rebuilder.is_entry_lost, range(1, batch)))
    findings = [*_describe_damage(salvaged, rebuilder, stream), *_describe_voids(reasons)]
    return [
        f"Copied {len(envelopes) - lost_count:,} of {format_count(len(envelopes), 'event')} "
        f"from {source} to {destination}.",
        *(findings or ["Nothing is missing."]),
        *remarks,
        f"{source} is unchanged. Move it away, or open the copy with -c "
        f"{quote_word(str(destination))}.",
    ]


def _find_impossible_events(stream: CorrectedStream, progress: ProgressReporter) -> dict[int, str]:
    """Replay `stream`, skipping each event that fails. Return the reasons, by number."""
    reasons = {}
    state = State.create_initial(stream.creation_event)
    snapshot, interval = state.take_snapshot(), calculate_snapshot_interval(state)
    applied: list[tuple[Event, int]] = []  # The events since `snapshot`.
    for event, number in progress(zip(stream.events, stream.numbers, strict=True), len(stream)):
        try:
            evolve_state(state, event, number)
            applied.append((event, number))
        except Refusal as refusal:
            reasons[number] = f"Event {number} ({event.command_name}): {refusal.cause}"
            state = snapshot.copy_deep()  # The failed event may have partly modified it.
            for step in applied:
                evolve_state(state, *step)
        if applied and (number in reasons or len(applied) >= interval):
            interval = calculate_snapshot_interval(state)
            snapshot, applied = state.take_snapshot(), []
    return reasons


def _describe_damage(
    salvaged: SalvagedLog, rebuilder: LogRebuilder, stream: CorrectedStream
) -> Iterator[str]:
    rows = dict(enumerate(salvaged.rows, 1))
    kept = [number for number in rows if not rebuilder.is_entry_lost(number)]
    if numbers := [number for number in kept if any(field.is_corrected for field in rows[number])]:
        yield f"Corrected exactly, from the checksum: {_format_numbers(numbers)}."
    if rebuilder.is_entry_lost(1):
        yield (
            f"Lost: event 1, with the title and the first rules. The copy starts with the "
            f"{stream.creation_event.ruleset.name} rules, which 'rules use' changes."
        )
    if numbers := [number for number in rows if number > 1 and rebuilder.is_entry_lost(number)]:
        yield f"Lost, and replaced by a note that 'amend' can fill in: {_format_numbers(numbers)}."
    if numbers := list(filter(rebuilder.is_metadata_lost, kept)):
        yield f"Kept, but without the time and origin of recording: {_format_numbers(numbers)}."
    if salvaged.is_format_1:
        yield (
            "Format 0001 has no checksums, so an altered value or a missing end is not detected. "
            "Check 'log'."
        )
        return
    if numbers := [number for number in kept if rows[number][0].is_unverifiable]:
        yield f"Kept unchecked, as the preceding checksum is lost: {_format_numbers(numbers)}."
    if not salvaged.is_end_known:
        yield f"The record of where the log ends is lost. Any event after {len(rows)} is missing."


def _describe_voids(reasons: dict[int, str]) -> Iterator[str]:
    if reasons:
        yield f"Voided, as now impossible: {_format_numbers(reasons)}."
        yield from list(reasons.values())[:_MAX_EXPLAINED_VOID_COUNT]


def _format_numbers(numbers: Iterable[int]) -> str:
    """Format 'event 5' or 'events 5, 7 to 9 and 12'."""
    ordered, ranges = sorted(numbers), list[str]()
    for _, pairs in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in pairs]
        ranges += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else map(str, run)
    noun = "event" if len(ordered) == 1 else "events"
    return f"{noun} {format_list(ranges, max_count=_MAX_LISTED_RANGE_COUNT)}"
