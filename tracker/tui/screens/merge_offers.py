"""The layer of the main screen that displays, accepts and dismisses the offers to merge a copy."""

from textual.app import ComposeResult

from tracker.app.merge_offers import MergeOffer
from tracker.domain.errors import Refusal
from tracker.tui.client import CampaignClient
from tracker.tui.offer_text import build_merge_line, describe_saved_log, summarize_offer
from tracker.tui.preferences import PreferenceStore
from tracker.tui.screens.command_input import CommandInputScreen
from tracker.tui.screens.dialog import Dialog, DocumentDialog
from tracker.tui.widgets.offer_pane import OfferPane
from tracker.views.document import Paragraph


class MergeOfferScreen(CommandInputScreen):
    def __init__(self, client: CampaignClient, preferences: PreferenceStore) -> None:
        super().__init__(client, preferences)
        self._offer_pane = OfferPane()

    def compose(self) -> ComposeResult:
        yield self._offer_pane
        yield from super().compose()

    def show_offers(self) -> None:
        """Display the client's offers here and above each open dialog."""
        dialogs = (screen for screen in self.app.screen_stack if isinstance(screen, Dialog))
        for pane in (self._offer_pane, *(dialog.offer_pane for dialog in dialogs)):
            pane.show_offers(self._client.offers, self._client.path)

    def on_screen_suspend(self) -> None:
        self.show_offers()  # A dialog has opened.

    def handle_empty_line(self) -> None:
        offers = self._client.offers
        merge_line = build_merge_line(offers[0]) if offers else None
        if merge_line and all(line.text != merge_line for line in self._client.submissions):
            self.show_message("Merging…", "dim")
            self.execute_line(merge_line, is_typed=True)

    def action_accept_offer(self) -> None:
        self.handle_empty_line()

    def action_list_offered_events(self) -> None:
        offer = self._get_offer()
        document = [Paragraph(summarize_offer(offer, self._client.path))]
        document += (Paragraph(line, lead="  ") for line in offer.event_lines)
        self.app.push_screen(DocumentDialog("Missing events", [*document]))

    def action_dismiss_offer(self) -> None:
        offer = self._get_offer()
        if offer.path is None:
            raise Refusal("The notice stays until the previous log is saved.")
        self._client.dismiss_offer(offer)
        self.show_offers()
        self.show_message(describe_saved_log(offer) if offer.is_replaced_log else "")

    def _get_offer(self) -> MergeOffer:
        if not self._client.offers:
            raise Refusal("There is no copy to merge.", "Type 'merge FILE' to name one.")
        return self._client.offers[0]
