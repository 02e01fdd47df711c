"""The bottom row: the active keys, or the completion candidates."""

from collections.abc import Sequence

from tracker.tui.keys import KeyHint
from tracker.tui.widgets.line_pane import LinePane, Span, Spans, measure_spans


class HintBar(LinePane):
    """Displays the leading hints that fit, and always the last hint."""

    _hints: Sequence[Spans] = ()

    def show_keys(self, hints: Sequence[KeyHint]) -> None:
        self._hints = [[(f" {key}", "accent"), (f" {action} ", "dim")] for key, action in hints]
        self.update_lines()

    def show_candidates(self, candidates: Sequence[str], selected_index: int) -> None:
        hints = [
            [(f" {candidate} ", "cursor" if index == selected_index else "")]
            for index, candidate in enumerate(candidates)
        ]
        self._hints = [[(" Tab ", "accent")], *hints[max(0, selected_index - 2) :], []]
        self.update_lines()

    def update_lines(self) -> None:
        spans: list[Span] = []
        last_hint = self._hints[-1] if self._hints else []
        for hint in self._hints[:-1]:
            if measure_spans([*spans, *hint, *last_hint]) > self.line_width:
                break
            spans += hint
        self.set_lines([[*spans, *last_hint]])
