"""Connecting to a campaign file, and converting storage errors to refusals."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from threading import Lock
from typing import override
from weakref import WeakSet

from tracker.domain.errors import Refusal
from tracker.domain.text import quote_input
from tracker.store.journal import get_journal_path, has_foreign_journal, has_hot_journal
from tracker.store.locking import RetryingConnection

APPLICATION_ID = int.from_bytes(b"trak")
REVISIONS = ("0001", "0002")  # Every format, oldest first. A test ties this to the migrations.
_ACCESS_ERROR_CODES = (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM)

RECOVERY_HINT = "'repair FILE' copies what is intact into a new campaign. Or go back to a backup."


class OutdatedFormatError(Exception):
    """The file is in an earlier format, and must be upgraded before it is read."""

    def __init__(self, revision: str) -> None:
        super().__init__(revision)
        self.revision = revision


class DiskError(Refusal):
    """The disk is full or failing. A commit that raises this may still have taken effect."""


class _TrackedConnection(RetryingConnection):
    @override
    def close(self) -> None:
        super().close()
        _open_connections.discard(self)


_open_connections = WeakSet[_TrackedConnection]()
_connect_lock = Lock()


def open_connection(path: Path) -> sqlite3.Connection:
    """Return a connection that never creates the file and begins no implicit transaction.

    Readers also open it read-write, so that SQLite can roll back the journal of a killed writer.
    SQLite falls back to read-only access if the file is write-protected.
    """
    with _connect_lock:
        if not _open_connections and has_foreign_journal(path):
            raise Refusal(
                f"{get_journal_path(path)} is left from a crash of the file that {path} replaced, "
                "and would damage it.",
                "Move the journal away, then run 'verify'.",
            )
        database = sqlite3.connect(
            f"{format_file_uri(path.absolute())}?mode=rw",
            uri=True,
            timeout=0,
            isolation_level=None,
            factory=_TrackedConnection,
        )
        _open_connections.add(database)
        return database


@contextmanager
def open_read_transaction(path: Path, revision: str | None = None) -> Iterator[sqlite3.Connection]:
    """Open a consistent view of a campaign file in format `revision`, by default the newest."""
    with translate_storage_errors(path), closing(open_connection(path)) as database:
        database.execute("PRAGMA query_only = ON")
        database.execute("BEGIN")
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise build_not_a_campaign_error(path)
        (actual,) = database.execute("SELECT max(version_num) FROM alembic_version").fetchone()
        if actual is None:
            raise build_damage_error(path, "it has no format revision")
        # SQLite pads a partial last page with zeros. It ignores any bytes after that page.
        (page_size,) = database.execute("PRAGMA page_size").fetchone()
        if path.stat().st_size < page_size * database.execute("PRAGMA page_count").fetchone()[0]:
            raise build_damage_error(path, "it is truncated")
        if actual not in REVISIONS:
            raise Refusal(
                f"{path} is in format {quote_input(str(actual))}, from a newer release of tracker.",
                "Upgrade tracker to open it. The file is unchanged.",
            )
        if actual != (revision or REVISIONS[-1]):
            raise OutdatedFormatError(actual)
        yield database


def format_file_uri(path: PurePath) -> str:
    """Return SQLite's URI for an absolute path.

    `Path.as_uri` imports `urllib.request`, a fifth of a query's time, and puts the server of a UNC
    path in the authority, which SQLite rejects.
    """
    escaped = path.as_posix().replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    return f"file://{escaped}" if escaped.startswith("/") else f"file:///{escaped}"


def build_not_a_campaign_error(path: Path) -> Refusal:
    return Refusal(
        f"{path} is not a campaign file.",
        "Name one with -c, or make one with 'init'. If it is a damaged one, try 'repair FILE'.",
    )


def build_damage_error(path: Path, reason: str) -> Refusal:
    return Refusal(f"{path} is damaged: {reason}.", RECOVERY_HINT)


@contextmanager
def translate_storage_errors(path: Path) -> Iterator[None]:
    """Convert SQLite and operating system errors to `Refusal`."""
    try:
        yield
    except OSError as error:
        raise Refusal(f"Cannot use {path}: {error.strerror or error}.") from None
    except UnicodeDecodeError:  # SQLite's error message quotes the invalid bytes.
        raise build_damage_error(path, "its schema is unreadable") from None
    except Exception as error:
        cause = getattr(error, "orig", error)  # SQLAlchemy wraps what sqlite3 raised.
        if not isinstance(cause, sqlite3.Error):
            raise
        raise _translate_sqlite_error(path, cause) from None


def _translate_sqlite_error(path: Path, error: sqlite3.Error) -> Refusal:
    unchanged = "Nothing was recorded."
    code = getattr(error, "sqlite_errorcode", 0)
    is_access_denied = code & 0xFF in _ACCESS_ERROR_CODES or (
        code == sqlite3.SQLITE_IOERR_DELETE and not os.access(path.parent, os.W_OK)
    )
    match code & 0xFF:
        case _ if code == sqlite3.SQLITE_READONLY_DBMOVED:
            return Refusal(f"{path} was moved or replaced just now. {unchanged}", "Try again.")
        case sqlite3.SQLITE_NOTADB:
            return build_not_a_campaign_error(path)
        case sqlite3.SQLITE_CORRUPT:
            return build_damage_error(path, "it may have been truncated while being copied")
        case sqlite3.SQLITE_CANTOPEN if not path.exists():
            return Refusal(f"There is no campaign at {path}.", "Make one with 'init'.")
        case sqlite3.SQLITE_CANTOPEN if path.is_dir():
            return build_not_a_campaign_error(path)
        case _ if is_access_denied and has_hot_journal(path):
            return Refusal(
                f"{get_journal_path(path)} is left from a crash, and cannot be rolled back because "
                f"it, {path} or their directory is read-only. {unchanged}",
                "Copy both files to a writable directory, keeping their names, and open the copy.",
            )
        case _ if code & 0xFF in _ACCESS_ERROR_CODES:
            return Refusal(
                f"{path}, or its directory, is read-only or inaccessible. {unchanged}",
                "Change its permissions, or work on a copy.",
            )
        case sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
            return DiskError(
                f"The disk under {path} is full or failing ({error}). {unchanged}",
                "Free some space and try again.",
            )
        case sqlite3.SQLITE_BUSY | sqlite3.SQLITE_LOCKED:
            return Refusal(f"Another program has locked {path}. {unchanged}", "Try again.")
    return Refusal(f"{path} cannot be used: {error}.", RECOVERY_HINT)
