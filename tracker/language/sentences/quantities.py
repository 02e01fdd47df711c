"""The counts and weights around an item's name."""

import re
from functools import lru_cache

from msgspec import Struct

from tracker.language.literals import (
    INTEGER_PATTERN,
    UNIT_SPELLINGS,
    UNITS_OF_MEASURE,
    looks_like_weight,
    parse_count,
)
from tracker.language.sentences import lexicon
from tracker.language.sentences.tokens import Tokens, get_keys

_MAX_WEIGHT_TOKENS = 5  # As in `1 1/2 lb 4 oz`.
_WEIGHT_SUFFIXES = tuple(UNIT_SPELLINGS)
_WEIGHT_INTRODUCTIONS = {
    "weighing",
    "weighs",
    "weight",
    "that",
    "which",
    "at",
    "about",
    "each",
    "total",
}
_EACH_WORDS = {"each", "apiece", "ea"}
_TOTAL_WORDS = {"total", "altogether", "together"}
_MULTIPLIER_PATTERN = re.compile(r"\(?[x×](\d[\d,]{0,8})\)?|(\d[\d,]{0,8})[x×]")


class WeightPhrase(Struct, frozen=True):
    text: str
    start: int
    stop: int
    is_each: bool
    is_total: bool


def match_count(tokens: Tokens, start: int) -> tuple[int, int] | None:
    """Match `3`, `3x`, `twenty-five`, `two dozen` or `a couple`, with the next index."""
    keys = get_keys(tokens[start : start + 7])
    if keys[:3] == ["half", "a", "dozen"]:
        return 6, start + 3
    if keys[:2] == ["a", "couple"]:
        return 2, start + 2
    if len(keys) < 2 or keys[1].rstrip(".") in UNITS_OF_MEASURE:  # As in `50 ft rope`.
        return None
    if INTEGER_PATTERN.fullmatch(keys[0]):
        count, length = parse_count(keys[0]) or 0, 1
        if keys[1] in ("x", "×") and len(keys) > 2:
            return count, start + 2
    elif multiplier := parse_multiplier(keys[0]):
        return multiplier, start + 1
    elif keys[0] == "a" and keys[1] in lexicon.MULTIPLIERS_BY_WORD:
        count, length = 1, 1
    else:
        count, length = _match_number_words(keys, 0)
    while length and length + 1 < len(keys) and keys[length] in lexicon.MULTIPLIERS_BY_WORD:
        count, length = count * lexicon.MULTIPLIERS_BY_WORD[keys[length]], length + 1
        remainder, remainder_length = _match_number_words(keys, length)
        count, length = count + remainder, length + remainder_length
    return (count, start + length) if length else None


def _match_number_words(keys: list[str], start: int) -> tuple[int, int]:
    """Return a number below 100 and its length in tokens, or zeros."""
    numbers = lexicon.NUMBERS_BY_WORD
    tens, _, ones = keys[start].partition("-") if start < len(keys) else ("", "", "")
    if tens not in numbers or (ones and ones not in numbers):
        return 0, 0
    following = numbers.get(keys[start + 1], 10) if start + 1 < len(keys) else 10
    if not ones and numbers[tens] >= 20 and following < 10:
        return numbers[tens] + following, 2
    return numbers[tens] + numbers.get(ones, 0), 1


def parse_multiplier(key: str) -> int | None:
    """Parse `x3` or `3x`."""
    match = _MULTIPLIER_PATTERN.fullmatch(key)
    return parse_count(match[1] or match[2]) if match else None


def find_weight(tokens: Tokens) -> WeightPhrase | None:
    """Find the first weight, with its wording: `(35 kg)`, `weighing 5 kg each`, `1kg in all`."""
    return _find_weight(tuple(tokens))


@lru_cache(maxsize=1 << 10)
def _find_weight(tokens: tuple[str, ...]) -> WeightPhrase | None:
    keys = [key.strip("()") for key in get_keys(tokens)]
    for last, key in enumerate(keys):
        if key.rstrip(".").endswith(_WEIGHT_SUFFIXES) and (span := _match_weight(keys, last)):
            start, stop = span
            text = " ".join(token.strip("()") for token in tokens[start:stop])
            while start and keys[start - 1] in _WEIGHT_INTRODUCTIONS:
                start -= 1
            if keys[stop : stop + 2] in (["in", "all"], ["in", "total"]):
                return WeightPhrase(text, start, stop + 2, is_each=False, is_total=True)
            stop += stop < len(keys) and keys[stop] in _EACH_WORDS | _TOTAL_WORDS
            wording = keys[start:stop]
            is_each, is_total = (
                not words.isdisjoint(wording) for words in (_EACH_WORDS, _TOTAL_WORDS)
            )
            return WeightPhrase(text, start, stop, is_each, is_total)
    return None


def _match_weight(keys: list[str], unit_index: int) -> tuple[int, int] | None:
    """Return the longest span of a weight whose first unit is at `unit_index`."""
    for start in range(max(0, unit_index - 2), unit_index + 1):
        for stop in range(min(len(keys), start + _MAX_WEIGHT_TOKENS), unit_index, -1):
            if looks_like_weight(" ".join(keys[start:stop])):
                return start, stop
    return None
