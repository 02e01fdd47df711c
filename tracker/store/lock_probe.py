"""Testing for another program's exclusive lock, without waiting for it."""

import sqlite3
from contextlib import closing
from pathlib import Path

from tracker.store.connection import format_file_uri


def is_locked_for_reading(path: Path) -> bool:
    """Return False for any other error too, which the next read reports."""
    # Read-only, so that it cannot roll back a journal that has not been checked against the file.
    uri = f"{format_file_uri(path.absolute())}?mode=ro"
    try:
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as database:
            database.execute("PRAGMA schema_version")
    except sqlite3.Error as error:
        return getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
    return False
