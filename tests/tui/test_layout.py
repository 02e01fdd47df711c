"""What seven characters look like in the smallest supported terminal."""

import re

import pytest

from tracker import Campaign
from tracker.rules import assess, list_ruleset_names

MINIMUM_SIZE = (80, 24)
NAMES = ["Brakka", "Wren", "Aldo", "Tordek", "Pip", "Seraphina-the-Grey", "Vex"]
PARTY_SCRIPT = "\n".join(f"add-character {name}" for name in NAMES)


def create_party_campaign(script, rules="hero"):
    return Campaign.create("c.campaign", "C", rules, script=f"{PARTY_SCRIPT}\n{script}")


def count_item_rows(driver):
    return sum("trinket" in line for line in driver.get_pane_lines("CharacterPane"))


async def test_the_items_have_twelve_rows_until_the_chart_is_shown(run_tui):
    lines = [f"pick-up Brakka trinket-{letter} 1kg" for letter in "abcdefghijklmnop"]
    lines += ["find idol 9kg", "effect Brakka Blessed str=+2", "mark end"]
    async with run_tui(create_party_campaign("\n".join(lines)), MINIMUM_SIZE) as driver:
        assert count_item_rows(driver) == 12
        assert "Brakka · under Blessed" in driver.text
        assert "idol" in driver.get_pane_lines("LootPane")[0]
        await driver.press_keys("k")
        assert count_item_rows(driver) == 12
        await driver.record_lines("pick-up Brakka urn 30kg")
        assert count_item_rows(driver) == 12
        assert "Brakka's load" not in driver.text
        await driver.press_keys("c")
        assert "Brakka's load" in driver.text
        await driver.press_keys("c")
        assert count_item_rows(driver) == 12
        assert all(driver.get_party_row(name[:5]) for name in NAMES)


async def test_the_chart_follows_the_size_of_the_terminal(run_tui):
    async with run_tui(create_party_campaign("mark end")) as driver:
        assert "Brakka's load" in driver.text
        await driver.pilot.resize_terminal(*MINIMUM_SIZE)
        await driver.wait_until_idle()
        assert "Brakka's load" not in driver.text
        assert len(driver.get_pane_lines("CharacterPane")) == 12


@pytest.mark.parametrize("rules", list_ruleset_names())
async def test_bands_and_water_statuses_are_never_truncated(run_tui, rules):
    weights = ["1.25", "12", "24.5", "36", "50", "70", "1000.25"]
    lines = [f"pick-up {name} ore {weight}kg" for name, weight in zip(NAMES, weights, strict=True)]
    lines += ['arrive "The Far Side of the River" --who Vex', "enter-water Aldo,Pip", "mark end"]
    campaign = create_party_campaign("\n".join(lines), rules)
    state = campaign.state()
    land_texts = {"swims": "swim", "struggles": "struggle", "treads": "tread", "sinks": "sink"}
    async with run_tui(campaign, MINIMUM_SIZE) as driver:
        for keys in ("", "k"):
            await driver.press_keys(keys)
            for character in state.characters.values():
                encumbrance, row = (
                    assess(character, state.ruleset),
                    driver.get_party_row(character.name[:4]),
                )
                water = encumbrance.water
                expected = f"≈{water}" if character.is_in_water else f"would {land_texts[water]}"
                assert encumbrance.standing.band in row.split()
                assert f" {expected} " in f"{row.lower()} "
                assert ("The" in row) == (character.name == "Vex")
                assert ("│" in row) == bool(keys)


async def test_weights_have_one_unit_and_aligned_decimal_points(run_tui):
    script = "pick-up Brakka anvil 120kg\npick-up Brakka gem 5g\npick-up Brakka pot 1.5kg"
    campaign = create_party_campaign(f"{script}\npick-up Brakka relic -w ?\npick-up Wren pot")
    async with run_tui(campaign, MINIMUM_SIZE) as driver:
        item_lines = [line.rstrip() for line in driver.get_pane_lines("CharacterPane")]
        weights = [line[-10:] for line in item_lines if re.match(" (anvil|gem|pot|relic) ", line)]
        assert weights == ["120     kg", "  0.005 kg", "  1.5   kg", "  ?     kg"]
        brakka_row, wren_row = driver.get_pane_lines("PartyTable")[1:3]
        assert brakka_row.index(".") == wren_row.index(".")


async def test_a_large_party_scrolls_and_leaves_rows_to_the_other_panes(run_tui):
    script = "\n".join(f"add-character Extra-{letter}" for letter in "abcdefghijklmnopqrst")
    async with run_tui(create_party_campaign(script), MINIMUM_SIZE) as driver:
        await driver.press_keys(",")
        assert driver.get_party_row("Extra-t")
        assert "Extra-t joins" in " ".join(driver.get_pane_lines("TimelineList"))
