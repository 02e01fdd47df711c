"""Lookups for an inventory with so many containers that an event cannot afford to visit each."""

from collections import defaultdict
from itertools import count
from typing import TYPE_CHECKING
from weakref import ref

from msgspec.structs import replace

from tracker.domain.weight_totals import WeightTotals

if TYPE_CHECKING:
    from tracker.domain.inventory import Inventory, Stack, StackLocation

type _Totals = dict[Inventory, WeightTotals]


class InventoryIndex:
    """Derived from the tree of `root`, whose inventories report each change. It is never stored.

    They refer to it weakly, because the garbage collector cannot follow a cycle through a `Stack`.
    """

    def __init__(self, root: Inventory) -> None:
        self.root = root
        self._parents: dict[Inventory, Inventory] = {}
        self._ordinals: dict[Inventory, int] = {}  # Ascending as in `Inventory.containers`.
        self._ordinal_counter = count()
        self._by_label: defaultdict[str, set[Inventory]] = defaultdict(set)
        # By name, the inventories that directly hold it, with their stacks that have no contents.
        self._holders: dict[str, dict[Inventory, dict[int, Stack]]] = {}
        self._totals: _Totals | None = None  # At every depth. They start at the first `get_totals`.
        self._attach_inventory(root)

    def find_stacks(self, name: str) -> list[StackLocation]:
        """Return the stacks called `name`, breadth first."""
        holders = sorted(self._holders.get(name, ()), key=self._get_breadth_first_key)
        return [(holder, stack) for holder in holders for stack in holder.stacks_by_name[name]]

    def find_labelled_stacks(self, label: str) -> list[StackLocation]:
        """Return the containers that have `label`, in no particular order."""
        return [self._get_location(contents) for contents in self._by_label.get(label, ())]

    def find_unfilled_stacks(self, name: str) -> list[StackLocation]:
        """Return the stacks called `name` that have no contents, in no particular order."""
        holders = self._holders.get(name, {})
        return [(holder, stack) for holder, stacks in holders.items() for stack in stacks.values()]

    def list_unfilled_stacks(self, holder: Inventory, name: str) -> list[Stack]:
        return list(self._holders.get(name, {}).get(holder, {}).values())

    def find_path(self, descendant: Inventory) -> list[StackLocation] | None:
        path = []
        while descendant in self._parents:
            path.append(self._get_location(descendant))
            descendant = self._parents[descendant]
        return path[::-1] if descendant is self.root else None

    def get_totals(self, counts_coins: bool) -> WeightTotals:
        totals = self._totals
        if totals is None or totals[self.root].counts_coins != counts_coins:
            totals = {}
            _collect_totals(self.root, counts_coins, totals)
            self._totals = totals  # Assigned only when complete, for other threads.
        return totals[self.root]

    def track_addition(self, holder: Inventory, stack: Stack) -> None:
        """Take note that `stack` is now in `holder`."""
        self._register_stack(holder, stack)
        if self._totals is not None and stack.contents is not None:
            _collect_totals(stack.contents, self._totals[holder].counts_coins, self._totals)
        self._update_holder(holder, stack, 1)

    def track_removal(self, holder: Inventory, stack: Stack) -> None:
        """Take note that `stack` is no longer in `holder`."""
        self._update_holder(holder, stack, -1)
        self._unregister_stack(holder, stack)

    def track_label(self, contents: Inventory, old_label: str) -> None:
        self._by_label[old_label].discard(contents)
        self._by_label[contents.label].add(contents)

    def _get_location(self, contents: Inventory) -> StackLocation:
        parent = self._parents[contents]
        return parent, parent.containers[contents]

    def _get_breadth_first_key(self, inventory: Inventory) -> tuple[int, list[int]]:
        ordinals = []
        while inventory is not self.root:
            ordinals.append(self._ordinals[inventory])
            inventory = self._parents[inventory]
        return len(ordinals), ordinals[::-1]

    def _attach_inventory(self, inventory: Inventory) -> None:
        inventory.observer = ref(self)
        for stack in inventory:
            if stack.contents is None:
                self._register_stack(inventory, stack)
        for stack in inventory.containers.values():
            self._register_stack(inventory, stack)

    def _register_stack(self, holder: Inventory, stack: Stack) -> None:
        unfilled = self._holders.setdefault(stack.item.name, {}).setdefault(holder, {})
        if not stack.has_contents:
            unfilled[id(stack)] = stack
        if (contents := stack.contents) is not None:
            self._parents[contents], self._ordinals[contents] = holder, next(self._ordinal_counter)
            self._by_label[contents.label].add(contents)
            self._attach_inventory(contents)

    def _unregister_stack(self, holder: Inventory, stack: Stack) -> None:
        holders = self._holders[stack.item.name]
        holders.get(holder, {}).pop(id(stack), None)
        if stack.item.name not in holder.stacks_by_name or holder.observer is None:
            holders.pop(holder, None)
        if (contents := stack.contents) is not None:
            contents.observer = None
            del self._parents[contents], self._ordinals[contents]
            self._by_label[contents.label].discard(contents)
            if self._totals is not None:
                del self._totals[contents]
            for packed in contents:
                self._unregister_stack(contents, packed)

    def _update_holder(self, holder: Inventory, stack: Stack, sign: int) -> None:
        """Update whether `holder` is filled, and the totals from it up to the root."""
        if holder is not self.root:
            parent, container = self._get_location(holder)
            unfilled = self._holders[container.item.name][parent]
            if holder.is_empty:
                unfilled[id(container)] = container
            else:
                unfilled.pop(id(container), None)
        if (totals := self._totals) is None:
            return
        new = replace(totals[holder])
        new.add_items(stack.item, sign * stack.count, sign * stack.total_weight, stack.is_worn)
        if stack.contents is not None:
            new.add_carried(totals[stack.contents], stack.item, sign)
        while holder is not self.root:
            parent, container = self._get_location(holder)
            parent_totals = replace(totals[parent])
            parent_totals.add_carried(totals[holder], container.item, -1)
            parent_totals.add_carried(new, container.item)
            totals[holder], holder, new = new, parent, parent_totals
        totals[holder] = new


def _collect_totals(inventory: Inventory, counts_coins: bool, totals: _Totals) -> WeightTotals:
    """Add the totals of `inventory` and of each inventory within it to `totals`."""
    own = totals[inventory] = WeightTotals(counts_coins)
    for stack in inventory:
        own.add_items(stack.item, stack.count, stack.total_weight, stack.is_worn)
        if stack.contents is not None:
            own.add_carried(_collect_totals(stack.contents, counts_coins, totals), stack.item)
    return own
