"""The base of every pane. It renders only the visible rows, and never interprets markup."""

from collections.abc import Sequence
from itertools import groupby
from operator import itemgetter
from string import digits
from typing import ClassVar, Literal

from rich.cells import set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.content import Content
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tracker.domain.text import sanitize_text
from tracker.views.layout import measure_width

type Span = tuple[str, str]  # Text, and its space-separated component classes in app.tcss.
type Spans = Sequence[Span]
type Justification = Literal["left", "right"]

_FOREGROUND_CLASSES = ("dim", "faint", "strong", "good", "warn", "bad", "water", "accent")
_BACKGROUND_CLASSES = ("selected", "cursor")
_FULL_STYLE_CLASSES = ("alert", "past")


class LinePane(ScrollView, can_focus=False, inherit_bindings=False):
    ALLOW_SELECT = False
    COMPONENT_CLASSES: ClassVar[set[str]] = {
        *_FOREGROUND_CLASSES,
        *_BACKGROUND_CLASSES,
        *_FULL_STYLE_CLASSES,
    }

    def __init__(self, classes: str = "") -> None:
        super().__init__(classes=classes)
        self.lines: Sequence[Spans] = ()
        self._styles_by_classes: dict[str, Style] = {}

    @property
    def line_width(self) -> int:
        return self.size.width - self.scrollbar_size_vertical

    def update_lines(self) -> None:
        """Recompute the rows for the current content and size. Subclasses override it."""

    def on_resize(self) -> None:
        self.update_lines()

    def set_lines(self, lines: Sequence[Spans]) -> None:
        self.lines = lines
        self.set_row_count(len(lines))

    def set_row_count(self, row_count: int) -> None:
        self.virtual_size = Size(1, row_count)
        self.refresh()

    def set_title(self, title: str) -> None:
        if self.border_title != (content := Content(sanitize_text(title))).markup:
            self.border_title = content

    def scroll_to_row(self, row_index: int, margin: int = 0) -> None:
        """Scroll until the row is visible, with `margin` rows above and below it."""
        top = max(0, row_index - margin)
        region = Region(0, top, 1, row_index - top + margin + 1)
        self.scroll_to_region(region, animate=False, force=True, immediate=True, x_axis=False)

    def get_row_spans(self, row_index: int) -> Spans:
        return self.lines[row_index] if row_index < len(self.lines) else ()

    def get_row_class(self, row_index: int) -> str:
        """Return the component class that applies to the whole row, or ''."""
        return ""

    def render_line(self, y: int) -> Strip:
        row_index = y + self.scroll_offset.y
        row_class = self.get_row_class(row_index)
        segments = [
            Segment(
                sanitize_text("".join([text for text, _ in spans])),
                self._get_combined_style(f"{row_class} {classes}"),
            )
            for classes, spans in groupby(self.get_row_spans(row_index), itemgetter(1))
        ]
        padding_style = self._get_combined_style(row_class)
        return Strip(segments).adjust_cell_length(self.size.width, padding_style)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._styles_by_classes = {}

    def _get_combined_style(self, classes: str) -> Style:
        """Textual gives every class both colours, so take from each only what it declares."""
        style = self._styles_by_classes.get(classes)
        if style is None:
            style = self.rich_style
            for name in classes.split():
                class_style = self.get_component_rich_style(name)
                if name in _BACKGROUND_CLASSES:
                    class_style = Style(bgcolor=class_style.bgcolor)
                elif name in _FOREGROUND_CLASSES:
                    class_style = Style(color=class_style.color, bold=class_style.bold)
                style += class_style
            self._styles_by_classes[classes] = style
        return style


def fit_to_width(text: str, width: int, justification: Justification = "left") -> str:
    """Pad `text` to exactly `width` cells, or truncate it with an ellipsis."""
    padding = width - measure_width(text)
    if padding < 0:
        return set_cell_size(text, width - 1) + "…" if width > 0 else ""
    return " " * padding + text if justification == "right" else text + " " * padding


def align_decimal_points(numbers: Sequence[str]) -> list[str]:
    """Pad `numbers` to one width, with their units digits in one column."""
    integer_lengths = [
        len(number) - len(number.lstrip(digits)) or len(number) for number in numbers
    ]
    integer_width = max(integer_lengths, default=0)
    padded = [
        " " * (integer_width - length) + number
        for number, length in zip(numbers, integer_lengths, strict=True)
    ]
    width = max(map(len, padded), default=0)
    return [number.ljust(width) for number in padded]


def measure_spans(spans: Spans) -> int:
    return sum(measure_width(text) for text, _ in spans)
