"""Reading the rows of a campaign file in format 0001."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from tracker.domain.entries import EntryEnvelope, EntryMetadata, LogEntry
from tracker.domain.errors import Refusal
from tracker.store.codec import decode_value
from tracker.store.connection import RECOVERY_HINT, open_read_transaction
from tracker.store.event_reader import check_integrity

SELECT_FORMAT_1_ROWS = """
    SELECT number, CAST(batch AS INTEGER), CAST(recorded_at AS BLOB), CAST(payload AS BLOB)
    FROM event ORDER BY number
"""


def read_format_1_log(path: Path) -> list[EntryEnvelope]:
    """Return the unconverted entries of a file, without upgrading it."""
    with open_read_transaction(path, "0001") as database:
        check_integrity(database, path)
        return decode_format_1_rows(database.execute(SELECT_FORMAT_1_ROWS))


def decode_format_1_rows(rows: Iterable[tuple[int, int, bytes, bytes]]) -> list[EntryEnvelope]:
    """Format 0001 does not group the entries of a batch, so each becomes a command of its own."""
    entry_decoder = msgspec.json.Decoder[LogEntry](LogEntry)
    metadata_decoder = msgspec.json.Decoder(EntryMetadata)
    envelopes = []
    for expected_number, (number, batch, recorded_at, payload) in enumerate(rows, 1):
        entry = decode_value(payload or b"", entry_decoder)
        metadata_json = build_metadata_json(expected_number, batch or 0, recorded_at or b"")
        metadata = decode_value(metadata_json, metadata_decoder)
        if number != expected_number or entry is None or metadata is None:
            raise Refusal(f"Event {expected_number} is missing or damaged.", RECOVERY_HINT)
        envelopes.append(EntryEnvelope(number, metadata, entry))
    return envelopes


def build_metadata_json(number: int, batch: int, recorded_at: bytes) -> bytes:
    """Return the `EntryMetadata` of a row, as JSON."""
    return b'[%d,%d,"%b"]' % (batch, number, recorded_at)
