"""The inventory, and the stacks within it, that each item event takes its items from.

FILE FORMAT: like `selection`, this decides which items a stored event moves.
"""

from tracker.domain.events import (
    ItemEvent,
    ItemsFound,
    ItemsGiven,
    ItemsPacked,
    ItemsPutOn,
    ItemsRetrieved,
    ItemsTakenOff,
    ItemsUnpacked,
)
from tracker.domain.inventory import Inventory, Stack
from tracker.domain.selection import (
    StackFilter,
    StackPortion,
    build_packing_filter,
    is_not_packed,
    is_not_worn,
    is_packed,
    is_worn,
    select_stacks,
)
from tracker.domain.state import State

_STACK_FILTERS: dict[type[ItemEvent], StackFilter] = {
    ItemsPutOn: is_not_worn,
    ItemsTakenOff: is_worn,
    ItemsUnpacked: is_packed,
}


def get_event_place(state: State, event: ItemsFound | ItemsRetrieved) -> str:
    """Return the place that `event` adds to or takes from."""
    if event.place is not None:
        return state.get_canonical_place(event.place)
    if isinstance(event, ItemsFound):
        return state.place
    character, outermost = state.characters[event.character_id], event.selector
    if character.is_in_water:  # A swimmer searches the water first, then the bank.
        while outermost.parent is not None:
            outermost = outermost.parent
        if outermost.name in state.get_place_inventory(character.drop_place).stacks_by_name:
            return character.drop_place
    return character.place


def get_source_inventory(state: State, event: ItemEvent) -> Inventory:
    """Return the inventory that `event` takes from. The caller must not modify it."""
    if isinstance(event, ItemsRetrieved):
        return state.get_place_inventory(get_event_place(state, event))
    return state.characters[event.character_id].inventory


def select_event_portions(source: Inventory, event: ItemEvent) -> list[StackPortion]:
    """Return what `event` would take from `source`."""
    selector = event.selector
    if type(event) is ItemsRetrieved:  # On a struct, `isinstance` is several times slower.
        stack_filter = None if selector.parent else is_not_packed
        return select_stacks(source, selector, event.character_id, stack_filter)
    if type(event) is ItemsGiven:
        return select_stacks(source, selector, event.recipient_id)
    if type(event) is ItemsPacked:
        _, container, _ = select_stacks(source, event.container)[0]
        return select_stacks(source, selector, 0, build_packing_filter(container))
    return select_stacks(source, selector, 0, _STACK_FILTERS.get(type(event)))


def remove_event_items(source: Inventory, event: ItemEvent) -> list[Stack]:
    """Remove and return what `event` takes from `source`."""
    removed = []
    for inventory, stack, count in select_event_portions(source, event):
        removed.append(inventory.remove_items(stack, count))
    return removed
