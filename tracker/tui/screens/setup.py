"""The dialog that creates a campaign from a name and a ruleset."""

from pathlib import Path
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import Input, Label, OptionList, Static
from textual.widgets.option_list import Option

from tracker.app.campaign import Campaign
from tracker.app.file_names import derive_campaign_path
from tracker.domain.errors import Refusal
from tracker.domain.text import sanitize_text
from tracker.rules import DEFAULT_RULES, list_ruleset_names, load_ruleset
from tracker.tui.screens.dialog import Dialog


class SetupDialog(Dialog[Campaign]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "confirm_field", priority=True)]

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self._path = path
        self._ruleset_names = sorted(list_ruleset_names(), key=lambda name: name != DEFAULT_RULES)
        labels = (f"{name:<15}{load_ruleset(name).title}" for name in self._ruleset_names)
        self._ruleset_list = OptionList(*(Option(Content(text)) for text in labels), compact=True)
        self._name_input = Input(placeholder="The Sunken Road", compact=True, select_on_focus=False)
        self._error_label = Static(id="error", markup=False)

    def compose(self) -> ComposeResult:
        with self.create_frame("New campaign", "Enter continues · Esc quits"):
            yield Static("There is no campaign here yet. For an example, run: tracker demo")
            yield Label("Name", classes="field-label")
            yield self._name_input
            yield Label("Ruleset", classes="field-label")
            yield self._ruleset_list
            yield self._error_label

    def action_confirm_field(self) -> None:
        if self.focused is self._ruleset_list:
            self._create_campaign()
        else:
            self.set_focus(self._ruleset_list)

    def on_option_list_option_selected(self) -> None:
        self._create_campaign()

    def _create_campaign(self) -> None:
        name = self._name_input.value
        rules = self._ruleset_names[self._ruleset_list.highlighted or 0]
        try:
            self.dismiss(Campaign.create(self._path or derive_campaign_path(name), name, rules))
        except Refusal as refusal:
            self._error_label.update(sanitize_text(str(refusal)))
            self.set_focus(self._name_input)
