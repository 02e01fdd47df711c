"""The command line input, with history and completion."""

import re
from collections.abc import Callable, Sequence
from typing import ClassVar

from msgspec import Struct
from rich.highlighter import Highlighter
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Input
from textual.widgets.input import Selection

from tracker.domain.text import sanitize_text
from tracker.tui.candidates import Completions
from tracker.tui.preferences import PreferenceStore

UNFOCUSED_PLACEHOLDER = "Press : to type a command"
# In a suggested line, these stand for a value that the user must supply.
_METAVAR_PATTERN = re.compile(r"\b(?:ITEM|NAME|PLACE|STAT|WEIGHT|WHO)\b")


class _NewlineHighlighter(Highlighter):
    """Displays a pasted script on one row."""

    def highlight(self, text: Text) -> None:
        text.plain = "⏎".join(map(sanitize_text, text.plain.split("\n")))


class _CompletionCycle(Struct, frozen=True):
    original_text: str  # The text before the cursor when Tab was first pressed.
    completions: Completions
    index: int  # Of the candidate that is in the bar.

    @property
    def completed_text(self) -> str:
        return self.completions.apply_candidate(self.original_text, self.index)


class CommandBar(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("tab", "cycle_completion(1)", "complete", key_display="Tab"),
        Binding("shift+tab", "cycle_completion(-1)", show=False),
        Binding("up", "move_in_history(-1)", "history", key_display="↑↓"),
        Binding("down", "move_in_history(1)", show=False),
        Binding("ctrl+y", "accept_suggestion", show=False),
        Binding("pagedown", "screen.show_full_message", show=False),
        Binding("ctrl+c", "screen.go_back", show=False),
    ]

    def __init__(
        self,
        complete_text: Callable[[str], Completions],
        submit_text: Callable[[str], None],
        preferences: PreferenceStore,
    ) -> None:
        super().__init__(
            placeholder=UNFOCUSED_PLACEHOLDER,
            highlighter=_NewlineHighlighter(),
            compact=True,
            select_on_focus=False,
        )
        self.cursor_blink = False
        self._complete_text, self._submit_text = complete_text, submit_text
        self._preferences = preferences
        self._history = list(preferences.initial.history)
        self._history_index = len(self._history)
        self._alternatives: list[str] = []  # A refused text, then the lines suggested for it.
        self._draft = ""  # The text that was being edited before a history entry replaced it.
        self._cycle: _CompletionCycle | None = None

    @property
    def _text_before_cursor(self) -> str:
        return self.value[: self.cursor_position]

    def _position_to_cell(self, position: int) -> int:
        # `Input` measures a newline as 0 cells, and its symbol takes 1.
        return super()._position_to_cell(position) + self.value.count("\n", 0, position)

    def set_suggestions(self, text: str, suggestions: Sequence[str]) -> None:
        """Set the lines that can replace `text`, unless it is itself one of the current ones."""
        if text not in self._alternatives[1:] or suggestions:
            self._alternatives = [text, *suggestions]

    def action_accept_suggestion(self) -> None:
        """Replace the text with the next suggestion, or after the last with the refused text."""
        if self.value not in self._alternatives:
            return
        index = (self._alternatives.index(self.value) + 1) % len(self._alternatives)
        self.set_text(self._alternatives[index])
        metavar = _METAVAR_PATTERN.search(self.value)
        if metavar and metavar[0] not in self._alternatives[0]:
            self.selection = Selection(*metavar.span())  # Typing replaces it.

    def set_text(self, text: str, cursor_index: int | None = None) -> None:
        self.value = text
        self.cursor_position = len(text) if cursor_index is None else cursor_index

    def move_to_history(self) -> str:
        """Append the text to the history, clear the bar, and return the text."""
        text = self.value
        if text.strip() and self._history[-1:] != [text]:
            self._history.append(text)
            self._preferences.append_history(text)
        self._history_index, self._alternatives = len(self._history), []
        self.set_text("")
        return text

    async def action_submit(self) -> None:
        self._submit_text(self.move_to_history())

    def get_completions(self) -> tuple[Completions, int | None]:
        """Return the candidates for Tab, and the index of the one in the bar, if any."""
        cycle, text = self._cycle, self._text_before_cursor
        if cycle and len(cycle.completions.candidates) > 1 and text == cycle.completed_text:
            return cycle.completions, cycle.index
        self._cycle = None
        return self._complete_text(text), None

    def action_cycle_completion(self, offset: int) -> None:
        completions, index = self.get_completions()
        if not completions.candidates:
            return
        text, remainder = self._text_before_cursor, self.value[self.cursor_position :]
        if self._cycle is not None:
            text = self._cycle.original_text
        elif not text.endswith(" "):  # The candidate replaces the whole word under the cursor.
            remainder = re.sub(r"^\S* ?", "", remainder)
        index = min(offset, 0) if index is None else index + offset
        self._cycle = _CompletionCycle(text, completions, index % len(completions.candidates))
        completed_text = self._cycle.completed_text
        # A directory has no trailing space, but must not merge with the next word.
        separator = " " if remainder.strip() and completed_text.endswith(("/", '/"')) else ""
        self.set_text(completed_text + separator + remainder.lstrip(" "), len(completed_text))

    def action_move_in_history(self, offset: int) -> None:
        if self._history_index == len(self._history):
            self._draft = self.value
        self._history_index = min(max(0, self._history_index + offset), len(self._history))
        self.set_text([*self._history, self._draft][self._history_index])
