"""References to stacks that stay valid while commands execute, and selectors for them."""

from msgspec import Struct
from msgspec.structs import replace

from tracker.domain.errors import Refusal
from tracker.domain.inventory import Inventory, Stack, StackLocation
from tracker.domain.items import Item, ItemSelector
from tracker.domain.selection import StackFilter
from tracker.domain.selector_builder import (
    attach_container_label,
    build_exact_selector,
    build_stack_selector,
    narrow_selector,
)


class StackReference(Struct, eq=False):
    """Identifies a stack by its parent and its attributes, because events replace `Stack`s."""

    parent: Inventory
    item: Item
    is_worn: bool
    filled_contents: Inventory | None = None  # Identifies a container with contents.

    def find_stack(self) -> Stack | None:
        """Return the referenced container if it has contents, else an equal empty stack."""
        container = self.filled_contents and self.parent.containers.get(self.filled_contents)
        stacks = self.parent.list_unfilled_stacks(self.item.name)
        if container and container.has_contents:
            stacks.append(container)
        identity = self.item.identity
        for stack in reversed(stacks):
            if stack.item.identity == identity and _is_worn_by_owner(stack) == self.is_worn:
                return stack
        return None

    @property
    def contents(self) -> Inventory | None:
        """The current contents of the stack, or None if it is empty."""
        stack = self.find_stack()
        return stack.contents if stack and stack.has_contents else None


def create_reference(parent: Inventory, stack: Stack) -> StackReference:
    contents = stack.contents if stack.has_contents else None
    return StackReference(parent, stack.item, _is_worn_by_owner(stack), contents)


def _is_worn_by_owner(stack: Stack) -> bool:
    return stack.is_worn and not stack.dropped_by_id


class ReferenceResolver(Struct, frozen=True):
    """Converts references to selectors, for the current contents of one owner's inventory.

    A selector matches every interchangeable stack in its scope. It takes its kind id and exemplar
    from the first of those, as the selector of a command that the user types does.
    """

    owner_name: str
    root: Inventory

    def build_selector(
        self,
        reference: StackReference,
        count: int,
        stack_filter: StackFilter | None = None,
        *,
        is_at_place: bool = False,
    ) -> ItemSelector:
        """Return a selector for `count` units. `stack_filter` is the one that its event applies."""
        return self._resolve_reference(reference, count, stack_filter, is_at_place=is_at_place)[0]

    def resolve_container(self, reference: StackReference) -> tuple[ItemSelector, Stack]:
        """Return a selector for packing into `reference`, and the stack that it selects."""
        selector, matches = self._resolve_reference(reference, 1, None, is_at_place=False)
        _, container = min(matches, key=lambda match: (match[1].is_worn, match[0] is not self.root))
        return attach_container_label(selector, container), container

    def build_resolution_error(self, reference: StackReference) -> Refusal:
        return Refusal(
            f"Cannot distinguish the stacks of {reference.item.name} that {self.owner_name} has.",
            "Rename one with 'change', and import again.",
        )

    def _resolve_reference(
        self,
        reference: StackReference,
        count: int,
        stack_filter: StackFilter | None,
        *,
        is_at_place: bool,
    ) -> tuple[ItemSelector, list[StackLocation]]:
        stack = reference.find_stack()
        if stack is None:
            raise self.build_resolution_error(reference)
        location = reference.parent, stack
        if self.root.index is not None:  # The least specific selector would visit every namesake.
            return build_exact_selector(self.root, location, count, reference.is_worn), [location]
        selector = build_stack_selector(self.root, location, count, is_at_place=is_at_place)
        if not reference.is_worn:  # At a place, a stack that was dropped while worn is not special.
            selector = replace(selector, is_worn=False)
        namesakes = self.root.find_stacks(selector.name)
        in_scope = reference.parent.find_stacks(selector.name) if selector.parent else namesakes
        matches = [
            (parent, other)
            for parent, other in in_scope
            if other.variant_key == stack.variant_key
            and (other.is_worn or not selector.is_worn)
            and (stack_filter is None or stack_filter(parent, other))
        ]
        if sum(other.count for _, other in matches) < count:  # Replay would take other variants.
            raise self.build_resolution_error(reference)
        is_explicit = selector.exemplar is not None
        selector = narrow_selector(
            selector, matches[0][1], namesakes, is_variant_explicit=is_explicit
        )
        return selector, matches
