"""`strip`, `dress`, and entering and leaving the water."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign
from tracker.views.lighten import LightenView

INVENTORY_LINES = """
pick-up wren underwear 100g; pick-up wren key 10g --in underwear
pick-up wren cloak 1kg --worn; pick-up wren sack 1kg; pick-up wren 2 torch --in sack
"""
UNDERWEAR_ONLY = ["underwear (worn)"]
STRIPPED_ITEMS = ["cloak", "key", "sack", "sack/torch x2"]
ALL_ITEMS = ["cloak (worn)", "sack", "sack/torch x2", "underwear (worn)", "underwear/key"]


@pytest.mark.parametrize("verb", ["strip", "strip-to-underwear"])
def test_strip_keeps_worn_underwear_and_empties_it(verb):
    campaign = create_party_campaign(f"{INVENTORY_LINES}; {verb} wren")
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (
        UNDERWEAR_ONLY,
        STRIPPED_ITEMS,
    )


def test_the_recipient_of_a_strip_holds_the_items_unworn():
    campaign = create_party_campaign(f"{INVENTORY_LINES}; strip wren --to aldo")
    assert (
        campaign.list_items("Wren"),
        campaign.list_items("Aldo"),
        campaign.list_place_items(),
    ) == (UNDERWEAR_ONLY, STRIPPED_ITEMS, [])


@pytest.mark.parametrize(
    "lines",
    [
        "strip wren; dress wren",
        "strip wren; enter-water wren; dress wren",
        "strip wren; arrive Bank; dress wren --from start",
        "strip wren; pick-up wren cloak; strip wren; dress wren",
        "strip wren --to aldo; arrive Bank; dress wren",
        "strip wren --to aldo; arrive Bank; drop aldo sack; dress wren",
        "strip wren --to aldo; pack aldo cloak --in sack; dress wren",
        "strip wren --to aldo; strip aldo --to biscuit; dress aldo; dress wren",
        "strip wren --to aldo; retire aldo; dress wren",
        "strip wren --to aldo; add-character Twin --like aldo; dress wren",
    ],
)
def test_dress_restores_the_inventory(lines):
    campaign = create_party_campaign(f"{INVENTORY_LINES}; {lines}")
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (ALL_ITEMS, [])


def test_dress_returns_packed_items_to_their_original_underwear():
    campaign = create_party_campaign(
        f"{INVENTORY_LINES}; pick-up wren underwear; pick-up wren coin --in underwear#2"
    )
    before = campaign.list_items("Wren")
    campaign.run_script("strip wren\ndress wren")
    assert campaign.list_items("Wren") == before


@pytest.mark.parametrize(
    "lines",
    [
        "strip wren; pick-up aldo cloak",
        "strip wren --to aldo; give aldo bra cloak",
        "strip wren --to aldo; use aldo cloak",
        "strip wren --to aldo; pick-up aldo box 1kg; pack aldo cloak --in box; give aldo bra box",
    ],
)
def test_dress_reports_missing_items(lines):
    campaign = create_party_campaign(f"{INVENTORY_LINES}; {lines}")
    assert "missing: cloak" in str(campaign.record_command("dress wren")).lower()
    assert campaign.list_items("Wren") == ALL_ITEMS[1:]


def test_recovering_every_item_is_equivalent_to_dress():
    campaign = create_party_campaign("pick-up wren sack; pick-up wren rope; strip wren --to aldo")
    campaign.run_script("pack aldo rope --in sack\ngive aldo wren sack\nstrip wren\ndress wren")
    assert campaign.list_items("Wren") == ["sack", "sack/rope"]


def test_the_recipient_keeps_their_own_identical_items():
    campaign = create_party_campaign(
        f"{INVENTORY_LINES}; pick-up aldo 2 cloak; strip wren --to aldo; use aldo cloak; dress wren"
    )
    assert (campaign.list_items("Wren"), campaign.list_items("Aldo")) == (ALL_ITEMS, ["cloak"])


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("strip wren; arrive Bank", "dress wren", "is at start. Go there first, or add --from"),
        ("strip wren --to aldo; arrive Bank --who aldo", "dress wren", "is at Bank"),
        ("", "dress wren", "stripped nothing off"),
        ("strip wren", "strip wren", "nothing to strip off"),
        ("", "strip wren --to wren", "cannot hand their gear"),
        ("enter-water wren", "enter-water wren", "already in the water"),
        ("", "leave-water wren", "not in the water"),
        ("", "ruling wren swims", "comes after 'enter-water'"),
        ("enter-water wren; drop wren cloak; leave-water wren", "pick-up wren cloak", "the water"),
    ],
)
def test_an_impossible_water_command_is_refused(lines, line, message):
    assert message in create_party_campaign(f"{INVENTORY_LINES}; {lines}").expect_refusal(line)


def test_an_item_dropped_in_the_water_goes_to_the_water_place():
    campaign = create_party_campaign(f"{INVENTORY_LINES}; enter-water wren; drop wren cloak")
    assert (campaign.list_place_items("in the water at start"), campaign.list_place_items()) == (
        ["cloak"],
        [],
    )


def test_a_ruling_lasts_until_they_leave_the_water():
    campaign = create_party_campaign("enter-water wren; ruling wren SINKS")
    assert campaign.get_character("Wren").water == "sinks"
    campaign.run_script("leave-water wren\nenter-water wren")
    assert campaign.get_character("Wren").water == "swims"


def test_enter_water_suggests_what_to_drop():
    assert "drop idol" in str(
        create_party_campaign("pick-up wren idol 30kg").record_command("enter-water wren")
    )


@pytest.mark.parametrize(
    ("lines", "target", "expected_commands"),
    [
        ("pick-up wren 9 ore 1kg", None, ["drop Wren ore -n 2"]),
        ("carry wren aldo", None, ["put-down Wren Aldo"]),
        ("pick-up wren 9 vest 2kg --underwear; pick-up wren key 1g", "swims", ["drop Wren key"]),
    ],
)
def test_the_first_lighten_plan_removes_the_least_weight(lines, target, expected_commands):
    state = create_party_campaign(lines).model.current_state
    [plan, *_] = LightenView(state, state.characters[3], target).build_data().plans
    assert plan.commands == expected_commands
