"""The items that lie within the selected character's reach."""

from tracker.domain.text import format_count
from tracker.tui.widgets.item_list import ItemListPane
from tracker.tui.widgets.line_pane import Spans, fit_to_width
from tracker.views.formatting import format_place

_MIN_ROW_LIMIT = 3


class LootPane(ItemListPane):
    """It is hidden while nothing lies there, and grows while it has the focus."""

    def update_lines(self) -> None:
        character, state = self.view_state.character, self.view_state.state
        places = [
            place
            for place in (character.reachable_places if character else ())
            if state.get_place_inventory(place).stacks_by_name
        ]
        self._reset_items(character and character.place)
        lines: list[Spans] = []
        width = self.size.width - 2
        for place in places:
            if lines:  # The title has the first place.
                lines.append([(fit_to_width(f"Lying {format_place(place)}", width), "water")])
            self._append_items(lines, state.get_place_inventory(place), width, place)
        self.display = bool(lines)
        if lines:
            count = format_count(len(self._items), "item")
            self.set_title(f"Lying {format_place(places[0])} · {count}")
            screen_height = self.screen.size.height
            row_limit = screen_height // 4 if self.has_focus else (screen_height - 12) // 4
            height = min(len(lines), max(_MIN_ROW_LIMIT, row_limit)) + self.gutter.height
            if height != self.outer_size.height:
                self.styles.height = height
        self.set_lines(lines)

    def watch_has_focus(self, has_focus: bool) -> None:
        super().watch_has_focus(has_focus)
        self.update_lines()

    def on_resize(self) -> None:
        self.move_selection(0)
