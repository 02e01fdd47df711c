"""Sentences, suggestions, truncated previews and pasted scripts in the command bar."""

from pathlib import Path

import pytest
from textual import events

from tests.support.cli import get_json
from tracker import Campaign, Refusal
from tracker.tui.bar_text import parse_bar_text
from tracker.tui.preview import build_preview, can_preview_inline
from tracker.views.layout import render_plain_text

PARTY_NAMES = ("Brakka", "Wren", "Aldo", "Isolde", "Pip", "Grim", "Vex")


def list_item_names(campaign, name):
    [character] = [member for member in campaign.state().characters.values() if member.name == name]
    return sorted(character.inventory.collect_names())


def count_events():
    return len(get_json("log")["events"])


def get_message_text(driver):
    """Return the visible rows of the message pane, with their whitespace collapsed."""
    region = driver.app.screen.message_pane.content_region
    assert region.bottom <= driver.app.screen.command_bar.region.y
    return " ".join(" ".join(driver.screen_lines[region.y : region.bottom]).split())


async def paste_text(driver, text):
    driver.app.post_message(events.Paste(text))
    await driver.wait_until_idle()
    await driver.wait_until_idle()  # The first wait may end before the preview's task starts.


async def test_a_sentence_is_previewed_and_recorded(run_tui, campaign):
    line = "wren takes a dagger and a ruby 10g"
    assert can_preview_inline(line)
    async with run_tui(campaign) as driver:
        await paste_text(driver, line)
        assert "ruby (10 g)" in get_message_text(driver)
        assert count_events() == 3
        await driver.press_keys("<enter>")
        assert list_item_names(campaign, "Wren") == ["dagger", "ruby"]
        await paste_text(driver, "who has the ruby?")
        await driver.press_keys("<enter>")
        assert "Wren" in render_plain_text(driver.app.screen.query_one("DocumentPane").document)


async def test_a_line_without_a_subject_uses_the_selected_character(run_tui, campaign):
    campaign.record("pick-up all dagger")
    async with run_tui(campaign) as driver:
        await driver.press_keys("2:drop dagger")
        assert "Wren drops dagger" in get_message_text(driver)
        await driver.press_keys("<enter>")
    assert list_item_names(campaign, "Wren") == []
    assert list_item_names(campaign, "Brakka") == ["dagger"]


async def test_a_script_file_ignores_the_selected_character(run_tui, campaign):
    campaign.record("pick-up all dagger")
    Path("script.txt").write_text("drop dagger")
    async with run_tui(campaign) as driver:
        await driver.record_lines("run script.txt")
        assert "Who?" in driver.text
    assert count_events() == 5


async def test_a_key_cycles_through_the_suggestions_and_the_refused_line(run_tui, campaign):
    line = "wren tkaes a dagger"
    async with run_tui(campaign, (80, 24)) as driver:
        await paste_text(driver, line)
        assert "Ctrl+Y Wren takes a dagger" in get_message_text(driver)
        await driver.press_keys("<ctrl+y><ctrl+y>")
        assert driver.bar_text == f"note {line}"
        await driver.press_keys("<ctrl+y>")
        assert driver.bar_text == line
        await driver.press_keys("<enter><ctrl+y><enter>")
    assert list_item_names(campaign, "Wren") == ["dagger"]


async def test_a_suggestion_for_an_amendment_is_an_amendment(run_tui, campaign):
    campaign.record("pick-up Wren crowbar")
    async with run_tui(campaign) as driver:
        await paste_text(driver, "amend 4 wren tkaes a dagger")
        await driver.press_keys("<ctrl+y><enter>")
    assert list_item_names(campaign, "Wren") == ["dagger"]


async def test_typing_replaces_the_metavar_of_a_suggestion(run_tui, campaign):
    async with run_tui(campaign) as driver:
        await paste_text(driver, "wren and brakka")
        await driver.press_keys("<ctrl+y><ctrl+y>rope")
        assert driver.bar_text == "Wren and Brakka takes rope"


