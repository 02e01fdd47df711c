"""Matching typed text against existing names."""

import re
from collections.abc import Callable, Collection
from functools import lru_cache

from tracker.domain.errors import Refusal
from tracker.domain.normalization import normalize_name, stem_name
from tracker.domain.suggestions import suggest_names
from tracker.domain.text import format_list, quote_input

_WORD_SEPARATORS = re.compile(r"[\s,()/-]+")


def find_matching_names(text: str, names: Collection[str], *, is_partial: bool = True) -> list[str]:
    """Return the names that pass the first of these tests that any name passes.

    The tests are: equal; equal without case and accents; equal without plurals; and, if
    `is_partial`, a prefix or whole words of the name; a prefix of a later word.
    """
    if text in names:
        return [text]
    normalized, stem, word_stems = normalize_name(text), stem_name(text), _get_word_stems(text)
    if not (is_partial or stem in map(stem_name, names)):
        return []
    predicates: list[Callable[[str], bool]] = [
        lambda name: normalize_name(name) == normalized,
        lambda name: stem_name(name) == stem,
    ]
    if is_partial and normalized:
        predicates += [
            lambda name: (
                normalize_name(name).startswith(normalized) or word_stems in _get_word_stems(name)
            ),
            lambda name: f" {normalized}" in normalize_name(name),
        ]
    for predicate in predicates:
        if matches := list(filter(predicate, names)):
            return matches
    return []


@lru_cache(maxsize=1 << 16)
def _get_word_stems(name: str) -> str:
    """Return the stems of `name`, each between spaces, so that `in` matches whole words."""
    return f" {stem_name(_WORD_SEPARATORS.sub(' ', name))} "


def match_name(text: str, names: Collection[str], *, is_partial: bool = True) -> str | None:
    """Return the matching name, or None. Refuse `text` if it matches several."""
    matches = find_matching_names(text, names, is_partial=is_partial)
    if len(matches) > 1:
        candidates = format_list(map(quote_input, sorted(matches)), "or")
        raise Refusal(f"{quote_input(text)} could be {candidates}.", "Type more of the name.")
    return matches[0] if matches else None


def require_name(text: str, names: Collection[str], error_prefix: str) -> str:
    """Return the matching name. `error_prefix` starts the refusal: 'There is no place called'."""
    name = match_name(text, names)
    if name is None:
        raise Refusal(f"{error_prefix} {quote_input(text)}.", suggest_or_list_names(text, names))
    return name


def suggest_or_list_names(text: str, names: Collection[str]) -> str:
    """Return a hint for text that matches none of `names`."""
    return suggest_names(text, names) or (f"There is {format_list(names)}." if names else "")
