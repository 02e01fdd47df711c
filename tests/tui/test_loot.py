"""Handing out the items that lie at a place."""

import pytest

from tracker import Campaign

SCRIPT = """\
add-character Wren str=8
add-character Aldo str=10
add-character Vex str=10
arrive Vault
find 3 gem 10g
find gem 50g
find idol 20kg
find 2 torch
arrive Town --who Vex
"""


@pytest.fixture(name="loot_campaign")
def create_loot_campaign():
    return Campaign.create("c.campaign", "C", script=SCRIPT)


def list_held_items(campaign):
    characters = Campaign.open(campaign.path).state().characters.values()
    return {
        character.name: sorted((stack.item.name, stack.count) for stack in character.inventory)
        for character in characters
        if character.inventory.stacks_by_name
    }


async def test_a_digit_gives_the_selected_stack_and_u_undoes_it(run_tui, loot_campaign):
    async with run_tui(loot_campaign, (80, 24)) as driver:
        assert "Lying at Vault · 4 items" in driver.text
        await driver.press_keys("hjj1")
        assert list_held_items(loot_campaign) == {"Wren": [("idol", 1)]}
        assert "heavy" in driver.get_party_row("Wren")
        await driver.press_keys("u")
        assert list_held_items(loot_campaign) == {}
        await driver.press_keys("jp")
        assert driver.bar_text == "pick-up Wren torch "


async def test_queued_digits_give_successive_items_and_create_none(run_tui, loot_campaign):
    async with run_tui(loot_campaign) as driver:
        driver.post_keys("h121213")
        await driver.wait_for_text("Vex · STR")
        assert "Lying at" not in driver.text
    assert list_held_items(loot_campaign) == {
        "Wren": [("gem", 3), ("idol", 1)],
        "Aldo": [("gem", 1), ("torch", 2)],
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("h3", "Vex cannot reach it from Town."),
        ("h9", "There is no character 9."),
        ("kh1", "Loot cannot be handed out in the past."),
        ("3h", "Nothing is lying within reach"),
    ],
)
async def test_an_impossible_hand_out_is_refused(run_tui, loot_campaign, keys, message):
    async with run_tui(loot_campaign) as driver:
        await driver.press_keys(keys)
        assert message in driver.text
    assert list_held_items(loot_campaign) == {}


async def test_words_typed_with_the_bar_closed_hand_out_nothing(run_tui, loot_campaign):
    async with run_tui(loot_campaign) as driver:
        await driver.press_keys("torch<space>2")
    assert list_held_items(loot_campaign) == {}


async def test_a_swimmer_takes_the_selected_one_of_two_namesakes(run_tui, loot_campaign):
    loot_campaign.run("pick-up Wren 1 torch\nenter-water Wren\ndrop Wren torch")
    async with run_tui(loot_campaign) as driver:
        await driver.press_keys("hjjjj1")
        assert "Lying in the water at Vault · 4 items" in driver.text
        assert "torch" in driver.get_pane_lines("LootPane")[0]
    assert list_held_items(loot_campaign) == {"Wren": [("torch", 1)]}


@pytest.mark.parametrize("name", ["--new", "3 keys", "a gem and the rest", "50% [b]ale, dark"])
async def test_a_name_is_not_parsed_as_syntax(run_tui, campaign, name):
    campaign.record(f'find -n 2 -w 1kg -- "{name}"')
    async with run_tui(campaign) as driver:
        await driver.press_keys("h1")
    assert list(list_held_items(campaign).values()) == [[(name, 2)]]


async def test_a_digit_is_refused_while_a_lock_delays_the_previous_one(
    run_tui, loot_campaign, hold_lock, monkeypatch
):
    monkeypatch.setattr("tracker.tui.screens.main._HAND_OUT_TIMEOUT_SECONDS", 0)
    async with run_tui(loot_campaign) as driver:
        with hold_lock(loot_campaign.path) as release_lock:
            driver.post_keys("h12")
            await driver.wait_for_text("nothing was handed out")
            release_lock()
            await driver.wait_for_text("3 items")
    assert list_held_items(loot_campaign) == {"Wren": [("gem", 3)]}
