"""The candidates for completion, and the lists of names that commands and sentences share."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from tracker.domain.catalog import Catalog
from tracker.domain.inventory import Inventory
from tracker.domain.normalization import normalize_name
from tracker.domain.state import Character, State
from tracker.domain.text import quote_word
from tracker.language.labels import StackLabeler

MAX_CANDIDATE_COUNT = 40


class Completions(Struct, frozen=True):
    """The candidates to replace a line from index `start` to its end."""

    start: int
    candidates: list[str]
    unquoted_candidates: frozenset[str] = frozenset()  # A sentence reads these without quotes.

    def can_change_line(self, line: str) -> bool:
        indexes = range(len(self.candidates))
        return any(self.apply_candidate(line, index).rstrip() != line for index in indexes)

    def apply_candidate(self, line: str, index: int) -> str:
        candidate = self.candidates[index]
        text = candidate if candidate in self.unquoted_candidates else quote_word(candidate)
        return line[: self.start] + text + ("" if candidate.endswith(("=", "/")) else " ")

    def append_candidates(self, other: Completions) -> Completions:
        """Add the candidates of `other`, unless they replace a different part of the line."""
        if not self.candidates:
            return other
        if other.start != self.start:
            return self
        candidates = list(dict.fromkeys([*self.candidates, *other.candidates]))
        added = other.unquoted_candidates.difference(self.candidates)
        return Completions(self.start, candidates, self.unquoted_candidates | added)


def filter_by_prefix(prefix: str, *groups: Iterable[str]) -> list[str]:
    """Return each group's names that start with `prefix`, then those whose later word does."""
    prefix, matches = normalize_name(prefix), []
    for names in groups:
        texts = {name: normalize_name(name) for name in names}
        matches += [name for name, text in texts.items() if text.startswith(prefix)]
        if prefix:
            matches += [name for name, text in texts.items() if f" {prefix}" in text]
    return list(dict.fromkeys(matches))[:MAX_CANDIDATE_COUNT]


def list_characters(state: State, subjects: Sequence[Character] = ()) -> list[Character]:
    """Return the characters at the place of `subjects` or the party, the others, and `subjects`."""
    place = subjects[0].place if subjects else state.place
    return sorted(
        state.characters.values(),
        key=lambda character: (character in subjects, character.place != place),
    )


def list_reachable_inventories(state: State, subjects: Sequence[Character]) -> list[Inventory]:
    """Return the inventories of the places that `subjects` can reach, or of the party's place."""
    places = dict.fromkeys(place for subject in subjects for place in subject.reachable_places)
    return [state.get_place_inventory(place) for place in places or [state.place]]


def iter_catalog_names(catalog: Catalog, *, includes_equipment: bool = True) -> Iterator[str]:
    """Yield the names that the campaign has seen, latest first, then the equipment list's."""
    yield from (item.name for item in reversed(catalog.list_known_items()))
    if includes_equipment:
        yield from (item.name for item in catalog.list_equipment())


def list_stack_labels(roots: Iterable[Inventory], *, prefers_containers: bool = False) -> list[str]:
    """Return the label of every stack in `roots`, heaviest first."""
    labelers = [(root, StackLabeler(root)) for root in roots]
    pairs = [(labeler, stack) for root, labeler in labelers for _, stack in root.list_all_stacks()]
    pairs.sort(
        key=lambda pair: (prefers_containers and pair[1].contents is None, -pair[1].gross_weight)
    )
    return [labeler.format_label(stack) for labeler, stack in pairs]
