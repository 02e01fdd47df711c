"""Checks for an edited log that still decodes and replays."""

from collections.abc import Sequence

from msgspec import to_builtins

from tracker.domain.entries import (
    BatchRedone,
    BatchUndone,
    EntryEnvelope,
    LogMerged,
    get_contained_event,
)
from tracker.domain.errors import Refusal
from tracker.domain.events import ItemEvent, ItemsChanged
from tracker.domain.items import MAX_COUNT
from tracker.domain.weights import MAX_WEIGHT

_MAX_STORED_NUMBER = MAX_WEIGHT * MAX_COUNT


class InvalidEntryError(Refusal):
    def __init__(self, number: int, violation: str) -> None:
        super().__init__(f"Event {number} {violation}.", "Go back to an earlier copy.")
        self.number = number


def validate_envelopes(envelopes: Sequence[EntryEnvelope]) -> None:
    batch_ends: dict[int, int] = {}  # The last number of each batch after `init`, by its first.
    merge_batches = {
        envelope.metadata.batch for envelope in envelopes if type(envelope.entry) is LogMerged
    }
    for envelope in envelopes:
        is_merged = envelope.metadata.batch in merge_batches
        if violation := _find_violation(envelope, batch_ends, is_merged):
            raise InvalidEntryError(envelope.number, violation)
        if envelope.number > 1:
            batch_ends[envelope.metadata.batch] = envelope.number


def _find_violation(envelope: EntryEnvelope, batch_ends: dict[int, int], is_merged: bool) -> str:
    number, entry, batch = envelope.number, envelope.entry, envelope.metadata.batch
    is_in_batch = batch == number or batch_ends.get(batch) == number - 1
    if not (is_in_batch and batch <= envelope.metadata.command <= number):
        return "is out of step with the command that recorded it"
    if not (
        envelope.metadata.recorded_at.isascii() and envelope.metadata.recorded_at.isprintable()
    ):
        return "has an invalid timestamp"
    if (
        isinstance(entry, (BatchUndone, BatchRedone))
        and not is_merged
        and batch_ends.get(entry.first_number) != entry.last_number
    ):
        return f"would {entry.command_name} something other than one whole command"
    event = get_contained_event(entry)
    if event is not None and (item := event.described_item) and item.kind_id > number:
        return "has an item whose kind is introduced after it"
    sets_no_weight = isinstance(entry, ItemEvent) and not isinstance(entry, ItemsChanged)
    if not (sets_no_weight or _is_within_limits(to_builtins(entry))):
        return "holds a number past every limit"
    return ""


def _is_within_limits(value: object) -> bool:
    if isinstance(value, (int, float)):
        return abs(value) <= _MAX_STORED_NUMBER
    if isinstance(value, dict):
        return all(map(_is_within_limits, value.values()))
    return not isinstance(value, (list, tuple)) or all(map(_is_within_limits, value))
