"""The timeline's rows for commands of several events, and its flags."""

import pytest

from tracker import Campaign

SCRIPT = """\
add-character Wren str=8
add-character Aldo str=10
add-character Bob str=10
pick-up all pot 1kg
mark middle
find idol 20kg, gem 10g and mask 1kg
mark end
"""


@pytest.fixture(name="party_campaign")
def create_party_campaign():
    return Campaign.create("c.campaign", "C", script=SCRIPT)


def list_rows(driver):
    lines = driver.get_pane_lines("TimelineList")
    return [" ".join(line[1:].split()) for line in lines if line.strip()]


async def test_a_command_is_one_row_that_expands_and_collapses(run_tui, party_campaign):
    async with run_tui(party_campaign) as driver:
        collapsed_rows = list_rows(driver)
        assert collapsed_rows[4:] == [
            "5 ▸3 Wren and 2 more pick up pot",
            "8 Mark: middle",
            "9 ▸3 Found idol, gem and mask",
            "12 Mark: end",
        ]
        await driver.press_keys("kkk")
        assert "PAST · event 7" in driver.text
        await driver.press_keys("ok")
        assert "PAST · event 6" in driver.text
        assert list_rows(driver)[4:7] == [
            "5 ┌ Wren picks up pot (1 kg)",
            "6 ├ Aldo picks up pot (1 kg)",
            "7 └ Bob picks up pot (1 kg)",
        ]
        await driver.press_keys("<space>")
        assert list_rows(driver) == collapsed_rows
        assert "PAST · event 7" in driver.text
        await driver.pilot.click("TimelineList", offset=(8, 7))
        assert "PAST · event 11" in driver.text


async def test_delete_voids_a_collapsed_row_and_e_expands_it(run_tui, party_campaign):
    async with run_tui(party_campaign) as driver:
        await driver.press_keys("k<delete><enter>")
        assert "9✗▸3 Found idol, gem and mask" in list_rows(driver)
        assert not driver.app.screen.loot_pane.display
        await driver.press_keys("kke")
        assert driver.bar_text == ""
        await driver.press_keys("ke")
        assert driver.bar_text.startswith("amend 6 pick-up Aldo pot")


async def test_corrections_inside_a_command_stay_visible(run_tui, party_campaign):
    party_campaign.run("void 10\ninsert 5 mark inside")
    async with run_tui(party_campaign) as driver:
        assert list_rows(driver)[4:9] == [
            "5 Wren picks up pot (1 kg)",
            "14+Mark: inside",
            "6 ▸2 Aldo and Bob pick up pot",
            "8 Mark: middle",
            "9✎▸3 Found idol and mask",
        ]
        await driver.press_keys("k<delete>")
        assert driver.bar_text == "void 9 11"


async def test_a_jump_into_a_command_expands_it(run_tui, party_campaign):
    party_campaign.record("pick-up all anvil 30kg")
    async with run_tui(party_campaign) as driver:
        await driver.press_keys("<home>n")
        assert "PAST · event 13" in driver.text
        assert list_rows(driver)[-3].startswith("13 ┌ Wren")


async def test_the_filter_lists_single_events(run_tui, party_campaign):
    async with run_tui(party_campaign) as driver:
        await driver.press_keys("/gem<enter>k")
        assert list_rows(driver) == ["10 The party finds gem (10 g)"]
        assert "PAST · event 10" in driver.text


async def test_a_flag_names_a_character_who_is_not_the_subject(run_tui, party_campaign):
    party_campaign.run("pick-up Aldo idol\ngive Aldo Wren idol\npick-up all anvil 30kg")
    async with run_tui(party_campaign) as driver:
        pick_up_row, give_row, group_row = list_rows(driver)[-3:]
        assert pick_up_row.split("▲ ")[1] == "burdened"
        assert give_row.split("▲ ")[1] == "Wren heavy"
        assert group_row.endswith("▲ Wren very-heavy +2")


async def test_the_cursor_stays_visible_while_the_list_scrolls(run_tui, party_campaign):
    party_campaign.run("pick-up all pin 1g\nmark step\n" * 10)
    async with run_tui(party_campaign, (80, 24)) as driver:
        cursor_numbers = []
        for key in [*"k" * 14, "<pageup>", "<home>", "<pagedown>", *"j" * 3, "<end>"]:
            await driver.press_keys(key)
            lines = driver.get_pane_lines("TimelineList")
            (cursor_line,) = [line for line in lines if line.startswith("▶")]
            cursor_numbers.append(int(cursor_line[1:3]))
            assert all(line.strip() for line in lines)
        assert cursor_numbers[:4] == [49, 48, 45, 44]
