"""The chart of the selected character's load over the whole stream."""

from math import ceil

from textual import events

from tracker.domain.weights import Weight, format_weight_number
from tracker.projections.read_model import ReadModel
from tracker.rules import LoadStatus
from tracker.tui.view_state import ViewState
from tracker.tui.widgets.line_pane import LinePane, Span, Spans, fit_to_width
from tracker.tui.widgets.timeline import PositionSelected
from tracker.views.formatting import get_band_tone

_BLOCKS_BY_EIGHTHS = " ▁▂▃▄▅▆▇█"
_LABEL_WIDTH = 5


class _ChartColumns:
    """The peak load in each column, and the session axis. Neither depends on the cursor."""

    def __init__(self, model: ReadModel, character_id: int, column_count: int) -> None:
        self._event_count, self._column_count = len(model.stream), column_count
        loads = model.cached_loads
        self.peaks = [
            loads.find_peak(character_id, first, last) if first <= loads.position else None
            for first, last in map(self.get_position_range, range(column_count))
        ]
        axis = ""  # Each session's number at its first column, if it fits after the previous one.
        for session in model.stream.index.sessions[1:]:
            column, label = self.get_column_index(session.start), str(session.number)
            if len(axis) + (len(label) if axis else 0) <= column <= column_count - len(label):
                axis = axis.ljust(column) + label
        self.axis = axis.ljust(column_count)

    def get_column_index(self, position: int) -> int:
        return (position * self._column_count - 1) // self._event_count

    def get_position_range(self, column_index: int) -> tuple[int, int]:
        """Return the first and the last position in a column."""
        events_per_column = self._event_count / self._column_count
        first = int(column_index * events_per_column) + 1
        return first, ceil((column_index + 1) * events_per_column)


class LoadChart(LinePane):
    view_state: ViewState

    def __init__(self) -> None:
        super().__init__("pane")
        self._column_cache: tuple[object, _ChartColumns] | None = None  # A key and its value.

    def _get_columns(self, character_id: int) -> _ChartColumns:
        model, column_count = self.view_state.model, max(1, self.line_width - _LABEL_WIDTH)
        key = (model, model.cached_loads.position, character_id, column_count)
        if self._column_cache is None or self._column_cache[0] != key:
            self._column_cache = key, _ChartColumns(model, character_id, column_count)
        return self._column_cache[1]

    def on_click(self, event: events.Click) -> None:
        if event.x >= _LABEL_WIDTH and (character := self.view_state.character):
            _, position = self._get_columns(character.id).get_position_range(event.x - _LABEL_WIDTH)
            self.post_message(PositionSelected(position))

    def update_lines(self) -> None:
        view_state, character = self.view_state, self.view_state.character
        row_count = self.size.height - 1
        if character is None or row_count < 1:
            self.set_title("Load")
            self.set_lines([])
            return
        self.set_title(f"{fit_to_width(character.name, self.line_width - 13).rstrip()}'s load")
        columns = self._get_columns(character.id)
        status = view_state.encumbrances[character.id].standing
        overload_edge = status.limits.edges[max(0, status.rules.first_overloaded_index - 1)]
        max_load = max(1, overload_edge, *(peak.load for peak in columns.peaks if peak))
        axis_max = max_load * 21 // 20
        cursor_index = columns.get_column_index(view_state.position)
        lines: list[Spans] = []
        for row_index in reversed(range(row_count)):
            low, high = axis_max * row_index // row_count, axis_max * (row_index + 1) // row_count
            cells = [_build_cell(peak, low, high) for peak in columns.peaks]
            if cells[cursor_index][0] in " ╌":
                cells[cursor_index] = ("│", "accent")
            lines.append([(self._format_edge_label(status, low, high), "dim"), *cells])
        before, after = columns.axis[:cursor_index], columns.axis[cursor_index + 1 :]
        lines.append([("sess ", "faint"), (before, "dim"), ("▲", "accent"), (after, "dim")])
        self.set_lines(lines)

    def _format_edge_label(self, status: LoadStatus, low: Weight, high: Weight) -> str:
        """Return the y-axis label of a row: the first band edge in it, if any."""
        edge = next((edge for edge in status.limits.edges if low < edge <= high), None)
        label = "" if edge is None else format_weight_number(edge, self.view_state.state.units)
        if len(label) >= _LABEL_WIDTH:
            label = label.partition(".")[0]
        return fit_to_width(label, _LABEL_WIDTH - 1, "right") + " "


def _build_cell(peak: LoadStatus | None, low: Weight, high: Weight) -> Span:
    """Return the part of a column between the loads `low` and `high`."""
    if peak is None:
        return " ", ""
    eighths = min(8, ceil(8 * (peak.load - low) / max(1, high - low)))
    if eighths > 0:
        return _BLOCKS_BY_EIGHTHS[eighths], get_band_tone(peak)
    return ("╌", "faint") if any(low < edge <= high for edge in peak.limits.edges) else (" ", "")
