"""Matching the entries of two copies of one log."""

import re
from hashlib import blake2b

import msgspec

from tracker.domain.entries import BatchRedone, BatchUndone, EntryEnvelope, LogMerged, MergeOrigin
from tracker.history.corrected_stream import CorrectedStream

# The upgrade from format 0001 may convert this field differently in two copies.
_CONTAINER_ID_PATTERN = re.compile(rb',"turn":\d+')


class Branch:
    """The entries of one copy after the prefix that it has in common with the other."""

    def __init__(self, stream: CorrectedStream, prefix_count: int) -> None:
        self.stream = stream
        envelopes = stream.log.list_envelopes(prefix_count)
        local_numbers = _collect_local_numbers(stream, envelopes)
        self.envelopes = {
            envelope.number: envelope
            for envelope in envelopes
            if envelope.number not in local_numbers
        }
        self.origins = {
            number: _get_merge_origin(envelope) for number, envelope in self.envelopes.items()
        }
        # An undo or a redo that was merged may have become several entries.
        self.numbers_by_id: dict[str, list[int]] = {}
        for number, origin in self.origins.items():
            self.numbers_by_id.setdefault(origin.id, []).append(number)

    def list_unshared_numbers(self, other: Branch) -> list[int]:
        """Return the entries that `other` does not have."""
        return [
            number
            for number, origin in self.origins.items()
            if origin.id not in other.numbers_by_id
        ]

    def get_sort_key(self, number: int) -> tuple[str, str]:
        """Return a key that orders entries by their first recording, alike in all copies."""
        origin = self.origins[number]
        return origin.recorded_at, origin.id


def count_common_entries(ours: CorrectedStream, theirs: CorrectedStream) -> int:
    pairs = zip(ours.log.list_envelopes(), theirs.log.list_envelopes(), strict=False)
    differences = (left.number - 1 for left, right in pairs if left != right)
    return next(differences, min(len(ours.log), len(theirs.log)))


def _get_merge_origin(envelope: EntryEnvelope) -> MergeOrigin:
    """Return the identity of an entry, which it keeps when it is merged into another copy.

    FILE FORMAT: ids are stored, so the hashed bytes are permanent.
    """
    metadata = envelope.metadata
    if metadata.origin is not None and metadata.origin.merged is not None:
        return metadata.origin.merged
    data = msgspec.json.encode([envelope.number, metadata.recorded_at, envelope.entry])
    digest = blake2b(_CONTAINER_ID_PATTERN.sub(b"", data), digest_size=8).hexdigest()
    return MergeOrigin(digest, metadata.recorded_at)


def _collect_local_numbers(stream: CorrectedStream, envelopes: list[EntryEnvelope]) -> set[int]:
    """Return the entries that only concern this copy's own merges.

    They are each `LogMerged`, the whole of a merge that was undone, and its undo or redo. Undoing a
    merge thus allows it to be repeated, and does not affect the copy that was merged.
    """
    numbers: set[int] = set()
    merge_ranges = set()
    for envelope in envelopes:
        number, entry = envelope.number, envelope.entry
        if isinstance(entry, LogMerged):
            first_number = envelope.metadata.batch
            merge_ranges.add((first_number, number))
            is_undone = stream.layout.is_undone(number)
            numbers.update(range(first_number, number + 1) if is_undone else [number])
        elif (
            isinstance(entry, BatchUndone | BatchRedone)
            and (entry.first_number, entry.last_number) in merge_ranges
        ):
            numbers.add(number)
    return numbers
