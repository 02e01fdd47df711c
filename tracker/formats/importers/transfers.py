"""Transfers of items whose owner in the file differs from their owner in the campaign."""

from collections import defaultdict, deque

from tracker.domain.commands import GiveItems, RetrieveItems
from tracker.domain.normalization import stem_name
from tracker.domain.selection import is_not_packed
from tracker.domain.text import format_quantity
from tracker.domain.weights import Weight
from tracker.formats.importers.context import ImportContext
from tracker.formats.importers.inventory_updater import InventoryUpdater
from tracker.formats.importers.pairing import ItemAssignment, iter_nested_assignments
from tracker.formats.importers.stack_references import StackReference

type _Deficit = tuple[InventoryUpdater, ItemAssignment]


def transfer_surplus(context: ImportContext, updaters: list[InventoryUpdater]) -> None:
    """Move one owner's surplus to another who lacks it, which preserves the items' history.

    Non-empty containers are transferred first, so that their contents need no commands.
    """
    if len(updaters) > 1:
        _transfer_stacks(context, updaters, has_contents=True)
        _transfer_stacks(context, updaters, has_contents=False)


def _transfer_stacks(
    context: ImportContext, updaters: list[InventoryUpdater], *, has_contents: bool
) -> None:
    surplus: list[tuple[InventoryUpdater, StackReference, int]] = []
    deficits: defaultdict[tuple[str, Weight | None], deque[_Deficit]] = defaultdict(deque)
    needs_children = has_contents and context.specifies_containers
    for updater in updaters:
        pairing = updater.compute_pairing()
        surplus += [
            (updater, updater.references[candidate], count)
            for candidate, count in updater.iter_surplus(pairing, includes_spare=True)
            if bool(candidate.contents) == has_contents
            and not pairing.has_paired_contents(candidate)
        ]
        for assignment in iter_nested_assignments(pairing.assignments):
            if assignment.missing_count and (assignment.children or not needs_children):
                entry = assignment.entry
                deficits[stem_name(entry.name), entry.traits.weight].append((updater, assignment))

    for source, stack, remaining_count in surplus:
        # The stack may have left the source inside a container that was transferred.
        if source.root.find_path(stack.parent) is None:
            continue
        stem = stem_name(stack.item.name)
        for weight in dict.fromkeys((stack.item.weight, None)):
            queue = deficits[stem, weight]
            while queue and not queue[0][1].missing_count:
                queue.popleft()
            for target, assignment in queue:
                if not remaining_count:
                    break
                count = min(remaining_count, assignment.missing_count)
                if count and _try_transfer(context, source, target, stack, assignment, count):
                    remaining_count -= count
                    assignment.missing_count -= count
                    source.deduct_transfer(stem, count)


def _try_transfer(
    context: ImportContext,
    source: InventoryUpdater,
    target: InventoryUpdater,
    stack: StackReference,
    assignment: ItemAssignment,
    count: int,
) -> bool:
    """Return whether `count` units of `stack` now account for as many of `assignment`.

    No command moves items to an arbitrary place, so only a character can receive them.
    """
    if target.character_id is not None:
        if source.character_id is None:
            stack_filter = is_not_packed if stack.parent is source.root else None
            selector = source.resolver.build_selector(stack, count, stack_filter, is_at_place=True)
            context.execute_command(
                RetrieveItems(target.character_id, selector, source.name, is_worn=False)
            )
        else:
            selector = source.resolver.build_selector(stack, count)
            context.execute_command(GiveItems(source.character_id, selector, target.character_id))
        return True
    if source.character_id is not None:
        return False
    if assignment.children and stack.filled_contents is None:
        return False
    # The items stay at the old place, and are deducted from the entry, so as not to be duplicated.
    entry = assignment.entry
    entry.count -= count
    entry.total_weight, entry.contents = None, []
    context.remarks.add_remark(
        f"Left at {source.name}, although the file now assigns it to {target.name}",
        format_quantity(stack.item.name, count),
    )
    return True
