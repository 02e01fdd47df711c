"""Turning salvaged rows into a log whose entries are valid, with their original numbers."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import replace

from tracker.app.verification import validate_entries
from tracker.domain import entries
from tracker.domain.entries import EntryEnvelope, EntryMetadata, LogEntry
from tracker.domain.events import CampaignCreated, CharacterAdded, NoteAdded
from tracker.rules import DEFAULT_RULES, list_ruleset_names, load_ruleset
from tracker.store.codec import decode_checked_value, decode_value
from tracker.store.salvage import SalvagedField, SalvagedRow
from tracker.store.validation import InvalidEntryError

_LOST_ENTRY_TEXT = "This entry was lost when the file was damaged."


class LogRebuilder:
    def __init__(self, rows: Iterable[SalvagedRow], title: str, recorded_at: str) -> None:
        """`title` and `recorded_at` are used only if those of entry 1 are lost."""
        self._title, self._recorded_at = title, recorded_at
        # Both are indexed by number - 1, and have None for what is lost.
        self._entries: list[LogEntry | None] = []
        self._metadata: list[EntryMetadata | None] = []
        entry_decoder = msgspec.json.Decoder[LogEntry](LogEntry)
        metadata_decoder = msgspec.json.Decoder(EntryMetadata)
        for number, (payload, metadata) in enumerate(rows, 1):
            self._entries.append(_decode_field(payload, entry_decoder, number))
            self._metadata.append(_decode_field(metadata, metadata_decoder, number))
            if number == 1:
                self._first_payload = payload.data or b""
        if not isinstance(self._entries[0], CampaignCreated):
            self._entries[0] = None

    def is_entry_lost(self, number: int) -> bool:
        return self._entries[number - 1] is None

    def is_metadata_lost(self, number: int) -> bool:
        return self._metadata[number - 1] is None

    def build_envelopes(self) -> list[EntryEnvelope]:
        """Return the log, with a placeholder for each entry that is lost or invalid."""
        while True:
            self._discard_invalid_references()
            envelopes = [
                EntryEnvelope(number, metadata, entry or self._create_placeholder(number))
                for number, (entry, metadata) in enumerate(
                    zip(self._entries, self._complete_metadata(), strict=True), 1
                )
            ]
            try:
                validate_entries(envelopes)
            except InvalidEntryError as error:
                if self.is_entry_lost(error.number):
                    raise
                self._entries[error.number - 1] = None
            else:
                return envelopes

    def _discard_invalid_references(self) -> None:
        for number, entry in enumerate(self._entries, 1):
            match entry:
                case (
                    entries.EventAmended(target)
                    | entries.EventVoided(target)
                    | entries.EventInserted(target)
                ):
                    is_valid = 1 <= target < number and (
                        isinstance(self._entries[target - 1], entries.EventInserted)
                        or not isinstance(self._entries[target - 1], entries.BaseCorrection)
                    )
                case entries.BatchUndone(first, last) | entries.BatchRedone(first, last):
                    is_valid = 1 < first <= last < number
                case _:
                    continue
            if not is_valid:
                self._entries[number - 1] = None

    def _complete_metadata(self) -> list[EntryMetadata]:
        """Give an entry without valid metadata the time before it, and its batch if known."""
        batches, completed = self._infer_batches(), list[EntryMetadata]()
        for number, metadata in enumerate(self._metadata, 1):
            previous = completed[-1] if completed else EntryMetadata(1, 1, self._recorded_at)
            open_batches = (number, previous.batch) if number > 2 else (number,)
            if metadata is None or metadata.batch not in open_batches:
                batch = previous.batch if batches[number] in open_batches[1:] else number
                metadata = replace(
                    metadata or EntryMetadata(0, 0, previous.recorded_at), batch=batch, command=0
                )
            if not metadata.batch <= metadata.command <= number:
                metadata = replace(metadata, command=number)
            completed.append(metadata)
        return completed

    def _infer_batches(self) -> dict[int, int]:
        """Return the batch of each number, as later entries and the ranges of undos imply it."""
        batches_by_end = {
            entry.last_number: entry.first_number
            for entry in self._entries
            if isinstance(entry, entries.BatchUndone | entries.BatchRedone)
        }
        batches, next_batch = {}, len(self._entries) + 1
        for number in range(len(self._entries), 0, -1):
            if next_batch <= number:
                batches[number] = next_batch
            elif self._is_merge_end(number):
                batches[number] = self._get_stored_batch(number - 1)
            else:
                batches[number] = batches_by_end.get(number, number)
            next_batch = self._get_stored_batch(number) or batches[number]
        return batches

    def _get_stored_batch(self, number: int) -> int:
        """Return 0 if the metadata of entry `number` is lost, or there is no such entry."""
        metadata = self._metadata[number - 1] if 1 <= number <= len(self._metadata) else None
        return metadata.batch if metadata and 1 <= metadata.batch <= number else 0

    def _is_merge_end(self, number: int) -> bool:
        """Return whether entry `number` is, or was, the `LogMerged` that ends a batch."""
        if not self.is_entry_lost(number):
            return isinstance(self._entries[number - 1], entries.LogMerged)
        batch = self._get_stored_batch(number - 1)
        first_metadata = self._metadata[batch - 1] if batch else None
        return (
            bool(first_metadata and first_metadata.origin and first_metadata.origin.merged)
            and not isinstance(self._entries[number - 2], entries.LogMerged)
            and self._get_stored_batch(number + 1) != batch
        )

    def _create_placeholder(self, number: int) -> LogEntry:
        if number == 1:
            return self._guess_creation_event()
        if self._is_merge_end(number):  # Only a merge's batch may undo part of a command.
            return entries.LogMerged("another copy", note=_LOST_ENTRY_TEXT)
        return NoteAdded(_LOST_ENTRY_TEXT)

    def _guess_creation_event(self) -> CampaignCreated:
        """Choose the built-in rules that the damaged row names, or that have the party's stats."""
        stat_keys = {
            key
            for entry in self._entries
            if isinstance(entry, CharacterAdded)
            for key in entry.stats
        }
        ruleset = max(
            map(load_ruleset, list_ruleset_names()),
            key=lambda ruleset: (
                b'"name":"%b"' % ruleset.name.encode() in self._first_payload,
                len(stat_keys.intersection(ruleset.stats)),
                ruleset.name == DEFAULT_RULES,
            ),
        )
        return CampaignCreated(self._title, ruleset.units, ruleset, note=_LOST_ENTRY_TEXT)


def _decode_field[T](
    field: SalvagedField, decoder: msgspec.json.Decoder[T], number: int
) -> T | None:
    if field.data is None or not field.is_usable:
        return None
    if field.is_corrected or field.is_unverifiable:
        return decode_value(field.data, decoder)
    return decode_checked_value(field.data, decoder, number)  # Refuses a newer release's entry.
