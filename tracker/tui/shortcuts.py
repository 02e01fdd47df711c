"""Building the command lines that shortcut keys put in the command bar."""

from datetime import date

from tracker.domain.decide.context import DecisionContext
from tracker.domain.errors import Refusal
from tracker.domain.events import CampaignCreated, VoidedEventPlaceholder
from tracker.domain.state import Character
from tracker.language.printer import format_event_as_commands
from tracker.language.tokenizer import build_command_words, join_words
from tracker.tui.view_state import ViewState
from tracker.tui.widgets.item_list import SelectableItem


def get_subject(view_state: ViewState) -> Character:
    """Return the selected character in the current state, where commands are recorded."""
    selected, characters = view_state.character, view_state.model.current_state.characters
    character = characters.get(selected.id) if selected else None
    if character is None:
        raise Refusal("No current member of the party is selected.")
    return character


def build_character_line(view_state: ViewState, command_name: str, *words: str) -> str:
    return join_words([command_name, get_subject(view_state).name, *words])


def build_water_line(view_state: ViewState) -> str:
    command_name = "leave-water" if get_subject(view_state).is_in_water else "enter-water"
    return build_character_line(view_state, command_name)


def build_strip_line(view_state: ViewState) -> str:
    command_name = "dress" if get_subject(view_state).stripped_counts else "strip"
    return build_character_line(view_state, command_name)


def build_hand_out_line(view_state: ViewState, item: SelectableItem, index: int) -> str:
    """Return the `pick-up` of all of `item`, which lies at a place, by the character at `index`."""
    if view_state.is_in_past:
        raise Refusal("Loot cannot be handed out in the past.", "End returns to now.")
    characters = list(view_state.state.characters.values())
    if index >= len(characters):
        raise Refusal(f"There is no character {index + 1}.")
    character = characters[index]
    if item.place not in character.reachable_places:
        raise Refusal(f"{character.name} cannot reach it from {character.place}.")
    # A swimmer reaches two places. Otherwise the event stores none, so its `arrive` can be amended.
    options = ["-n", "all", *(["--from", item.place] if character.is_in_water else [])]
    return join_words(build_command_words("pick-up", [character.name, item.path], options))


def build_void_line(view_state: ViewState, positions: range) -> str:
    """Return `void` for the events at `positions` that are not void yet, or else for the last."""
    stream = view_state.stream
    numbers = [
        stream.get_number(position)
        for position in positions
        if not isinstance(stream.events[position - 1], VoidedEventPlaceholder)
    ]
    if len(numbers) == len(positions) > 1 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"void {numbers[0]}-{numbers[-1]}"
    return join_words(["void", *map(str, numbers or [view_state.event_number])])


def build_amend_line(view_state: ViewState) -> str:
    """Return `amend` for the event at the cursor, with its command if that is a single line."""
    model, stream, position = view_state.model, view_state.stream, view_state.position
    event = stream.events[position - 1]
    if isinstance(event, CampaignCreated):
        raise Refusal("Event 1 created the campaign and cannot be amended.")
    context = DecisionContext(model.catalog, date.today(), len(stream.entries) + 1)
    commands = format_event_as_commands(model.replayer.get_state(position - 1), event, context)
    words = commands[0] if len(commands) == 1 and "\n" not in commands[0][-1] else []
    return f"amend {view_state.event_number} {join_words(words)}"
