"""Splitting `3 iron ration 1kg` into a count, a name and a weight.

This belongs to the resolver because the catalog decides whether a leading number is part of a name.
"""

from msgspec import Struct

from tracker.domain.catalog import Catalog
from tracker.domain.errors import Refusal
from tracker.domain.inventory import Inventory
from tracker.domain.text import clean_name
from tracker.language.literals import (
    INTEGER_PATTERN,
    UNIT_SPELLINGS,
    UNITS_OF_MEASURE,
    looks_like_weight,
    parse_count,
)
from tracker.language.parsed import ParsedCommand, Words

_WEIGHT_SUFFIXES = tuple(UNIT_SPELLINGS)
_MAX_WEIGHT_WORD_COUNT = 5  # As in `1 1/2 lb 4 oz`.


class ParsedItemReference(Struct, frozen=True):
    name: str
    count: int | None = 1  # None means all.
    weight: str | None = None
    synonyms: tuple[str, ...] = ()  # The campaign's names for the same piece of equipment.
    is_exact: bool = False  # Whether `name` must not match a longer name.

    def get_name_in(self, inventory: Inventory) -> str:
        """Return a synonym that `inventory` contains, or else `name`."""
        for synonym in self.synonyms:
            if inventory.find_stacks(synonym):
                return synonym
        return self.name


def parse_item_reference(parsed: ParsedCommand, catalog: Catalog) -> ParsedItemReference:
    words, count = parsed.words, parsed.options.get("count")
    # For `change`, the option is the new weight and not part of the reference.
    weight = None if parsed.verb == "change" else parsed.options.get("weight")
    if len(words) > 1:
        words, trailing_weight = split_trailing_weight(words)
        if trailing_weight and weight:
            raise Refusal("The weight is given twice.", "Give it after the name or with -w.")
        weight = weight or trailing_weight
    if _starts_with_count(words) and not catalog.find_known_items(" ".join(words)):
        if count:
            raise Refusal("The count is given twice.", "If the number is part of a name, quote it.")
        count, words = words[0], words[1:]
    name = clean_name(" ".join(words))
    return ParsedItemReference(
        name, 1 if count is None else parse_count(count), weight, catalog.find_synonyms(name)
    )


def split_trailing_weight(words: Words) -> tuple[Words, str | None]:
    """Return the words before a trailing weight, which are never empty, and that weight."""
    if words[-1].lower().rstrip(".").endswith(_WEIGHT_SUFFIXES):
        for start in range(max(1, len(words) - _MAX_WEIGHT_WORD_COUNT), len(words)):
            if looks_like_weight(weight := " ".join(words[start:])):
                return words[:start], weight
    return words, None


def _starts_with_count(words: Words) -> bool:
    if len(words) < 2 or words[1].lower().rstrip(".") in UNITS_OF_MEASURE:
        return False
    return words[0] == "all" or INTEGER_PATTERN.fullmatch(words[0]) is not None
