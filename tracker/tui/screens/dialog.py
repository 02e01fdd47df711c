"""The base of the modal dialogs, and the dialog that displays a document."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen

from tracker.domain.text import sanitize_text
from tracker.tui.widgets.document_pane import DocumentPane
from tracker.tui.widgets.offer_pane import OfferPane
from tracker.views.document import Document


class Dialog[T](ModalScreen[T]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,q", "dismiss", "close")]

    def __init__(self) -> None:
        super().__init__()
        self.offer_pane = OfferPane(is_in_dialog=True)  # The dialog may cover the main screen's.

    def on_mount(self) -> None:
        self.mount(self.offer_pane)

    def create_frame(self, title: str, key_hints: str) -> Vertical:
        frame = Vertical(id="dialog")
        frame.border_title = Content(sanitize_text(title))
        frame.border_subtitle = Content(key_hints)
        return frame


class DocumentDialog(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter,question_mark,f1", "dismiss")]

    def __init__(self, title: str, document: Document) -> None:
        super().__init__()
        self._frame_title, self.document_pane = title, DocumentPane(document)

    def compose(self) -> ComposeResult:
        with self.create_frame(self._frame_title, "↑↓ scroll · Esc closes"):
            yield self.document_pane

    def on_mount(self) -> None:
        self.screen_layout_refresh_signal.subscribe(self, lambda _: self._limit_height())

    def on_resize(self) -> None:
        self._limit_height()

    def _limit_height(self) -> None:
        offer_height = len(self.offer_pane.lines) if self.offer_pane.display else 0
        self.document_pane.styles.max_height = max(1, self.size.height - 2 - offer_height)
