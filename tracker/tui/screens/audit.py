"""The dialog that lists the audit's intervals, and returns the one that the user selects."""

from typing import ClassVar

from msgspec import Struct
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from tracker.projections.audit import AuditInterval, build_audit
from tracker.projections.positions import StreamRange
from tracker.tui.screens.dialog import Dialog
from tracker.tui.view_state import ViewState
from tracker.tui.widgets.document_pane import DocumentPane
from tracker.tui.widgets.line_pane import LinePane, Span, Spans, fit_to_width
from tracker.views.audit import AuditView
from tracker.views.document import Document, Paragraph
from tracker.views.formatting import get_band_tone
from tracker.views.layout import measure_width

_MAX_NAME_WIDTH = 16
_STATUS_WIDTH = 13
_SPACING_WIDTH = 7  # The cursor, and the gaps between the columns.


class _IntervalRow(Struct, frozen=True):
    interval: AuditInterval
    is_water_interval: bool


class IntervalList(LinePane):
    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        audit = build_audit(StreamRange.cover_stream(view_state.model))
        self._audit_view, self._stream = AuditView(audit), view_state.stream
        self.rows = [_IntervalRow(interval, False) for interval in audit.join_overloads()]
        self.rows += [_IntervalRow(interval, True) for interval in audit.water_intervals]
        self.rows.sort(key=lambda row: row.interval.start.position)
        self.selected_index = self._find_initial_index(view_state)
        name_widths = map(measure_width, self._stream.index.character_names.values())
        self._name_width = min(_MAX_NAME_WIDTH, max(name_widths, default=0))

    def _find_initial_index(self, view_state: ViewState) -> int:
        """Return the last interval started by the cursor, preferring the selected character's."""
        started = {
            index: row.interval.character_id
            for index, row in enumerate(self.rows)
            if row.interval.start.position <= view_state.position
        }
        preferred = [index for index in started if view_state.is_selected(started[index])]
        return max(preferred or started, default=0)

    def describe_selected_interval(self) -> Document:
        row = self.rows[self.selected_index]
        if row.is_water_interval:
            return self._audit_view.describe_water_interval(row.interval)
        return self._audit_view.describe_overload(row.interval)

    def update_lines(self) -> None:
        self.set_row_count(len(self.rows))
        self.scroll_to_row(self.selected_index, margin=1)

    def get_row_class(self, row_index: int) -> str:
        return "cursor" if row_index == self.selected_index and self.rows else ""

    def get_row_spans(self, row_index: int) -> Spans:
        if row_index >= len(self.rows):
            return ()
        interval = self.rows[row_index].interval
        name = self._stream.index.character_names[interval.character_id]
        status, tone = _format_status(self.rows[row_index])
        period = self._format_period(interval)
        fixed_width = self._name_width + _STATUS_WIDTH + len(period) + _SPACING_WIDTH
        cause = self._audit_view.describe_cause(interval.start)
        return [
            ("▶" if row_index == self.selected_index else " ", "accent"),
            (f"{fit_to_width(name, self._name_width)}  ", "strong"),
            (f"{fit_to_width(status, _STATUS_WIDTH)}  ", tone),
            (f"{period}  ", "dim"),
            (fit_to_width(cause, self.line_width - fixed_width), ""),
        ]

    def _format_period(self, interval: AuditInterval) -> str:
        stream, start_position = self._stream, interval.start.position
        digit_count = len(str(len(stream.entries)))
        session = str(stream.index.get_session(start_position).number)
        start = str(stream.get_number(start_position)).rjust(digit_count)
        end = str(stream.get_number(interval.end.position) if interval.end else "now")
        session, end = session.ljust(max(2, digit_count - 2)), end.ljust(max(3, digit_count))
        return f"session {session} {start} → {end}"


def _format_status(row: _IntervalRow) -> Span:
    """Return the worst water status, or the first band with '▲' if a heavier one followed."""
    if row.is_water_interval:
        return f"≈ {row.interval.worst_water_status}", "bad"
    status = row.interval.samples[0].status
    suffix = " ▲" if row.interval.worst_band != status.band else ""
    return fit_to_width(status.band, _STATUS_WIDTH - 2).rstrip() + suffix, get_band_tone(status)


class AuditDialog(Dialog[AuditInterval]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("down,j", "move_selection(1)", priority=True),
        Binding("up,k", "move_selection(-1)", priority=True),
        Binding("pagedown", "move_selection(10)", priority=True),
        Binding("pageup", "move_selection(-10)", priority=True),
        Binding("end", "move_selection(1000000000)", priority=True),
        Binding("home", "move_selection(-1000000000)", priority=True),
        Binding("enter", "confirm_selection"),
        Binding("a", "dismiss"),
    ]

    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        self._interval_list = IntervalList(view_state)
        self._detail_pane = DocumentPane(classes="pane")
        self._detail_pane.can_focus = False

    def compose(self) -> ComposeResult:
        with self.create_frame("Audit", "↑↓ select · Enter jumps to its start · Esc closes"):
            yield self._interval_list
            yield self._detail_pane

    def on_mount(self) -> None:
        if self._interval_list.rows:
            self.action_move_selection(0)
        else:
            self.add_class("-empty")
            message = "Nobody has been overloaded, treading water or sinking."
            self._detail_pane.show_document([Paragraph(message)])

    def action_move_selection(self, offset: int) -> None:
        intervals = self._interval_list
        if intervals.rows:
            last_index = len(intervals.rows) - 1
            intervals.selected_index = min(max(0, intervals.selected_index + offset), last_index)
            intervals.update_lines()
            self._detail_pane.show_document(intervals.describe_selected_interval())

    def action_confirm_selection(self) -> None:
        intervals = self._interval_list
        self.dismiss(intervals.rows[intervals.selected_index].interval if intervals.rows else None)

    def on_click(self, event: events.Click) -> None:
        intervals = self._interval_list
        if event.widget is intervals:
            row_index = event.screen_y - intervals.region.y + intervals.scroll_offset.y
            if row_index == intervals.selected_index:
                self.action_confirm_selection()
            elif row_index < len(intervals.rows):
                self.action_move_selection(row_index - intervals.selected_index)
