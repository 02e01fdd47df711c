"""Completion of file and directory names."""

import os
from pathlib import Path


def list_matching_paths(prefix: str, max_count: int) -> list[str]:
    """Return the paths that extend the last segment of `prefix`, ignoring case.

    A directory ends with '/'. A hidden entry matches only a segment that starts with '.'. A leading
    '~/' is expanded, because no shell expands it in the command bar.
    """
    parent, separator, segment = prefix.rpartition("/")
    try:
        directory = os.path.expanduser(parent + separator)  # noqa: PTH111 (Path drops './')
        names = os.listdir(directory or ".")  # noqa: PTH208 (a Path per entry is slower)
    except OSError, ValueError:
        return []
    folded_segment = segment.casefold()
    matches = [
        name
        for name in names
        if name.casefold().startswith(folded_segment)
        and name.isprintable()
        and (segment or not name.startswith("."))
    ]
    matches.sort(key=lambda name: (not name.startswith(segment), name.casefold()))
    return [_format_path(directory + name) for name in matches[:max_count]]


def _format_path(path: str) -> str:
    option_guard = "./" if path.startswith("-") else ""  # Otherwise it would parse as an option.
    return option_guard + path + ("/" if Path(path).is_dir() else "")
