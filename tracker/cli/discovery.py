"""Finding the campaign in the working directory."""

import sys
from pathlib import Path
lazy import shlex
lazy import subprocess

from tracker.domain.errors import Refusal
from tracker.domain.text import format_list
lazy from tracker.app.file_names import is_demo_path
lazy from tracker.store.copies import group_copies


def find_local_campaign() -> Path | None:
    """Return the only campaign in the working directory, ignoring demos if there is another."""
    paths = sorted(path for path in Path().glob("*.campaign") if not path.name.startswith("."))
    paths = [path for path in paths if not is_demo_path(path)] or paths
    if len(paths) > 1:
        raise _build_ambiguity_error(paths)
    return paths[0] if paths else None


def _build_ambiguity_error(paths: list[Path]) -> Refusal:
    sentences = [f"There are several campaigns here: {format_list(map(str, paths))}."]
    hint = "Name one with -c FILE or TRACKER_CAMPAIGN."
    # A sync service lengthens the name of the conflicting copy, so the shortest is the original.
    groups = group_copies(sorted(paths, key=lambda path: len(path.name)))
    if not groups:
        return Refusal(sentences[0], hint)
    for group in groups:
        subject = "They" if len(group) == len(paths) else format_list(map(str, group))
        sentences.append(f"{subject} are copies of one campaign.")
    commands = [
        f"tracker -c {_quote_path(original)} merge {_quote_path(copy)}"
        for original, *copies in groups
        for copy in copies
    ]
    return Refusal(" ".join(sentences), f"{hint} To combine the copies: {'; '.join(commands)}")


def _quote_path(path: Path) -> str:
    """Return `path` as one argument for this platform's shell."""
    text = f"./{path}" if path.name.startswith("-") else str(path)
    return subprocess.list2cmdline([text]) if sys.platform == "win32" else shlex.quote(text)
