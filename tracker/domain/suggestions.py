"""Fuzzy comparison of names, for misspellings."""

from collections.abc import Collection
lazy from difflib import get_close_matches

from tracker.domain.normalization import normalize_name
from tracker.domain.text import format_list, quote_input

_MAX_COMPARED_LENGTH = 100  # Comparison takes quadratic time.


def find_close_names(text: str, names: Collection[str], cutoff: float = 0.7) -> list[str]:
    """Return up to three of `names` that `text` may be a misspelling of, closest first."""
    by_full_name = {normalize_name(name): name for name in names}
    by_word = {word: name for name in names for word in normalize_name(name).split()}
    normalized = normalize_name(text)[:_MAX_COMPARED_LENGTH]
    for candidates in (by_full_name, by_word):
        if close_matches := get_close_matches(normalized, candidates, n=3, cutoff=cutoff):
            return list(dict.fromkeys(candidates[key] for key in close_matches))
    return []


def suggest_names(text: str, names: Collection[str]) -> str:
    """Return a 'Did you mean …?' hint if `text` is close to any of `names`, else ''."""
    close_names = find_close_names(text, names)
    return (
        f"Did you mean {format_list(map(quote_input, close_names), 'or')}?" if close_names else ""
    )
