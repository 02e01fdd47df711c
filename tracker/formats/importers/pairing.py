"""Matching of two trees of item entries, such as a file's and an inventory's."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial

from msgspec import Struct

from tracker.domain.normalization import stem_name
from tracker.formats.importers.model import ImportedItem, iter_nested_items, map_parents

type _ContentsSignature = frozenset[Hashable]
type _KeyFunction = Callable[[ImportedItem, Hashable], Hashable]  # Of an entry and its parent.

# A signature element that more containers than this share does not help to tell them apart.
_MAX_SHARING_CONTAINERS = 16


class ItemAssignment(Struct, eq=False):
    """An entry, and the units of the candidates that are assigned to it."""

    entry: ImportedItem
    missing_count: int  # The units of `entry` that no candidate supplies.
    children: list[ItemAssignment]  # One for each of `entry.contents`.
    # The candidate that its container is paired with, else that container. None at the top level.
    expected_parent: ImportedItem | None = None
    portions: list[tuple[ImportedItem, int]] = []  # Each assigned candidate, with a count.


class ItemPairing:
    """A greedy matching of `entries` to `candidates`. It does not modify either.

    A file has no ids that the campaign knows, so an entry can pair with any candidate that has the
    same name stem, at any depth. The matching is by unit: an entry can draw on several candidates,
    and a candidate can supply several entries. It prefers the pairs that differ least:

    1. Entries with contents are paired one nesting level at a time, outermost first, because the
       pair of a container determines the `expected_parent` of its children. Containers with equal
       contents pair first, then those with the most similar contents, then the rest as in step 2.
    2. All other entries are paired in passes, each on fewer criteria than the last, so that a weak
       match never takes a candidate that is a stronger match for another entry.

    Afterwards, `missing_count` of each assignment and `unpaired_counts` hold what has no pair.
    Each pass is a hash join, so the cost is linear.
    """

    def __init__(self, entries: list[ImportedItem], candidates: list[ImportedItem]) -> None:
        self.assignments = _create_assignments(entries)
        # Each container precedes its contents.
        self.unpaired_counts = {item: item.count for item in iter_nested_items(candidates)}
        self._parents = map_parents(candidates)
        self._signatures: dict[ImportedItem, _ContentsSignature] = {}
        # Containers and worn items pair first, so that they are the last to be removed.
        self._candidates = sorted(
            self.unpaired_counts, key=lambda item: (not item.contents, not item.is_worn)
        )
        level, leaves = self.assignments if candidates else [], []
        while level:
            leaves += [assignment for assignment in level if not assignment.children]
            containers = [assignment for assignment in level if assignment.children]
            self._pair_containers(containers)
            level = [child for container in containers for child in container.children]
        self._pair_by_attributes(leaves, self._candidates)

    def has_paired_contents(self, candidate: ImportedItem) -> bool:
        """Return whether any unit inside `candidate`, at any depth, is assigned to an entry."""
        contents = iter_nested_items(candidate.contents)
        return any(self.unpaired_counts[item] < item.count for item in contents)

    def _pair_containers(self, assignments: list[ItemAssignment]) -> None:
        """Pair one level of containers, and set the `expected_parent` of their children."""
        if not assignments:
            return
        containers = [candidate for candidate in self._candidates if candidate.contents]
        self._pair_by_attributes(assignments, containers, self._get_signature)
        self._pair_similar_containers(assignments, containers)
        self._pair_by_attributes(assignments, containers)
        self._pair_by_attributes(assignments, self._candidates)
        for assignment in assignments:
            parent = assignment.portions[0][0] if assignment.portions else assignment.entry
            for child in assignment.children:
                child.expected_parent = parent

    def _pair_similar_containers(
        self, assignments: list[ItemAssignment], containers: list[ImportedItem]
    ) -> None:
        """Pair by the symmetric difference of the signatures, then by parent, then by weight."""
        by_element = defaultdict(list)
        for container in filter(self.unpaired_counts.get, containers):
            for element in self._get_signature(container):
                by_element[stem_name(container.name), element].append(container)
        ranked = []
        for assignment in (other for other in assignments if other.missing_count):
            entry = assignment.entry
            signature = self._get_signature(entry)
            groups = (by_element[stem_name(entry.name), element] for element in signature)
            for container in {
                container
                for group in groups
                if len(group) <= _MAX_SHARING_CONTAINERS
                for container in group
            }:
                cost = (
                    len(signature ^ self._get_signature(container)),
                    self._parents[container] is not assignment.expected_parent,
                    container.traits.weight != entry.traits.weight,
                )
                ranked.append((cost, assignment, container))
        indexes = {item: index for index, item in enumerate(containers)}  # For a stable result.
        ranked.sort(key=lambda match: (match[0], indexes[match[2]]))
        for _, assignment, container in ranked:
            self._assign_units(assignment, container)

    def _pair_by_attributes(
        self,
        assignments: list[ItemAssignment],
        candidates: list[ImportedItem],
        get_required_key: Callable[[ImportedItem], Hashable] = lambda item: None,
    ) -> None:
        """Weight outranks the parent, so that a move is preferred to a change of weight."""

        def get_key(
            fields: tuple[str, ...], has_parent: bool, item: ImportedItem, parent: Hashable
        ) -> Hashable:
            values = tuple(map(item.get_field, fields))
            return stem_name(item.name), get_required_key(item), values, has_parent and parent

        by_fields = defaultdict(list)
        for assignment in assignments:
            if assignment.missing_count:
                fields = ("weight", *assignment.entry.list_specified_fields())
                by_fields[fields].append(assignment)
        specific = sorted(by_fields.items(), key=lambda pair: -len(pair[0]))
        for groups in (specific, [(("weight",), assignments)], [((), assignments)]):
            for has_parent in (True, False):
                for group_fields, group in groups:
                    self._join_on_key(group, candidates, partial(get_key, group_fields, has_parent))

    def _join_on_key(
        self,
        assignments: list[ItemAssignment],
        candidates: list[ImportedItem],
        get_key: _KeyFunction,
    ) -> None:
        incomplete = [assignment for assignment in assignments if assignment.missing_count]
        stems = {stem_name(assignment.entry.name) for assignment in incomplete}
        queues: defaultdict[Hashable, deque[ImportedItem]] = defaultdict(deque)
        for candidate in filter(self.unpaired_counts.get, candidates if stems else ()):
            if stem_name(candidate.name) in stems:
                queues[get_key(candidate, self._parents[candidate])].append(candidate)
        for assignment in incomplete if queues else ():
            queue = queues.get(get_key(assignment.entry, assignment.expected_parent))
            while queue and assignment.missing_count:
                self._assign_units(assignment, queue[0])
                if not self.unpaired_counts[queue[0]]:
                    queue.popleft()

    def _assign_units(self, assignment: ItemAssignment, candidate: ImportedItem) -> None:
        """Assign as many unpaired units of `candidate` as are missing."""
        if count := min(assignment.missing_count, self.unpaired_counts[candidate]):
            assignment.portions.append((candidate, count))
            assignment.missing_count -= count
            self.unpaired_counts[candidate] -= count

    def _get_signature(self, container: ImportedItem) -> _ContentsSignature:
        """Return a set with two elements per variant: its stem, and its description and count.

        Contents that differ only in a weight or a count therefore still share an element.
        """
        if not container.contents:
            return frozenset()
        if container not in self._signatures:
            counts: Counter[tuple[str, int | None, _ContentsSignature]] = Counter()
            for item in container.contents:
                key = stem_name(item.name), item.traits.weight, self._get_signature(item)
                counts[key] += item.count
            self._signatures[container] = frozenset([*counts.items(), *(key[0] for key in counts)])
        return self._signatures[container]


def iter_nested_assignments(assignments: Iterable[ItemAssignment]) -> Iterator[ItemAssignment]:
    """Yield each of `assignments`, followed by its children at any depth."""
    for assignment in assignments:
        yield assignment
        yield from iter_nested_assignments(assignment.children)


def _create_assignments(entries: list[ImportedItem]) -> list[ItemAssignment]:
    return [
        ItemAssignment(entry, entry.count, _create_assignments(entry.contents)) for entry in entries
    ]
