"""Loading the ruleset that a user names."""

import os

from tracker.domain.errors import Refusal
from tracker.domain.ruleset import Ruleset
from tracker.formats.text_files import read_text_file
from tracker.rules import MAX_RULES_BYTES, list_ruleset_names, load_ruleset, parse_ruleset


def find_ruleset(source: str) -> Ruleset:
    """Return the ruleset for a built-in name, the path of a rules file, or the text of one."""
    if "\n" in source:
        return parse_ruleset(source)
    # `Path.exists` would raise on a name that is too long.
    is_file = source.lower().endswith(".toml") or os.path.exists(source)  # noqa: PTH110
    if source.lower() in list_ruleset_names() or not is_file:
        return load_ruleset(source)
    text = read_text_file(source, MAX_RULES_BYTES)
    try:
        return parse_ruleset(text)
    except Refusal as refusal:
        raise refusal.add_context(source) from None
