"""Creating and copying files atomically, without overwriting."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from tracker.domain.errors import Refusal
from tracker.store.connection import open_connection, translate_storage_errors
from tracker.store.journal import get_journal_path


@contextmanager
def create_file_atomically(
    path: Path, mode: int = 0o666, temporary_name: str = ""
) -> Iterator[Path]:
    """Yield an empty temporary file, which becomes `path` if the block succeeds."""
    with translate_storage_errors(path):
        _refuse_to_overwrite(path)
        temporary_path = path.with_name(temporary_name or f".tracker-{os.urandom(6).hex()}.tmp")
        temporary_path.touch(mode, exist_ok=False)
        try:
            yield temporary_path
            _publish_file(temporary_path, path)
        except Refusal as refusal:
            raise Refusal(
                refusal.cause.replace(str(temporary_path), str(path)), refusal.hint
            ) from None
        finally:
            temporary_path.unlink(missing_ok=True)
            get_journal_path(temporary_path).unlink(missing_ok=True)


def _refuse_to_overwrite(path: Path) -> None:
    if os.path.lexists(path):
        raise Refusal(f"{path} already exists.", "Choose another name, or move that file away.")
    if get_journal_path(path).exists():  # SQLite would roll it back into the new file.
        raise Refusal(
            f"{get_journal_path(path)} is left from another file.",
            "Choose another name, or move the journal to where that file now is.",
        )


def _publish_file(temporary_path: Path, path: Path) -> None:
    try:
        # Unlike a rename, this fails if `path` has just been created.
        path.hardlink_to(temporary_path)
    except OSError:
        _refuse_to_overwrite(path)
        temporary_path.rename(path)  # FAT file systems have no hard links.
    with suppress(OSError):  # Windows cannot sync a directory.
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def get_copy_mode(path: Path) -> int:
    """Return the mode for a copy of `path`: writable by its owner, and no more open to others."""
    with translate_storage_errors(path):
        return path.stat().st_mode & 0o666 | 0o600


def copy_database(
    path: Path,
    destination: Path,
    check_copy: Callable[[Path], object] | None = None,
    temporary_name: str = "",
) -> None:
    """Copy a consistent version of a campaign, even while it is being written.

    If `check_copy` raises for the temporary file, `destination` is not created.
    """
    with create_file_atomically(destination, get_copy_mode(path), temporary_name) as temporary_path:
        with (
            closing(open_connection(path)) as source,
            closing(sqlite3.connect(temporary_path)) as target,
        ):
            with translate_storage_errors(path):
                # Take the read lock first, because `backup` would wait for it without a timeout.
                source.execute("BEGIN")
                source.execute("PRAGMA schema_version")
            target.execute("PRAGMA fullfsync = ON")
            source.backup(target)
        if check_copy:
            check_copy(temporary_path)
