"""The tokens of a sentence: its words, with punctuation apart and known names joined.

A token with a space in it was quoted or is a known name, and is never split or read as grammar.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from tracker.domain.catalog import Catalog
from tracker.domain.text import quote_word
from tracker.language.sentences import lexicon

type Tokens = Sequence[str]

_PUNCTUATION = (",", ";")
_GRAMMAR_WORDS = (
    lexicon.SEPARATORS
    | lexicon.PREPOSITIONS
    | lexicon.HEDGES
    | lexicon.ADVERBS
    | {"but", "up", "down"}
)


def split_tokens(words: Sequence[str], catalog: Catalog) -> list[str]:
    tokens: list[str] = []
    for word in words:
        if word.endswith(_PUNCTUATION) and len(word) > 1 and not catalog.is_known_name(word):
            tokens += [word[:-1], word[-1]]
        else:
            tokens.append(word)
    last = tokens[-1]
    if last.endswith((".", "!")) and len(last) > 1 and not catalog.is_known_name(last):
        tokens[-1] = last[:-1]
    return tokens if _GRAMMAR_WORDS.isdisjoint(get_keys(tokens)) else _join_names(tokens, catalog)


def _join_names(tokens: list[str], catalog: Catalog) -> list[str]:
    """Join each known name that contains a grammar word, longest first: `block and tackle`."""
    joined, start, keys, has_comma = [], 0, get_keys(tokens), "," in tokens
    while start < len(tokens):
        if has_comma and (name := _find_inverted_name(tokens[start : start + 3], catalog)):
            joined.append(name)
            start += 3
            continue
        # A comma is a token of its own, so a name can have twice as many tokens as words.
        max_length = (2 if has_comma else 1) * catalog.get_max_word_count(tokens[start])
        for stop in range(min(len(tokens), start + max_length), start + 1, -1):
            if _GRAMMAR_WORDS.isdisjoint(keys[start:stop]):
                continue
            if catalog.is_known_name(name := join_tokens(tokens[start:stop])):
                break
        else:
            name, stop = tokens[start], start + 1
        joined.append(name)
        start = stop
    return joined


def _find_inverted_name(tokens: Tokens, catalog: Catalog) -> str | None:
    """Return 'light crossbow' for `Crossbow, light`, unless either word is a name by itself."""
    if len(tokens) < 3 or tokens[1] != ",":
        return None
    name = f"{tokens[2]} {tokens[0].lower()}"
    is_list = any(map(catalog.is_known_name, (tokens[0], tokens[2], join_tokens(tokens))))
    return name if not is_list and catalog.find_equipment(name) else None


def get_keys(tokens: Iterable[str]) -> list[str]:
    """Return the forms in which `tokens` are compared with the lexicon."""
    return list(map(_get_key, tokens))


@lru_cache(maxsize=1 << 12)
def _get_key(token: str) -> str:
    return token.lower().replace("’", "'")


def join_tokens(tokens: Iterable[str]) -> str:
    return "".join([token if token in _PUNCTUATION else f" {token}" for token in tokens]).lstrip()


def format_tokens(tokens: Iterable[str]) -> str:
    """Return text that splits into `tokens` again."""
    return join_tokens(map(quote_word, tokens))
