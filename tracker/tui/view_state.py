"""What the panes display: a read model, the cursor's position and the selected character."""

from functools import cached_property

from tracker.domain.state import Character, State
from tracker.projections.read_model import ReadModel
from tracker.rules import Encumbrance, assess
from tracker.views.event_text import EventFormatter


class ViewState:
    """Immutable. Moving the cursor creates a new instance, which all panes then share."""

    def __init__(self, model: ReadModel, position: int | None = None, selected_id: int = 0) -> None:
        """`position` is clamped to the stream. None is the last event."""
        self.model, self.stream, self.selected_id = model, model.stream, selected_id
        event_count = len(model.stream)
        self.position = event_count if position is None else min(max(1, position), event_count)

    def copy_at_position(self, position: int, selected_id: int | None = None) -> ViewState:
        copy = ViewState(self.model, position, selected_id or self.selected_id)
        copy.current_encumbrances = self.current_encumbrances
        return copy

    def copy_for_model(self, model: ReadModel) -> ViewState:
        """Keep the cursor on the same event in `model`, or at the end if it is at the end."""
        if not self.is_in_past:
            return ViewState(model, None, self.selected_id)
        position = model.stream.find_position(self.event_number) or self.position
        return ViewState(model, position, self.selected_id)

    @property
    def is_in_past(self) -> bool:
        return self.position < len(self.stream)

    @property
    def event_number(self) -> int:
        return self.stream.get_number(self.position)

    @property
    def formatter(self) -> EventFormatter:
        return EventFormatter.create_for(self.stream)

    @cached_property
    def state(self) -> State:
        """The state at the cursor."""
        if self.is_in_past:
            return self.model.replayer.get_state(self.position)
        return self.model.current_state

    @cached_property
    def current_encumbrances(self) -> dict[int, Encumbrance]:
        """Each character's encumbrance after the last event, by id."""
        return _assess_characters(self.model.current_state)

    @cached_property
    def encumbrances(self) -> dict[int, Encumbrance]:
        """Each character's encumbrance at the cursor, by id."""
        return _assess_characters(self.state) if self.is_in_past else self.current_encumbrances

    @property
    def character(self) -> Character | None:
        """The selected character or, if `state` does not have them, its first character."""
        characters = self.state.characters
        return characters.get(self.selected_id) or next(iter(characters.values()), None)

    def is_selected(self, character_id: int) -> bool:
        return self.character is not None and self.character.id == character_id


def _assess_characters(state: State) -> dict[int, Encumbrance]:
    return {
        character_id: assess(character, state.ruleset, state.units)
        for character_id, character in state.characters.items()
    }
