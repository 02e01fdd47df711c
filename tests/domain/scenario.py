"""Given events, when a typed command, then events or a refusal. Nothing here parses text."""

from datetime import date

from msgspec import Struct
from msgspec.structs import asdict

from tracker.domain import events
from tracker.domain.catalog import Catalog, EquipmentEntry
from tracker.domain.decide import decide_events
from tracker.domain.decide.context import DecisionContext
from tracker.domain.evolve import evolve_state
from tracker.domain.executor import CommandExecutor
from tracker.domain.inventory import Inventory
from tracker.domain.items import Item, ItemSelector
from tracker.domain.ruleset import Ruleset, StatSpec
from tracker.domain.state import State
from tracker.domain.weights import KG, LB

TODAY = date(2026, 11, 5)
NEXT_NUMBER = 100  # The number of the first decided event, whatever the given events are.
BRAKKA, WREN, BISCUIT = 2, 3, 4

STAT_SPECS = frozendict(str=StatSpec(10, -25, 200), running=StatSpec(6, 0, 1000, halves=True))
RULESET = Ruleset("test", "Test rules", "hero", "inches", "kg", STAT_SPECS, source="")

ROPE, SACK, CLOAK = Item("rope", 5, 2 * KG), Item("sack", 6, KG), Item("cloak", 7, KG)
IDOL = Item("idol", 8, 22 * KG)
LISTED_TORCH = Item("torch", 0, LB)  # The only entry of the equipment list.

# Every scenario starts with these.
INITIAL_EVENTS = (
    events.CharacterAdded(BRAKKA, "Brakka", frozendict(str=13)),
    events.CharacterAdded(WREN, "Wren", frozendict(str=8, body=50 * KG)),
    events.CharacterAdded(BISCUIT, "Biscuit", frozendict(str=18), is_animal=True),
    events.ItemsAcquired(WREN, ROPE, 3),
    events.ItemsAcquired(WREN, SACK),
    events.ItemsAcquired(WREN, CLOAK, is_worn=True),
    events.ItemsFound(IDOL),
)


def select_item(item, count=1, **criteria):
    return ItemSelector(item.name, item.kind_id, count, **criteria)


class Scenario:
    def __init__(self, *given_events, **context_fields):
        """Apply `INITIAL_EVENTS` and `given_events`. `context_fields` go to `DecisionContext`."""
        self.state = State.create_initial(events.CampaignCreated("Test", "kg", RULESET))
        catalog = Catalog({"torch": EquipmentEntry(LISTED_TORCH, ("torch",))})
        for number, event in enumerate((*INITIAL_EVENTS, *given_events), 2):
            evolve_state(self.state, event, number)
            catalog.apply_event(event)
        self.context = DecisionContext(catalog, TODAY, NEXT_NUMBER, **context_fields)

    def decide_events(self, command):
        """Return the events for `command`. Even if it raises, assert that nothing was modified."""
        before = self.dump_state()
        try:
            return decide_events(self.state, command, self.context)
        finally:
            assert self.dump_state() == before

    def execute_commands(self, *commands):
        """Decide and apply `commands` in order, and return their events."""
        executor = CommandExecutor(self.state, self.context)
        for command in commands:
            executor.execute_command(command)
        return executor.events

    def dump_state(self):
        """Return a deep copy of the state and the context that compares by value."""
        return _dump_value([self.state, self.context])


def _dump_value(value):
    match value:
        case Inventory():  # Its weight totals are a cache.
            return value.label, value.fill_order, _dump_value(value.stacks_by_name)
        case Catalog():
            return value.list_known_items()
        case Struct():
            return _dump_value(asdict(value))
        case dict() | frozendict():
            return [(key, _dump_value(member)) for key, member in value.items()]
        case list() | tuple():
            return [_dump_value(member) for member in value]
        case _:
            return value
