"""Recognizing the copies of one campaign, without upgrading them."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from tracker.domain.entries import LogEntry
from tracker.domain.errors import Refusal
from tracker.store.codec import decode_value
from tracker.store.connection import REVISIONS, OutdatedFormatError, open_read_transaction

_SELECT_FIRST_ROW = """
    SELECT CAST(recorded_at AS BLOB), CAST(payload AS BLOB) FROM event WHERE number = 1
"""


def group_copies(paths: Iterable[Path]) -> list[list[Path]]:
    """Return each group of two or more files with the same first entry, in the order of `paths`."""
    groups: dict[object, list[Path]] = {}
    for path in paths:
        with suppress(Refusal):  # An unreadable file is in no group.
            if first_entry := _read_first_entry(path, REVISIONS[-1]):
                groups.setdefault(first_entry, []).append(path)
    return [group for group in groups.values() if len(group) > 1]


def _read_first_entry(path: Path, revision: str) -> tuple[bytes, LogEntry] | None:
    """The payload is decoded, because an upgrade may encode the same entry differently."""
    try:
        with open_read_transaction(path, revision) as database:
            row = database.execute(_SELECT_FIRST_ROW).fetchone()
    except OutdatedFormatError as error:
        return _read_first_entry(path, error.revision)
    entry = row and decode_value(row[1] or b"", msgspec.json.Decoder(LogEntry))
    return None if entry is None else (row[0], entry)
