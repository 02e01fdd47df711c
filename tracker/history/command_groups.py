"""The entries that one typed line recorded, and the events that now stand for that line."""

from collections import defaultdict
from itertools import count, takewhile

from tracker.domain.entries import EventAmended
from tracker.history.corrected_stream import CorrectedStream


def list_command_entries(stream: CorrectedStream, number: int) -> list[int]:
    """Return the numbers of the entries that were recorded by the same command as `number`."""
    metadata = stream.log.metadata
    command = metadata[number - 1].command
    later_numbers = takewhile(
        lambda later: later <= len(metadata) and metadata[later - 1].command == command,
        count(number),
    )
    earlier_numbers = range(command, number)
    return [
        *(earlier for earlier in earlier_numbers if metadata[earlier - 1].command == command),
        *later_numbers,
    ]


def list_command_events(stream: CorrectedStream, number: int) -> list[int]:
    """Return the events of the command that recorded event `number`, in stream order.

    The events that an `amend` added belong to the command of the first event that it amended.
    """
    numbers = list_command_entries(stream, number)
    while (targets := list_amended_numbers(stream, numbers)) and targets[0] < numbers[0]:
        numbers = list_command_entries(stream, targets[0])
    amendments: defaultdict[int, list[int]] = defaultdict(list)  # Their numbers, by target.
    for entry_number, entry in stream.layout.corrections.items():
        if isinstance(entry, EventAmended):
            amendments[entry.target_number].append(entry_number)
    visited_numbers = set(numbers)
    for member in numbers:  # The list grows during the loop.
        for amendment in amendments[member]:
            if amendment not in visited_numbers:
                entry_numbers = list_command_entries(stream, amendment)
                visited_numbers.update(entry_numbers)
                if list_amended_numbers(stream, entry_numbers)[0] in numbers:
                    numbers += entry_numbers
    positions = sorted(filter(None, map(stream.find_position, numbers)))
    return list(map(stream.get_number, positions))


def list_amended_numbers(stream: CorrectedStream, entry_numbers: list[int]) -> list[int]:
    """Return the targets of the amendments among `entry_numbers`."""
    entries = map(stream.layout.corrections.get, entry_numbers)
    return [entry.target_number for entry in entries if isinstance(entry, EventAmended)]
