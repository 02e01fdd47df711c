"""Writing an export or a report, without losing the file that it replaces."""

import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path

from tracker.domain.errors import Refusal

_SQLITE_HEADER = b"SQLite format 3\0"


def write_output_file(
    path: Path,
    chunks: Iterable[str],
    description: str,
    is_replaceable: Callable[[Path], bool],
    new_file_mode: int = 0o666,
) -> None:
    """Write `chunks` to a temporary file, sync it, and rename it to `path`.

    An existing file is replaced only if it is empty or `is_replaceable`, and keeps its mode.
    `description` names what such a file is, as in 'a report'.
    """
    try:
        existing_mode = _check_existing_file(path, description, is_replaceable)
        target = path.resolve()  # A symbolic link stays a link.
        temporary_path = target.with_name(f".tracker-{os.urandom(6).hex()}.tmp")
        temporary_path.touch(new_file_mode if existing_mode is None else 0o600, exist_ok=False)
        try:
            with temporary_path.open("w", encoding="utf-8", newline="\n") as file:
                file.writelines(chunks)
                file.flush()
                os.fsync(file.fileno())
            if existing_mode not in (None, stat.S_IMODE(temporary_path.stat().st_mode)):
                temporary_path.chmod(existing_mode)
            temporary_path.replace(target)
        finally:
            temporary_path.unlink(missing_ok=True)
    except OSError as error:
        raise _build_write_error(path, error) from None


def validate_output_path(
    path: Path, description: str, is_replaceable: Callable[[Path], bool]
) -> None:
    """Refuse `path` as `write_output_file` would, as far as is known without writing."""
    try:
        _check_existing_file(path, description, is_replaceable)
        path.resolve().parent.stat()
    except OSError as error:
        raise _build_write_error(path, error) from None


def _build_write_error(path: Path, error: OSError) -> Refusal:
    return Refusal(f"Cannot write {path}: {error.strerror}.", "Choose another path.")


def _check_existing_file(
    path: Path, description: str, is_replaceable: Callable[[Path], bool]
) -> int | None:
    """Refuse a file that must not be replaced. Return its mode, or None if there is no file."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    except ValueError as error:  # The name has a null character.
        raise Refusal(f"Cannot write {path}: {error}.", "Choose another path.") from None
    if not (stat.S_ISREG(status.st_mode) or path.is_dir()):  # `open` rejects a directory.
        raise Refusal(f"Cannot write {path}: it is not a regular file.", "Choose another path.")
    with path.open("rb") as file:
        prefix = file.read(len(_SQLITE_HEADER))
    if prefix == _SQLITE_HEADER:
        raise Refusal(f"{path} is a campaign or another database.", "Choose another name.")
    if prefix and not is_replaceable(path):
        raise Refusal(
            f"{path} already exists, and is not {description}.",
            "Choose another name, or move that file away.",
        )
    return stat.S_IMODE(status.st_mode)
