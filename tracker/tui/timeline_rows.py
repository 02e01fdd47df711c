"""The timeline's rows, in which the events of one command collapse into one.

Rows have no index. They are found from a position, so that no cost grows with the log.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from tracker.domain.events import SessionStarted
from tracker.history.corrected_stream import CorrectedStream


class TimelineRows:
    """The rows of one stream. A row is the range of the positions that it represents."""

    def __init__(
        self,
        stream: CorrectedStream,
        unloaded_event_count: int,
        filtered_positions: Sequence[int] | None,
        expanded_commands: set[int],
    ) -> None:
        """`expanded_commands` has values of `EntryMetadata.command`, and is modified in place.

        With `filtered_positions`, each of those events has its own row.
        """
        self.stream, self.unloaded_event_count = stream, unloaded_event_count
        self.filtered_positions, self._expanded_commands = filtered_positions, expanded_commands
        self._command_ranges: dict[int, range] = {}  # By position. Only those of several events.

    def get_command_range(self, position: int) -> range:
        """Return the consecutive positions of the command that has the event at `position`."""
        if cached_range := self._command_ranges.get(position):
            return cached_range
        start, stop = position, position + 1
        if self.filtered_positions is None and (command := self._find_command(position)):
            while self._find_command(start - 1) == command:
                start -= 1
            while self._find_command(stop) == command:
                stop += 1
        positions = range(start, stop)
        if len(positions) > 1:
            self._command_ranges |= dict.fromkeys(positions, positions)
        return positions

    def _find_command(self, position: int) -> int | None:
        """Return the command of an event, or None if the event never shares a row."""
        stream = self.stream
        if not self.unloaded_event_count < position <= len(stream):
            return None
        metadata = stream.log.metadata[stream.get_number(position) - 1]
        is_imported = metadata.origin is not None and metadata.origin.imported is not None
        if is_imported or isinstance(stream.events[position - 1], SessionStarted):
            return None
        return metadata.command

    def get_row(self, position: int) -> range:
        positions = self.get_command_range(position)
        if len(positions) > 1 and self._find_command(position) in self._expanded_commands:
            return range(position, position + 1)
        return positions

    def set_expanded(self, position: int, *, is_expanded: bool) -> None:
        """Expand or collapse the command that has the event at `position`."""
        if command := self._find_command(position):
            if is_expanded:
                self._expanded_commands.add(command)
            else:
                self._expanded_commands.discard(command)

    def is_listed(self, position: int) -> bool:
        """Return whether the event at `position` passes the filter."""
        if (positions := self.filtered_positions) is None:
            return True
        index = bisect_left(positions, position)
        return position in positions[index : index + 1]

    def iter_rows(self, position: int, direction: int) -> Iterator[range]:
        """Yield the rows after that of `position` if `direction` is 1, or before it if it is -1."""
        if (positions := self.filtered_positions) is not None:
            if direction > 0:
                indexes = range(bisect_right(positions, position), len(positions))
            else:
                indexes = range(bisect_left(positions, position) - 1, -1, -1)
            yield from (self.get_row(positions[index]) for index in indexes)
            return
        row = self.get_row(position)
        while 1 <= (position := row.stop if direction > 0 else row.start - 1) <= len(self.stream):
            row = self.get_row(position)
            yield row
