"""The notice at the top of the screen while there is a copy to merge."""

from collections.abc import Sequence
from pathlib import Path

from tracker.app.merge_offers import MergeOffer
from tracker.tui.offer_text import build_merge_line, describe_saved_log, summarize_offer
from tracker.tui.widgets.line_pane import LinePane, Spans, fit_to_width
from tracker.views.document import Paragraph, Tone
from tracker.views.layout import lay_out_document

_MAX_EVENT_ROW_COUNT = 3


class OfferPane(LinePane):
    """Displays the first offer, and is hidden if there is none."""

    _offers: Sequence[MergeOffer] = ()
    _campaign_path = Path()

    def __init__(self, *, is_in_dialog: bool = False) -> None:
        super().__init__()
        self._is_in_dialog, self.display = is_in_dialog, False

    def show_offers(self, offers: Sequence[MergeOffer], campaign_path: Path) -> None:
        self._offers, self._campaign_path = offers, campaign_path
        self.display = bool(offers)
        self.update_lines()

    def update_lines(self) -> None:
        if not (self._offers and self.size.width):
            return
        offer = self._offers[0]
        lines = self._wrap_text(summarize_offer(offer, self._campaign_path), "bad")
        event_lines = list(offer.event_lines[:_MAX_EVENT_ROW_COUNT])
        if len(offer.event_lines) > _MAX_EVENT_ROW_COUNT:
            omitted_count = len(offer.event_lines) - _MAX_EVENT_ROW_COUNT + 1
            event_lines[-1] = f"… and {omitted_count:,} more, which M lists"
        lines += [[(fit_to_width(f"  {line}", self.size.width), "")] for line in event_lines]
        if offer.path is None:
            text = f"{describe_saved_log(offer)} Retrying; free some space before you quit."
            lines += self._wrap_text(text, "bad")
        else:
            lines += self._wrap_text(self._describe_keys(offer), "warn")
        self.styles.height = len(lines)
        self.set_lines(lines)

    def _describe_keys(self, offer: MergeOffer) -> str:
        merge_line = build_merge_line(offer)
        text = f"Enter on an empty line runs: {merge_line}"
        text = text if merge_line else describe_saved_log(offer)
        text = f"Esc, then {text}" if self._is_in_dialog and merge_line else text
        suffix = f" · {len(self._offers) - 1} more after this" if len(self._offers) > 1 else ""
        return f"{text} · X dismisses{suffix}"

    def _wrap_text(self, text: str, tone: Tone) -> list[Spans]:
        return list(lay_out_document([Paragraph(text, tone)], self.size.width))
