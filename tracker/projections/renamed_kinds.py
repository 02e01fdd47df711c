"""Finding the kind that a `change --name` renamed, where an amendment has since split that kind."""

from tracker.domain.catalog import Catalog
from tracker.domain.events import ItemsChanged
from tracker.history.replayer import Replayer


def correct_renamed_kinds(catalog: Catalog, replayer: Replayer) -> Catalog:
    """Update and return `catalog`, which covers the whole stream.

    The event's selector matches both the old kind and the amended one, so only a replay can tell.
    """
    known_items, stream = catalog.list_known_items(), replayer.stream
    split_kind_ids = {kind_id for item in known_items for kind_id in item.former_kind_ids}
    for item in known_items:
        if not item.change_id or split_kind_ids.isdisjoint((item.kind_id, *item.former_kind_ids)):
            continue
        position = stream.find_position(item.change_id)
        event = stream.events[position - 1] if position else None
        if position and type(event) is ItemsChanged and event.patch.name == item.name:
            state = replayer.get_state(position - 1)
            _, _, stacks = next(replayer.replay_without_snapshots(state, position - 1, position))
            renamed_items = [stack.item for stack in stacks if not stack.item.has_own_weight]
            if renamed_items:
                catalog.replace_kind(item, renamed_items)
    return catalog
