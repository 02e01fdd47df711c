"""The `merge` command: reading the other copy, and explaining a conflict."""

from pathlib import Path

from tracker.app.progress import ProgressReporter, skip_progress
from tracker.app.unit_of_work import UnitOfWork
from tracker.domain.entries import (
    BatchRedone,
    BatchUndone,
    Entry,
    EntryEnvelope,
    EntryMetadata,
    LogEntry,
    LogMerged,
    attach_note,
    get_contained_event,
)
from tracker.domain.errors import Refusal
from tracker.domain.events import ItemEvent
from tracker.domain.text import clean_note, format_count, format_list, quote_word
from tracker.history.corrected_stream import CorrectedStream
from tracker.history.entry_log import EntryLog
from tracker.history.merge import MergePlan
from tracker.history.replayer import ReplayError
from tracker.language.parsed import ParsedMerge
from tracker.language.resolver.corrections import resolve_event_number
from tracker.projections.read_model import ReadModel
from tracker.store.connection import OutdatedFormatError
from tracker.store.event_reader import LogReader, read_head
from tracker.store.format_1 import read_format_1_log
from tracker.views.event_text import EventFormatter
lazy from tracker.history.format_1 import convert_format_1_log

_MAX_TESTED_CANDIDATES = 20
_MAX_SUGGESTED_SKIPS = 50
_PROGRESS_STEP_SIZE = 1000


def merge_file(request: ParsedMerge, unit: UnitOfWork, progress: ProgressReporter) -> None:
    file, base = request.file, unit.get_model()
    other = CorrectedStream(read_log_copy(Path(file), progress))
    skipped_numbers = sorted(set(map(resolve_event_number, request.skipped_events)))
    try:
        plan = MergePlan(base.stream, other, skipped_numbers, unit.recorded_at)
    except Refusal as refusal:
        raise Refusal(f"Cannot merge {file}: {refusal.cause}", refusal.hint) from None
    if not plan.envelopes:
        unit.remarks.append(f"{file} has nothing that this campaign lacks.")
        return
    plan.add_own_entry(attach_note(LogMerged(clean_note(Path(file).name)), request.note))
    model = unit.add_envelopes(plan.envelopes)
    model.replayer.enable_snapshots()
    if error := _find_replay_error(model, len(model.stream)):
        raise _ConflictExplainer(file, plan, model).build_refusal(error, skipped_numbers)
    unit.remarks += _describe_merge(file, plan, model.stream, skipped_numbers)


def read_log_copy(path: Path, progress: ProgressReporter = skip_progress) -> EntryLog:
    """Read a copy in any format, without upgrading it."""
    try:
        reader = LogReader(path, read_head(path)[0])
    except OutdatedFormatError:
        return EntryLog.create_from_envelopes(
            convert_format_1_log(read_format_1_log(path)).envelopes
        )
    entries, metadata = list[LogEntry](), list[EntryMetadata]()
    starts = range(0, reader.head.number, _PROGRESS_STEP_SIZE)
    for start in progress(starts, len(starts), _PROGRESS_STEP_SIZE):
        stop = min(start + _PROGRESS_STEP_SIZE, reader.head.number)
        entries += reader.read_entries(start, stop)
        metadata += reader.read_metadata(start, stop)
    return EntryLog(entries, metadata)


def _describe_merge(
    file: str, plan: MergePlan, stream: CorrectedStream, skipped_numbers: list[int]
) -> list[str]:
    count = len(set(plan.their_numbers.values())) - len(skipped_numbers)
    remarks = [f"Merged {format_count(count, 'event')} from {file}."]
    if skipped_numbers:
        remarks.append(f"Skipped its event {format_list(map(str, skipped_numbers))}.")
    for number in plan.joined_session_numbers:
        session = stream.index.get_session(stream.get_position(number))
        remarks.append(f"Both copies started session {session.number}, which is now one session.")
    formatter = EventFormatter.create_for(stream)
    for number in plan.overridden_numbers:
        if not isinstance(entry := stream.entries[number - 1], BatchUndone | BatchRedone):
            text = formatter.format_entry(entry)
            remarks.append(
                f"A later correction in the other copy overrides event {number}: {text}."
            )
    return remarks


