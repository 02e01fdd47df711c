"""Inspecting the rollback journal that a crash leaves beside a campaign file.

The offsets are those of SQLite's file format.
"""

from contextlib import suppress
from pathlib import Path

_MAGIC = bytes.fromhex("d9d505f920a163d7")  # Written once the journal can be rolled back.
_JOURNAL_HEADER_SIZE, _DATABASE_HEADER_SIZE = 28, 100
_CHANGE_COUNTER = slice(24, 28)


def get_journal_path(path: Path) -> Path:
    return Path(f"{path.resolve() if path.is_symlink() else path}-journal")


def has_hot_journal(path: Path) -> bool:
    """Return whether SQLite must roll back a journal before it reads `path`."""
    try:
        return _read_prefix(get_journal_path(path), len(_MAGIC)) == _MAGIC
    except OSError as error:
        return isinstance(error, PermissionError) and get_journal_path(path).exists()


def has_foreign_journal(path: Path) -> bool:
    """Return whether the hot journal was written for a file that has since been replaced.

    SQLite would roll it back regardless, and corrupt `path`. The process must have no connection
    to `path`, because closing any descriptor of a file releases all of its POSIX locks.
    """
    if not has_hot_journal(path):
        return False
    with suppress(OSError):
        header = _read_prefix(path, _DATABASE_HEADER_SIZE)
        original = _read_original_header(get_journal_path(path))
        # If the header has changed meanwhile, the journal belongs to a running writer.
        if original and header == _read_prefix(path, _DATABASE_HEADER_SIZE):
            commit_count = _get_change_counter(header) - _get_change_counter(original)
            return header != original and commit_count != 1
    return False


def _read_original_header(journal_path: Path) -> bytes | None:
    """Return the database header from before the transaction, if the first segment has it."""
    with journal_path.open("rb") as journal:
        header = journal.read(_JOURNAL_HEADER_SIZE)
        record_count, sector_size, page_size = (
            int.from_bytes(header[offset : offset + 4]) for offset in (8, 20, 24)
        )
        for index in range(record_count):
            journal.seek(sector_size + index * (page_size + 8))
            record = journal.read(4 + _DATABASE_HEADER_SIZE)
            if len(record) < 4 + _DATABASE_HEADER_SIZE:
                break
            if int.from_bytes(record[:4]) == 1:  # The page number.
                return record[4:]
    return None


def _get_change_counter(header: bytes) -> int:
    return int.from_bytes(header[_CHANGE_COUNTER])


def _read_prefix(path: Path, size: int) -> bytes:
    with path.open("rb") as file:
        return file.read(size)
