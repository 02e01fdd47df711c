"""Converting a log of format 0001, or an export of format 1, so that one replay serves all logs."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import asdict, astuple, replace

from tracker.domain import events
from tracker.domain.entries import (
    EntryEnvelope,
    EventAmended,
    ItemsReweighed,
    LogEntry,
    Origin,
    get_contained_event,
    replace_contained_event,
)
from tracker.domain.errors import Refusal
from tracker.domain.evolve import evolve_state
from tracker.domain.import_origin import ImportOrigin
from tracker.domain.inventory import Inventory
from tracker.domain.item_sources import get_event_place, get_source_inventory
from tracker.domain.items import Item, ItemSelector
from tracker.domain.state import State
from tracker.domain.text import format_list
from tracker.domain.weights import Weight
from tracker.history.corrected_stream import CorrectedStream
from tracker.history.entry_log import EntryLog

type _ContainerIds = dict[int, int]  # `Inventory.container_id`, by `Inventory.fill_order`.

_IMPORT_NOTE_PATTERN = re.compile(r"from (.+) #([0-9a-f]{8})")


class ConvertedLog(Struct, frozen=True):
    envelopes: list[EntryEnvelope]
    remarks: list[str]


def convert_format_1_log(envelopes: Iterable[EntryEnvelope]) -> ConvertedLog:
    """Return the log with the same numbers and results, and remarks on any exception to that."""
    splitter = _AmendedKindSplitter()
    converted = [
        EntryEnvelope(
            envelope.number,
            replace(envelope.metadata, origin=_parse_import_origin(envelope.entry)),
            splitter.convert_entry(envelope.number, envelope.entry),
        )
        for envelope in envelopes
    ]
    return _convert_container_ids(converted)


def _parse_import_origin(entry: LogEntry) -> Origin | None:
    match = _IMPORT_NOTE_PATTERN.fullmatch(entry.note) if entry.note else None
    return Origin(imported=ImportOrigin(match[1], match[2])) if match else None


class _AmendedKindSplitter:
    """Gives an amended item a kind of its own, where format 0001 kept the kind of the original.

    Later copies of the amended item follow it, and each stored `reweigh` still covers both kinds.
    """

    def __init__(self) -> None:
        self._originals: dict[int, Item] = {}  # The first description of each kind, as reweighed.
        self._amended: dict[int, list[Item]] = {}  # The kinds split from each kind, as reweighed.

    def convert_entry(self, number: int, entry: LogEntry) -> LogEntry:
        if isinstance(entry, ItemsReweighed):
            return replace(entry, kind_ids=self._apply_reweigh(entry.kind_ids, entry.weight))
        event = get_contained_event(entry)
        if event is None or (item := event.described_item) is None:
            return entry
        original = self._originals.setdefault(item.kind_id, item)
        is_amendment = isinstance(entry, EventAmended) and not isinstance(event, events.ItemEvent)
        if (
            not (is_amendment or item.kind_id in self._amended)
            or item.identity == original.identity
        ):
            return entry
        variants = self._amended.setdefault(item.kind_id, [])
        variant = next((other for other in variants if other.identity == item.identity), None)
        if variant is None and is_amendment and item.change_id == original.change_id:
            variant = replace(item, kind_id=number)
            variants.append(variant)
        if variant is None:
            return entry
        converted = replace(item, kind_id=variant.kind_id, former_kind_ids=(item.kind_id,))
        if isinstance(event, events.ItemEvent):
            return replace_contained_event(entry, event.replace_described_item(converted))
        return replace_contained_event(entry, replace(event, item=converted))

    def _apply_reweigh(self, kind_ids: tuple[int, ...], weight: Weight) -> tuple[int, ...]:
        """Track a `reweigh`, and return `kind_ids` with the kinds that were split from them."""
        split_ids = []
        for kind_id in kind_ids:
            if kind_id in self._originals:
                self._originals[kind_id] = replace(self._originals[kind_id], weight=weight)
            variants = self._amended.get(kind_id, [])
            variants[:] = [replace(variant, weight=weight) for variant in variants]
            split_ids += [variant.kind_id for variant in variants]
        return (*kind_ids, *split_ids)


def _convert_container_ids(envelopes: list[EntryEnvelope]) -> ConvertedLog:
    """Replace each `Inventory.fill_order` that format 0001 stored in `ItemSelector.container_id`.

    A fill order depends on the corrections, so a selector keeps the container that it selects in
    the corrected stream. If it is not in that stream, it keeps the one that it first selected.
    """
    numbers = [
        envelope.number
        for envelope in envelopes
        if (event := get_contained_event(envelope.entry)) is not None
        and any(selector.container_id for selector in _iter_selectors(event))
    ]
    if not numbers:
        return ConvertedLog(envelopes, [])
    stream = CorrectedStream(EntryLog.create_from_envelopes(envelopes))
    current = _resolve_fill_orders(stream, set(numbers))
    as_recorded: dict[int, _ContainerIds] = {}
    changed_numbers: set[int] = set()
    for resolved in _iter_past_resolutions(stream, numbers):
        as_recorded = resolved | as_recorded
        changed_numbers.update(
            number
            for number, ids in resolved.items()
            if ids != current.get(number, as_recorded[number])
        )
    for number in numbers:
        envelope = envelopes[number - 1]
        event = get_contained_event(envelope.entry)
        assert event is not None
        event = _map_container_ids(event, current.get(number, as_recorded.get(number, {})))
        envelopes[number - 1] = replace(
            envelope, entry=replace_contained_event(envelope.entry, event)
        )
    remark = (
        f"A correction had changed which of two alike containers is meant by event "
        f"{format_list(map(str, sorted(changed_numbers)))}. That choice is kept, so --as-recorded "
        "may differ from there on."
    )
    return ConvertedLog(envelopes, [remark] if changed_numbers else [])


def _iter_past_resolutions(
    stream: CorrectedStream, numbers: list[int]
) -> Iterator[dict[int, _ContainerIds]]:
    """Resolve `numbers` in the stream as it was before each correction, oldest first."""
    previous = stream.truncate_log(1)
    for correction_number in stream.layout.corrections:
        if correction_number > numbers[0]:
            past = stream.truncate_log(correction_number - 1)
            # Otherwise the replay would only repeat the previous results.
            if _find_last_position(past, numbers) > past.count_common_prefix(previous):
                yield _resolve_fill_orders(past, set(numbers))
            previous = past


def _find_last_position(stream: CorrectedStream, numbers: Iterable[int]) -> int:
    """Return the last position of an event that an entry of `numbers` recorded or amended."""
    corrections = stream.layout.corrections
    event_numbers = (
        entry.target_number
        if isinstance(entry := corrections.get(number), EventAmended)
        else number
        for number in numbers
    )
    return max(filter(None, map(stream.find_position, event_numbers)), default=0)


def _resolve_fill_orders(stream: CorrectedStream, numbers: set[int]) -> dict[int, _ContainerIds]:
    """Replay `stream`, and map the fill orders in each entry of `numbers` that is current in it."""
    state, resolved = State.create_initial(stream.creation_event), {}
    stop = _find_last_position(stream, numbers)
    for number, event in zip(stream.numbers[:stop], stream.events[:stop], strict=True):
        entry_number = stream.layout.version_numbers.get(number, number)
        try:
            if entry_number in numbers:
                resolved[entry_number] = _find_container_ids(state, event)
                event = _map_container_ids(event, resolved[entry_number])
            evolve_state(state, event, number)
        except Refusal:  # In the middle of a batch of corrections, a stream may be invalid.
            break
    return resolved


def _find_container_ids(state: State, event: events.Event) -> _ContainerIds:
    """Return the ids of the containers that `event` refers to by fill order."""
    roots: list[Inventory] = [state.characters[other].inventory for other in event.character_ids]
    if isinstance(event, events.ItemsFound):
        roots.append(state.get_place_inventory(get_event_place(state, event)))
    elif isinstance(event, events.ItemEvent):
        roots.append(get_source_inventory(state, event))
    fill_orders = {selector.container_id for selector in _iter_selectors(event)}
    return {
        stack.contents.fill_order: stack.contents.container_id
        for root in roots
        for _, stack in root.list_all_stacks()
        if stack.contents is not None and stack.contents.fill_order in fill_orders
    }


def _iter_selectors(value: Struct) -> Iterator[ItemSelector]:
    for field in astuple(value):
        if isinstance(field, ItemSelector):
            yield field
            yield from _iter_selectors(field)


def _map_container_ids[T: Struct](value: T, container_ids: _ContainerIds) -> T:
    """Convert the selectors in an event, or a selector and its parents."""
    changes: dict[str, object] = {
        name: _map_container_ids(field, container_ids)
        for name, field in asdict(value).items()
        if isinstance(field, ItemSelector)
    }
    if isinstance(value, ItemSelector):
        changes["container_id"] = container_ids.get(value.container_id, 0)
    return replace(value, **changes)
