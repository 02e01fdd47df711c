"""The campaign's inventories in the form of an imported file, so that the two can be compared."""

from functools import lru_cache

from tracker.domain.inventory import Inventory, Stack
from tracker.domain.items import TRAITS, Item, ItemPatch
from tracker.domain.normalization import normalize_name
from tracker.domain.state import Character, State
from tracker.formats.importers.model import ImportedItem, ImportedOwner, ImportedStats
from tracker.formats.importers.stack_references import StackReference, create_reference


def convert_inventory(
    inventory: Inventory, references: dict[ImportedItem, StackReference] | None = None
) -> list[ImportedItem]:
    """Return a fully specified entry for each stack, and add its reference to `references`."""
    entries = []
    for stack in sorted(inventory, key=_get_fill_order):
        reference = create_reference(inventory, stack)
        contents = convert_inventory(stack.contents, references) if stack.contents else []
        name, traits = stack.item.name, _convert_traits(stack.item)
        entry = ImportedItem(name, name, stack.count, traits, None, reference.is_worn, contents)
        entries.append(entry)
        if references is not None:
            references[entry] = reference
    return entries


def find_character(state: State, name: str) -> Character | None:
    normalized = normalize_name(name)
    for character in state.characters.values():
        if normalize_name(character.name) == normalized:
            return character
    return None


def convert_holdings(state: State, owner: ImportedOwner) -> list[ImportedItem]:
    """Return what the character or the place that `owner` names has in `state`."""
    if owner.role == "place":
        return convert_inventory(state.get_place_inventory(state.get_canonical_place(owner.name)))
    character = find_character(state, owner.name)
    return convert_inventory(character.inventory) if character else []


def get_default_stats(state: State) -> ImportedStats:
    return {key: spec.default for key, spec in state.ruleset.stats.items()}


def _get_fill_order(stack: Stack) -> int:
    return stack.fill_order


@lru_cache(maxsize=1024)
def _convert_traits(item: Item) -> ItemPatch:
    traits = {trait.attribute: getattr(item, trait.attribute) for trait in TRAITS}
    return ItemPatch(weight=item.weight, **traits)
