"""Deciding whether `pick-up` takes items that lie at a place or creates new ones."""

from msgspec import Struct

from tracker.domain.catalog import Catalog
from tracker.domain.errors import Refusal
from tracker.domain.inventory import Inventory
from tracker.domain.state import Character, State, get_water_place, is_water_place
from tracker.domain.text import quote_word
from tracker.language.labels import format_stack_path
from tracker.language.matching import find_matching_names
from tracker.language.parsed import ParsedCommand
from tracker.language.resolver.item_reference import ParsedItemReference
from tracker.language.resolver.places import resolve_place

NEW_ITEM_HINT = "or --new for a new one."


class PickupSource(Struct, frozen=True):
    place: str
    path: str  # The item path at that place.


def find_pickup_source(
    state: State,
    character: Character,
    parsed: ParsedCommand,
    reference: ParsedItemReference,
    catalog: Catalog,
) -> PickupSource | None:
    """Return where the items lie, or None if they are new.

    A command that would create a duplicate of something just out of reach is refused.
    """
    if "place" in parsed.options:
        place = resolve_place(state, parsed.options["place"])
        path = _find_path(state.get_place_inventory(place), reference, character, is_partial=True)
        return PickupSource(place, path or reference.name)
    if _is_explicitly_new(parsed, reference):
        return None
    is_partial = not catalog.find_known_items(reference.name)
    for place in character.reachable_places:
        inventory = state.get_place_inventory(place)
        if path := _find_path(
            inventory, reference, character, is_partial=is_partial and not reference.is_exact
        ):
            if character.dropped_containers and _is_dropped_by_others(inventory, path, character):
                alternative = f"--from {quote_word(place)} for the one here, "
                _refuse_if_left_elsewhere(state, character, reference.name, is_partial, alternative)
            return PickupSource(place, path)
    water = get_water_place(character.place)
    sunken_names = state.get_place_inventory(water).stacks_by_name
    if names := find_matching_names(reference.name, sunken_names, is_partial=is_partial):
        raise _build_out_of_reach_error(names[0], water)
    _refuse_if_left_elsewhere(state, character, reference.name, is_partial)
    return None


def has_dropped_match(
    state: State,
    character: Character,
    parsed: ParsedCommand,
    reference: ParsedItemReference,
    catalog: Catalog,
) -> bool:
    """Return whether the command could pick up something that `character` dropped."""
    place_text = parsed.options.get("place")
    if place_text is not None:
        places: tuple[str, ...] = (resolve_place(state, place_text),)
    elif _is_explicitly_new(parsed, reference):
        return False
    else:
        places = character.reachable_places
    is_partial = place_text is not None or not catalog.find_known_items(reference.name)
    return any(
        character.id
        in _collect_dropper_ids(inventory, reference.get_name_in(inventory), is_partial)
        for inventory in map(state.get_place_inventory, places)
    )


def _is_explicitly_new(parsed: ParsedCommand, reference: ParsedItemReference) -> bool:
    return "new" in parsed.flags or reference.weight is not None or "total" in parsed.options


def _find_path(
    inventory: Inventory, reference: ParsedItemReference, character: Character, *, is_partial: bool
) -> str | None:
    """Return the path of a match, if any. Containers that others dropped are not searched."""
    text = reference.get_name_in(inventory)
    if find_matching_names(text, inventory.stacks_by_name, is_partial=is_partial):
        return text
    if is_partial and ("/" in text or "#" in text):
        head = text.partition("/")[0].partition("#")[0].strip()
        if head and find_matching_names(head, inventory.stacks_by_name):
            return text
    for contents, container in inventory.containers.items():
        if container.dropped_by_id in (0, character.id) and (
            names := find_matching_names(text, contents.collect_names(), is_partial=False)
        ):
            parent, stack = contents.find_stacks(names[0])[0]
            return format_stack_path(inventory, parent, stack, is_at_place=True)
    return None


def _collect_dropper_ids(inventory: Inventory, text: str, is_partial: bool) -> set[int]:
    return {
        stack.dropped_by_id
        for name in find_matching_names(text, inventory.stacks_by_name, is_partial=is_partial)
        for stack in inventory.stacks_by_name[name]
    }


def _is_dropped_by_others(inventory: Inventory, text: str, character: Character) -> bool:
    dropper_ids = _collect_dropper_ids(inventory, text, is_partial=True)
    return bool(dropper_ids) and dropper_ids.isdisjoint((0, character.id))


def _refuse_if_left_elsewhere(
    state: State, character: Character, text: str, is_partial: bool, alternative: str = ""
) -> None:
    """Refuse if `character` left a matching container with contents at some place."""
    dropped = character.dropped_containers
    names = find_matching_names(text, {name for name, _ in dropped}, is_partial=is_partial)
    for name, place in sorted((name, place) for name, place in dropped if name in names):
        for stack in state.get_place_inventory(place).stacks_by_name.get(name, ()):
            if stack.has_contents and stack.dropped_by_id == character.id:
                description = f"{name} that {character.name} left"
                raise _build_out_of_reach_error(description, place, alternative)


def _build_out_of_reach_error(description: str, place: str, alternative: str = "") -> Refusal:
    return Refusal(
        f"The {description} lies {'' if is_water_place(place) else 'at '}{place}.",
        f"Use --from {quote_word(place)} to fetch it, {alternative}{NEW_ITEM_HINT}",
    )
