"""Pairing the new events of an `amend` with the old events that they replace.

Later events refer to the kinds, characters and container labels of the old events. A new event
inherits those from the old event that it most resembles, wherever that is in the list.
"""

from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence

from msgspec import Struct

from tracker.domain import events
from tracker.domain.item_sources import get_event_place
from tracker.domain.items import ItemSelector
from tracker.domain.normalization import stem_name
from tracker.domain.state import State

type _MatchKeys = tuple[Hashable, ...]  # From the most specific to the least. None never matches.


class Replacement(Struct):
    """What one new event inherits."""

    target_number: int | None = None  # The event that it amends. If None, it is inserted.
    old_event: events.Event | None = None  # Also set for an insertion that only changed order.
    container_label: str = ""  # For a container that it is the first to use.


def plan_replacements(
    old_events: Mapping[int, events.Event],
    new_events: Sequence[events.Event],
    first_number: int,
    state: State,
) -> list[Replacement]:
    """Return a `Replacement` for each of `new_events`, which were decided from `first_number` on.

    `old_events` are by number, in stream order. `state` is the state before the first of them.
    """
    numbers = list(old_events)
    matches = _match_by_keys(
        {index: _get_event_keys(event) for index, event in enumerate(new_events)},
        {index: _get_event_keys(event) for index, event in enumerate(old_events.values())},
    )
    replacements = [Replacement() for _ in new_events]
    for new_index, old_index in matches.items():
        replacements[new_index].old_event = old_events[numbers[old_index]]
    for new_index in _find_ordered_matches(matches):
        replacements[new_index].target_number = numbers[matches[new_index]]

    old_labels = _collect_introduced_labels(list(old_events.values()), state)
    new_labels = {
        index: _get_container_keys(event, container)
        for index, event in enumerate(new_events)
        if (container := _get_container(event))
        and container.container_label == str(first_number + index)
    }
    labels = _match_by_keys(new_labels, old_labels)
    for index in new_labels:
        # The default label is the target's number, which another container may have inherited.
        is_default_taken = str(replacements[index].target_number) in old_labels
        fallback = str(first_number + index) if is_default_taken else ""
        replacements[index].container_label = labels.get(index, fallback)
    return replacements


def _match_by_keys[T](
    new_keys: Mapping[int, _MatchKeys], old_keys: Mapping[T, _MatchKeys]
) -> dict[int, T]:
    """Pair new and old values one to one, by their first keys, then their second, and so on."""
    matches: dict[int, T] = {}
    unmatched = dict(old_keys)
    for tier in range(max(map(len, new_keys.values()), default=0)):
        candidates: defaultdict[Hashable, deque[T]] = defaultdict(deque)
        for old, keys in unmatched.items():
            candidates[keys[tier]].append(old)
        for index, keys in new_keys.items():
            if index not in matches and keys[tier] is not None and candidates[keys[tier]]:
                matches[index] = candidates[keys[tier]].popleft()
                del unmatched[matches[index]]
    return matches


def _find_ordered_matches(matches: Mapping[int, int]) -> list[int]:
    """Return the keys of a longest subsequence of `matches` whose keys and values both increase."""
    tails: list[int] = []  # The last key of the best subsequence of each length.
    predecessors: dict[int, int | None] = {}
    for index in sorted(matches):
        length = bisect_left(tails, matches[index], key=matches.__getitem__)
        predecessors[index] = tails[length - 1] if length else None
        tails[length : length + 1] = [index]
    indexes = tails[-1:]
    while indexes and (predecessor := predecessors[indexes[-1]]) is not None:
        indexes.append(predecessor)
    return indexes


def _get_event_keys(event: events.Event) -> _MatchKeys:
    kind, character_ids, name, item = type(event), event.character_ids, None, None
    match event:
        case events.ItemsAcquired() | events.ItemsFound():
            name, item = stem_name(event.item.name), event.item.identity
        case events.ItemEvent():
            name = stem_name(event.selector.name)
        case events.CharacterAdded():  # The new event's id is provisional.
            name, character_ids = event.name, ()
    is_arrival = isinstance(event, events.ItemsAcquired | events.ItemsFound | events.ItemsRetrieved)
    return (
        (kind, character_ids, name, item),
        (kind, character_ids, name),
        name and (kind, name),
        name if is_arrival else None,
        (kind, character_ids),
        kind,
        True,
    )


def _get_container(event: events.Event) -> ItemSelector | None:
    container: ItemSelector | None = getattr(event, "container", None)
    return container


def _get_container_keys(event: events.Event, container: ItemSelector) -> _MatchKeys:
    holder_ids, content = event.character_ids[-1:], _get_event_keys(event)[1]
    return (container.name, content), (container.name, holder_ids), container.name, True


def _collect_introduced_labels(
    old_events: Sequence[events.Event], state: State
) -> dict[str, _MatchKeys]:
    """Return the labels that `old_events` gave to containers that had none in `state`."""
    labels: dict[str, _MatchKeys] = {}
    places = {place for other in state.characters.values() for place in other.reachable_places}
    for event in old_events:
        if container := _get_container(event):
            labels.setdefault(container.container_label, _get_container_keys(event, container))
        if isinstance(event, events.ItemsFound):
            places.add(get_event_place(state, event))
        elif isinstance(event, events.ItemsRetrieved) and event.place:
            places.add(state.get_canonical_place(event.place))
    if labels:
        inventories = [character.inventory for character in state.characters.values()]
        for inventory in (*inventories, *map(state.get_place_inventory, places)):
            for _, stack in inventory.list_all_stacks():
                if stack.contents is not None:
                    labels.pop(stack.contents.label, None)
    return labels