async def test_a_truncated_preview_shows_every_change_of_band_and_water(run_tui, campaign):
    campaign.run("\n".join(f"add-character {name} str=5" for name in PARTY_NAMES[2:]))
    lines = [
        f"pick-up {name} rock{index} {4 + 9 * index}kg" for index, name in enumerate(PARTY_NAMES)
    ]
    script = "\n".join([*lines, "enter-water all"])
    async with run_tui(campaign, (80, 24)) as driver:
        await paste_text(driver, script)
        message = get_message_text(driver)
        assert "more lines, which PgDn shows" in message
        await driver.press_keys("<pagedown>")
        assert "Full message" in driver.text
    campaign.run(script)
    characters = get_json("replay")["characters"]
    assert len({character["band"] for character in characters}) > 2
    for character in characters:
        change = message.partition(character["name"])[2].partition(".")[0]
        assert f"would swim → {character['water']}" in change
        assert character["band"] == "unencumbered" or f"→ {character['band']}" in change


async def test_the_preview_of_a_correction_grows_to_fit_a_short_screen(run_tui, campaign):
    campaign.run("\n".join(f"add-character {name} str=5" for name in PARTY_NAMES[2:]))
    campaign.record("pick-up all rock 1kg")
    async with run_tui(campaign, (80, 24)) as driver:
        await paste_text(driver, "reweigh rock 30kg")
        message = get_message_text(driver)
        assert len(driver.app.screen.message_pane.lines) > 24 // 4
    assert all(name in message for name in PARTY_NAMES)


def test_the_summary_includes_a_status_that_the_same_line_ends(campaign):
    line = "wren takes an anvil 90kg; wren enters the water; wren drops the anvil"
    assert render_plain_text(build_preview(campaign.model, line).summary) == (
        "Wren: unencumbered → over-limit → unencumbered; would swim → sinks → swims."
    )


@pytest.mark.parametrize(
    "line",
    [
        "who has the ruby?", "show Nobody", "lighten Nobody", "audit --band purple", "diff 1 99",
        "log --session 9", "report notes.txt", "report notes.md", "report missing/recap.md",
    ],
)  # fmt: skip
def test_the_preview_of_a_refused_query_is_its_refusal(campaign, line):
    Path("notes.md").write_text("My notes")
    with pytest.raises(Refusal) as refusal:
        campaign.execute_query(parse_bar_text(line).request)
    assert render_plain_text(build_preview(campaign.model, line).document) == str(refusal.value)


def test_the_preview_of_a_report_writes_no_file(campaign):
    preview = build_preview(campaign.model, "report recap.md")
    assert render_plain_text(preview.document) == "Enter writes the report."
    assert not Path("recap.md").exists()


async def test_the_preview_warns_that_the_file_was_replaced(run_tui, campaign, tmp_path):
    other_path = Campaign.create(tmp_path / "other", "Another Title").path
    async with run_tui(campaign) as driver:
        await driver.press_keys(":mark ford")
        other_path.replace(campaign.path)
        await driver.wait_for_text("it needs Enter twice")


async def test_pasted_lines_are_one_script_and_one_undo(run_tui, campaign):
    async with run_tui(campaign) as driver:
        await paste_text(driver, "\r\nadd Pip str 9\r\n\r\n# Gear\r\nPip takes\ta dagger\r\n")
        assert "add Pip str 9⏎⏎# Gear⏎Pip takes a dagger" in driver.text
        assert "Pip picks up dagger" in get_message_text(driver)
        assert count_events() == 3
        await driver.press_keys("<enter>")
        assert list_item_names(campaign, "Pip") == ["dagger"]
        await driver.press_keys("<escape>u")
    assert count_events() == 3


async def test_a_refused_script_records_nothing_and_stays_editable(run_tui, campaign):
    async with run_tui(campaign) as driver:
        await paste_text(driver, "Wren takes a dagger\ndrop Wren x")
        assert "Pasted text, line 2: Wren has no 'x'" in get_message_text(driver)
        await driver.press_keys("<enter>")
        assert count_events() == 3
        await driver.press_keys("<backspace>dag<tab><enter>")
    assert count_events() == 5
