"""A campaign without a file, for tests that are written in the command language."""

from datetime import date

import pytest

from tests.support.logs import create_model
from tracker.app.command_handler import CommandHandler
from tracker.domain.errors import Refusal
from tracker.domain.events import CampaignCreated
from tracker.formats.rules_file import find_ruleset
from tracker.language.parsed import Script
from tracker.language.parser import parse_line, parse_words
from tracker.language.resolver.positions import resolve_position
from tracker.rules import assess
from tracker.views.command_result import CommandResult
from tracker.views.replay import ReplayView

TODAY = date(2026, 11, 5)

_PARTY_LINES = """
add-character Brakka str=13
add-character Wren str=8 body=50kg
add-character Aldo body=70kg
add-character Biscuit str=18 --animal
"""


class InMemoryCampaign:
    def __init__(self, lines="", rules="hero", units=None):
        """Record each non-blank line of `lines` as a batch of its own."""
        ruleset = find_ruleset(rules)
        creation_event = CampaignCreated("Test", units or ruleset.units, ruleset)
        self.model = create_model([creation_event])
        for line in filter(None, map(str.strip, lines.splitlines())):
            self.record_command(line)

    @classmethod
    def create_from_model(cls, model):
        """Return a campaign that continues from `model` without modifying it."""
        campaign = cls()
        campaign.model = model
        return campaign

    def record_command(self, line):
        """Record `line`, which is a string or a list of words, and return the `CommandResult`."""
        parsed = parse_line(line) if isinstance(line, str) else parse_words(line)
        return self._record_request(parsed.request)

    def run_script(self, script):
        """Record `script` as one batch."""
        return self._record_request(Script("script", script))

    def expect_refusal(self, line):
        """Assert that `line` raises `Refusal`, and return the message."""
        with pytest.raises(Refusal) as refusal:
            self.record_command(line)
        return str(refusal.value)

    def _record_request(self, request):
        changes = CommandHandler(request).prepare_changes(self.model, TODAY)
        self.model = changes.after
        return CommandResult(changes, is_recorded=True)

    def get_replay(self, at="now", as_recorded=False):
        return ReplayView(resolve_position(self.model, str(at), TODAY, as_recorded)).build_data()

    def get_character(self, name, at="now"):
        characters = self.get_replay(at).characters
        return next(character for character in characters if character.name == name)

    def list_items(self, name, at="now"):
        return format_item_paths(self.get_character(name, at).items)

    def get_weight_kg(self, name, at="now"):
        return self.get_character(name, at).weight_kg

    def list_place_items(self, name="start", at="now"):
        places = self.get_replay(at).places
        return next((format_item_paths(place.items) for place in places if place.name == name), [])

    def assess_character(self, name):
        state = self.model.current_state
        [character] = (other for other in state.characters.values() if other.name == name)
        return assess(character, state.ruleset)


def create_party_campaign(lines="", **options):
    """Add three people and an animal (events 2 to 5), then record `lines`, split also at `;`."""
    return InMemoryCampaign(_PARTY_LINES + lines.replace(";", "\n"), **options)


def format_item_paths(items, prefix=""):
    """Flatten `items` to sorted strings, such as 'backpack (worn)' and 'backpack/torch x3'."""
    lines = []
    for item in items:
        path = prefix + (item.label or item.name)
        lines.append(path + (f" x{item.count}" if item.count > 1 else "") + " (worn)" * item.worn)
        lines += format_item_paths(item.contents, f"{path}/")
    return sorted(lines)
