"""The position of the message pane, which on a short screen leaves the items their rows."""

from textual.widgets import Input

from tracker.tui.widgets.document_pane import MessagePane
from tracker.views.layout import lay_out_document

_MAX_INSET_LINE_COUNT = 5


class InsetMessagePane(MessagePane):
    """On a short screen it is only as wide as the timeline, unless a long preview needs more."""

    def update_lines(self) -> None:
        if self.size.width:
            panes, is_inset = self.query_ancestor("#panes"), self.screen.has_class("-short")
            if is_inset:
                # Outside the bar the document may be truncated, but its summary never is.
                is_editing = isinstance(self.screen.focused, Input)
                document = self.document if is_editing else [*self._summary]
                width = panes.query_one("#timeline-column").size.width - self.gutter.width
                line_count = len(list(lay_out_document(document, max(1, width))))
                is_inset = line_count <= _MAX_INSET_LINE_COUNT
            panes.set_class(is_inset, "-inset-message")
        super().update_lines()
