import re
import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager

import pytest
from textual import events

from tracker.tui import TrackerApp

KEY_NAMES_BY_CHARACTER = {":": "colon", " ": "space", "\r": "enter", "\x1b": "escape"}


class TuiDriver:
    """Sends keys to the TUI, and reads its screen as text."""

    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    async def press_keys(self, keys):
        """Press plain characters, and named keys in angle brackets: ':drop wren rope<enter>'."""
        for key_name, character in re.findall(r"<([a-z+0-9]+)>|(.)", keys):
            await self.pilot.press(key_name or character)
            if key_name == "enter":
                await self.wait_until_idle()
        await self.wait_until_idle()

    def post_keys(self, characters):
        """Queue a key event for each character, without waiting for any to be handled."""
        for character in characters:
            key = KEY_NAMES_BY_CHARACTER.get(character, character)
            self.app.post_message(events.Key(key, character))

    async def record_lines(self, *lines):
        for line in lines:
            await self.press_keys(":")
            self.app.screen.command_bar.insert_text_at_cursor(line)
            await self.press_keys("<enter><escape>")

    async def wait_until_idle(self):
        await self.pilot.pause()
        while any(not worker.is_finished for worker in self.app.workers):
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def wait_for_text(self, text):
        for _ in range(400):
            if text in self.text:
                return
            await self.pilot.pause(0.05)
        pytest.fail(f"{text!r} did not appear on the screen:\n{'\n'.join(self.screen_lines)}")

    @property
    def screen_lines(self):
        return [strip.text for strip in self.app.screen._compositor.render_strips()]

    @property
    def text(self):
        """The screen with its whitespace collapsed, so that a wrapped sentence is contiguous."""
        lines = self.screen_lines
        for pane in self.app.screen.query("#panes.-inset-message MessagePane"):
            # Its lines are adjacent to another pane's, so append them separately.
            lines += self.get_pane_lines(pane)
        return " ".join(" ".join(lines).split())

    def get_pane_lines(self, pane):
        """Return the visible text inside the border of `pane`, which is a widget or a selector."""
        screen = self.app.screen
        widget = screen.query_one(pane) if isinstance(pane, str) else pane
        region = widget.scrollable_content_region.intersection(screen.find_widget(widget).clip)
        strips = screen._compositor.render_strips()[region.y : region.bottom]
        return [strip.crop(region.x, region.right).text for strip in strips]

    @property
    def bar_text(self):
        return self.app.screen.command_bar.value

    def get_party_row(self, name):
        rows = (line[2:] for line in self.get_pane_lines("PartyTable"))
        row = next(row for row in rows if row.startswith(name))
        return " ".join(re.sub("[━─┼]", "", row).split())  # Without the gauge.


@pytest.fixture
def run_tui():
    @asynccontextmanager
    async def run_app(campaign, size=(120, 40), *, waits_until_idle=True):
        """`campaign` may also be an app that has opened its campaign already."""
        app = campaign if isinstance(campaign, TrackerApp) else TrackerApp(campaign)
        async with app.run_test(size=size) as pilot:
            driver = TuiDriver(pilot)
            if waits_until_idle:
                await driver.wait_until_idle()
            yield driver

    return run_app


@pytest.fixture
def hold_lock():
    """A context manager that locks a campaign file. Its value releases the lock early."""

    @contextmanager
    def lock_file(path, mode="IMMEDIATE"):
        with closing(sqlite3.connect(path, autocommit=True, check_same_thread=False)) as database:
            database.execute(f"BEGIN {mode}")
            yield lambda: database.execute("ROLLBACK")

    return lock_file
