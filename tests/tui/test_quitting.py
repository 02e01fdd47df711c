import asyncio
import threading

import pytest

from tests.support.cli import get_json
from tracker.store import event_writer

THREE_MARKS = ":mark first\rmark second\rmark third\r\x1b"


def list_marks():
    return [
        event["text"].split()[-1] for event in get_json("log")["events"] if event["kind"] == "mark"
    ]


async def wait_for_exit(app):
    async with asyncio.timeout(20):
        while app.return_code is None:
            await asyncio.sleep(0.01)


@pytest.mark.parametrize("quit_keys", ["q", ":quit\r"])
async def test_quitting_waits_for_every_command(run_tui, campaign, hold_lock, capfd, quit_keys):
    async with run_tui(campaign) as driver:
        with hold_lock(campaign.path):
            driver.post_keys(THREE_MARKS + quit_keys)
            await driver.wait_for_text("Waiting for 3 commands to finish before quitting")
            driver.post_keys("u")  # Input is ignored from here on.
            await driver.pilot.pause()
            assert driver.app.return_code is None
        await wait_for_exit(driver.app)
    assert list_marks() == ["first", "second", "third"]
    assert (driver.app.return_code, capfd.readouterr().err) == (0, "")


async def test_refusals_while_quitting_are_printed_after_exit(run_tui, campaign, hold_lock, capfd):
    async with run_tui(campaign) as driver:
        with hold_lock(campaign.path):
            driver.post_keys(":mark first\rdrop Wren axe\rmark third\ruse Wren pie\r\x1bq")
            await driver.wait_for_text("Waiting for 4 commands")
        await wait_for_exit(driver.app)
    assert list_marks() == ["first", "third"]
    assert driver.app.return_code == 1
    errors = capfd.readouterr().err
    assert "Not recorded: drop Wren axe\n  Wren has no 'axe'" in errors
    assert "Not recorded: use Wren pie\n  Wren has no 'pie'" in errors


async def test_an_exception_while_quitting_is_printed_after_exit(
    run_tui, campaign, hold_lock, capfd, monkeypatch
):
    def raise_error(*_):
        raise RuntimeError("simulated")

    monkeypatch.setattr(event_writer, "append_entries", raise_error)
    async with run_tui(campaign) as driver:
        with hold_lock(campaign.path):
            driver.post_keys(":mark first\r\x1bq")
            await driver.wait_for_text("Waiting for 1 command to")
        await wait_for_exit(driver.app)
    assert driver.app.return_code == 1
    assert "Failed: mark first\n  RuntimeError: simulated" in capfd.readouterr().err


async def test_an_exit_that_bypasses_quit_also_finishes_every_command(run_tui, campaign, hold_lock):
    with hold_lock(campaign.path) as release_lock:
        async with run_tui(campaign) as driver:
            driver.post_keys(THREE_MARKS + ":x")
            await driver.wait_for_text("› x")
            timer = threading.Timer(0.5, release_lock)
            timer.start()
        timer.join()
    assert list_marks() == ["first", "second", "third"]


async def test_a_refusal_that_was_displayed_does_not_affect_the_status(run_tui, campaign, capfd):
    async with run_tui(campaign) as driver:
        await driver.press_keys(":drop Wren axe<enter><escape>")
        driver.post_keys("q")
        await wait_for_exit(driver.app)
    assert (driver.app.return_code, capfd.readouterr().err) == (0, "")


async def test_quitting_from_the_palette_displays_the_waiting_message(run_tui, campaign, hold_lock):
    async with run_tui(campaign) as driver:
        with hold_lock(campaign.path):
            driver.post_keys(THREE_MARKS)
            await driver.pilot.press("ctrl+p", "ctrl+q")
            await driver.wait_for_text("Waiting for 3 commands")
            assert len(driver.app.screen_stack) == 1
        await wait_for_exit(driver.app)
    assert list_marks() == ["first", "second", "third"]
