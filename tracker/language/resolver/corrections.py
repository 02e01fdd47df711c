"""Resolving the targets of `amend`, `void` and `reweigh`."""

import re

from tracker.domain.catalog import Catalog
from tracker.domain.errors import Refusal
from tracker.domain.items import Item
from tracker.domain.text import format_list, quote_input
from tracker.domain.weights import Units, Weight, format_exact_weight, format_item_weight
from tracker.history.command_groups import list_command_events
from tracker.history.corrected_stream import CorrectedStream
from tracker.language.literals import (
    UNKNOWN_WEIGHT_WORDS,
    parse_event_number,
    parse_number,
    parse_weight,
)
from tracker.language.matching import require_name
from tracker.language.parsed import ParsedCorrection
from tracker.language.resolver.item_reference import split_trailing_weight

COMMAND_SUFFIX = ":line"  # After an event's number, it selects every event of the same command.

_RANGE_PATTERN = re.compile(r"(#?\d{1,19})(?:[-–—]|\.\.)(#?\d{1,19})")


def resolve_event_numbers(stream: CorrectedStream, text: str) -> list[int]:
    """Resolve '12', '12-15', '12..15' or '12:line' to event numbers, in stream order."""
    if match := _RANGE_PATTERN.fullmatch(text.strip()):
        return _resolve_event_range(stream, *map(resolve_event_number, match.groups()))
    number = parse_event_number(text.lower().removesuffix(COMMAND_SUFFIX))
    if number is None:
        raise Refusal(
            f"{quote_input(text)} is not an event's number.",
            f"'log' lists them. Give one, a range like 12-15, or 12{COMMAND_SUFFIX} for every "
            "event of the line that recorded 12.",
        )
    stream.get_position(number)  # Refuses an entry that is not in the stream.
    is_whole_command = text.lower().endswith(COMMAND_SUFFIX)
    return list_command_events(stream, number) if is_whole_command else [number]


def _resolve_event_range(stream: CorrectedStream, first_number: int, last_number: int) -> list[int]:
    start, stop = stream.get_position(first_number), stream.get_position(last_number)
    if start > stop:
        raise Refusal(f"Event {first_number} comes after event {last_number}.", "Swap them.")
    numbers = list(stream.numbers[start - 1 : stop])
    # An inserted event has a high number, so a range that looks short can span much of the stream.
    if min(numbers) < first_number < last_number:
        raise Refusal(
            f"Event {first_number} was inserted earlier in the timeline, so that range would "
            f"include event {min(numbers)}.",
            "Name the inserted event separately.",
        )
    return numbers


def resolve_event_number(text: str) -> int:
    number = parse_event_number(text)
    if number is None:
        raise Refusal(f"{quote_input(text)} is not an event's number.", "'log' lists them.")
    return number


def resolve_reweigh(
    parsed: ParsedCorrection, catalog: Catalog, units: Units
) -> tuple[list[Item], Weight]:
    """Return the kinds to reweigh, which share a name and a unit weight, and their new weight."""
    words, weight_text = split_trailing_weight(parsed.words)
    if weight_text is None:
        if len(words) < 2 or parse_number(words[-1].lstrip("-−")) is None:
            raise Refusal("'reweigh' needs an item and a weight.", "Try: reweigh torch 500g")
        words, weight_text = words[:-1], words[-1]
    weight = int(parse_weight(weight_text, units))
    known_items = catalog.list_known_items()
    names = sorted({item.name for item in known_items})
    name = require_name(" ".join(words), names, "The campaign has no item named")
    namesakes = [item for item in known_items if item.name == name]
    kinds = namesakes
    if (text := parsed.previous_weight) is not None:
        previous = None if text in UNKNOWN_WEIGHT_WORDS else int(parse_weight(text, units))
        # Listings round weights, so the displayed value matches if no exact one does.
        displayed = format_item_weight(previous, units)
        kinds = [item for item in namesakes if item.weight == previous] or [
            item for item in namesakes if format_item_weight(item.weight, units) == displayed
        ]
        if not kinds:
            weights = _format_weights(namesakes, units)
            raise Refusal(f"--was {displayed} matches no {name}.", f"It is recorded at {weights}.")
    if len({item.weight for item in kinds}) > 1:
        cause = f"The campaign has seen {name} at {_format_weights(kinds, units)}."
        raise Refusal(cause, "Say which with --was WEIGHT.")
    return kinds, weight


def _format_weights(items: list[Item], units: Units) -> str:
    """List the distinct weights, exactly if two of them would otherwise look the same."""
    weights = list(dict.fromkeys(item.weight for item in items))
    texts = [format_item_weight(weight, units) for weight in weights]
    if len(set(texts)) < len(texts):
        texts = [
            "?" if weight is None else format_exact_weight(weight, units) for weight in weights
        ]
    return format_list(texts)