def _find_replay_error(model: ReadModel, stop: int) -> ReplayError | None:
    try:
        model.replayer.get_state(stop)
    except ReplayError as error:
        return error
    return None


class _ConflictExplainer:
    def __init__(self, file: str, plan: MergePlan, model: ReadModel) -> None:
        self._file, self._plan, self._model = file, plan, model
        self._formatter = EventFormatter.create_for(model.stream)

    def build_refusal(self, error: ReplayError, skipped_numbers: list[int]) -> Refusal:
        cause_number = self._find_cause(self._model, error)
        conflict = (
            f" It conflicts with {self._describe_entry(cause_number)}." if cause_number else ""
        )
        cause = (
            f"Cannot merge {self._file}: {self._describe_entry(error.number)} would be impossible. "
            f"{error.reason.cause}{conflict} Nothing was recorded."
        )
        if numbers := self._find_sufficient_skips(error):
            words = " ".join(map(str, sorted({*skipped_numbers, *numbers})))
            command = f"merge {quote_word(self._file)} --skip {words}"
            return Refusal(cause, f"To keep this campaign's version: {command}")
        return Refusal(cause, "Void one of them, or leave out the other copy's with --skip EVENT.")

    def _describe_entry(self, number: int) -> str:
        entry = self._model.stream.entries[number - 1]
        if number in self._plan.their_numbers:
            location = f"event {self._plan.their_numbers[number]} of {self._file}"
        else:
            location = f"event {number} of this campaign"
        is_event = self._model.stream.find_position(number) is not None
        described = self._model.stream.get_latest_version(number) if is_event else entry
        return f"{location} ({self._formatter.format_entry(described)})"

    def _find_sufficient_skips(self, error: ReplayError | None) -> list[int]:
        """Return the other copy's events whose omission makes the merge valid, if any are found."""
        model, their_numbers, skipped = self._model, self._plan.their_numbers, list[int]()
        while error is not None:
            number = (
                error.number if error.number in their_numbers else self._find_cause(model, error)
            )
            if number not in their_numbers or len(skipped) == _MAX_SUGGESTED_SKIPS:
                return []
            skipped.append(their_numbers[number])
            model = _disable_entry(model, number)
            error = _find_replay_error(model, len(model.stream))
        return skipped

    def _find_cause(self, model: ReadModel, error: ReplayError) -> int:
        """Return the entry of the opposite copy that most likely makes an event fail, or 0.

        Candidates about the same item or character are tried first, by replaying without each.
        """
        stream, position = model.stream, model.stream.get_position(error.number)
        is_theirs = error.number in self._plan.their_numbers
        subjects = _collect_subjects(error.event)
        candidates = [
            number
            for number in (self._plan.our_numbers if is_theirs else self._plan.their_numbers)
            if not stream.layout.is_undone(number)
            and (stream.find_position(number) or 0) < position
        ]
        candidates.sort(
            key=lambda number: (
                len(subjects & _collect_subjects(stream.entries[number - 1])),
                number,
            ),
            reverse=True,
        )
        for number in candidates[:_MAX_TESTED_CANDIDATES]:
            trial = _disable_entry(model, number)
            if not _find_replay_error(trial, trial.stream.find_position(error.number) or 0):
                return number
        return candidates[0] if candidates else 0


def _disable_entry(model: ReadModel, number: int) -> ReadModel:
    next_number = len(model.stream.log) + 1
    metadata = EntryMetadata(next_number, next_number, "")
    envelope = EntryEnvelope(next_number, metadata, BatchUndone(number, number))
    return model.copy_for_stream(model.stream.append_envelopes([envelope]))


def _collect_subjects(entry: Entry) -> set[int | str]:
    """Return the ids of the characters, and the name of the item, that an entry is about."""
    event = get_contained_event(entry)
    if event is None:
        return set()
    names = [event.selector.name] if isinstance(event, ItemEvent) else []
    return {*event.character_ids, *names}
