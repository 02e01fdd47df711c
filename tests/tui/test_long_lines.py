"""The work that a line causes on the UI thread is bounded, whatever its length."""

import threading
import time

import pytest
from textual import events

from tracker.tui.completion import complete_line
from tracker.tui.preview import build_preview, can_preview_inline
from tracker.tui.screens import command_input

MAX_CPU_SECONDS = 0.5
REPEATED_TEXTS = [
    ("drop Wren ", "a/"),
    ("drop Wren ", "a "),
    ("pick-up Wren ", "1 "),
    ("pick-up Wren rope --in ", "a/"),
    ("drop ", "wren,"),
    ("note ", '"a '),
    ("run ", "a/"),
    ("", "amend 57 "),
    ("", "a"),
    ("Wren takes ", "rope, "),
    ("Wren ", "and Aldo "),
    ("", "everyone strips; everyone dresses; "),
]


@pytest.mark.parametrize("repeat_count", [20, 40, 90, 450, 5_000])
@pytest.mark.parametrize(("prefix", "repeated_text"), REPEATED_TEXTS)
def test_completion_and_inline_preview_are_fast(demo, prefix, repeated_text, repeat_count):
    line = prefix + repeated_text * repeat_count
    start_time = time.thread_time()
    complete_line(line, demo.model).can_change_line(line)
    if can_preview_inline(line):
        build_preview(demo.model, line)
    assert time.thread_time() - start_time < MAX_CPU_SECONDS


async def test_a_deep_path_is_previewed_while_it_is_typed(run_tui, demo):
    async with run_tui(demo) as driver:
        driver.post_keys(":drop Wren " + "a/" * 30 + "zz")
        await driver.wait_for_text("a/zz")
        await driver.wait_until_idle()
        assert driver.app.screen.message_pane.document[0].tone == "warn"


async def test_a_long_paste_is_previewed_on_another_thread(run_tui, demo, monkeypatch):
    threads = []

    def record_thread(*arguments):
        threads.append(threading.current_thread())
        return build_preview(*arguments)

    monkeypatch.setattr(command_input, "build_preview", record_thread)
    async with run_tui(demo) as driver:
        driver.app.post_message(events.Paste("note " + "a" * 9_000))
        await driver.wait_for_text("The note has 9,000 characters")
    assert threads
    assert threading.current_thread() not in threads


async def test_a_paste_beyond_the_limit_is_rejected(run_tui, demo):
    async with run_tui(demo) as driver:
        await driver.press_keys(":note ")
        driver.app.post_message(events.Paste("a" * 1_000_000))
        await driver.wait_for_text("The line would have 1,000,005 characters")
        assert driver.bar_text == "note "


def test_a_line_beyond_the_limit_is_not_completed(demo):
    assert complete_line("what-if " * 200 + "dr", demo.model).candidates == []
