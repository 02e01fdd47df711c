"""Rolling back a write that a damaged page has directed onto intact rows."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from sqlalchemy import Connection

from tracker.store.connection import build_damage_error
from tracker.store.event_reader import check_integrity

_MAX_ROWS_PER_PAGE = 80
_SELECT_LAST_ROWS = f"""
    SELECT number, batch, command, payload_checksum, metadata_checksum,
        CAST(recorded_at AS BLOB), CAST(origin AS BLOB), CAST(payload AS BLOB)
    FROM event WHERE number <= ? ORDER BY number DESC LIMIT {_MAX_ROWS_PER_PAGE}
"""


@contextmanager
def guard_existing_rows(
    connection: Connection, last_number: int, *, frees_pages: bool
) -> Iterator[None]:
    """Raise `Refusal` if the block overwrites any of the entries up to `last_number`.

    SQLite trusts a page's record of its free space, and the file's list of free pages. Checking
    every page is linear in the file's size, so it is done only if a page may have been reused.
    """
    database = cast("sqlite3.Connection", connection.connection.driver_connection)
    path = Path(database.execute("PRAGMA database_list").fetchone()[2])
    free_count = _read_pragma(database, "freelist_count")
    size = _read_pragma(database, "page_count") * _read_pragma(database, "page_size")
    rows = database.execute(_SELECT_LAST_ROWS, [last_number]).fetchall()
    yield
    if database.execute(_SELECT_LAST_ROWS, [last_number]).fetchall() != rows:
        raise build_damage_error(Path(path.name), "recording would overwrite its last events")
    has_reused_pages = _read_pragma(database, "freelist_count") != free_count
    if last_number and (frees_pages or has_reused_pages or path.stat().st_size > size):
        check_integrity(database, Path(path.name))


def _read_pragma(database: sqlite3.Connection, name: str) -> int:
    return int(database.execute(f"PRAGMA {name}").fetchone()[0])
