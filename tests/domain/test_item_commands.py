"""Moving, packing, using and changing the items in an inventory."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign

INVENTORY_LINES = """
pick-up wren backpack 2kg --worn; pick-up wren 3 torch 1kg --in backpack
pick-up wren cloak 1kg; pick-up aldo sack 1kg
"""
BACKPACK, TORCHES = "backpack (worn)", "backpack/torch x3"


@pytest.mark.parametrize(
    ("line", "expected_items"),
    [
        ("drop wren backpack", ["cloak"]),
        ("use wren 2 torches", [BACKPACK, "backpack/torch", "cloak"]),
        ("use wren all torches", [BACKPACK, "cloak"]),
        ("wear wren cloak", [BACKPACK, TORCHES, "cloak (worn)"]),
        ("wear wren torch", [BACKPACK, "backpack/torch x2", "cloak", "torch (worn)"]),
        ("take-off wren backpack", ["backpack", TORCHES, "cloak"]),
        ("pack wren cloak --in backpack", [BACKPACK, "backpack/cloak", TORCHES]),
        ("pack wren backpack --in cloak", ["cloak", "cloak/backpack", f"cloak/{TORCHES}"]),
        ("unpack wren torch -n 2", [BACKPACK, "backpack/torch", "cloak", "torch x2"]),
        ("change wren cloak --name cape --worn", [BACKPACK, TORCHES, "cape (worn)"]),
        ("change wren cloak --name rag --in backpack", [BACKPACK, "backpack/rag", TORCHES]),
        ("change wren backpack --name bag", ["bag (worn)", "bag/torch x3", "cloak"]),
    ],
)
def test_an_item_command_updates_the_inventory(line, expected_items):
    assert create_party_campaign(f"{INVENTORY_LINES}; {line}").list_items("Wren") == expected_items


@pytest.mark.parametrize(
    ("line", "expected_items"),
    [
        ("give wren aldo backpack", ["backpack", TORCHES, "sack"]),
        ("give wren aldo 2 torch --in sack", ["sack", "sack/torch x2"]),
    ],
)
def test_give_transfers_an_item_unworn_with_its_contents(line, expected_items):
    assert create_party_campaign(f"{INVENTORY_LINES}; {line}").list_items("Aldo") == expected_items


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("use wren backpack", "is not empty"),
        ("drop wren 4 torch", "only torch × 3, not 4"),
        ("give wren wren cloak", "cannot give to Wren"),
        ("give wren aldo cloak --in chest", "Aldo has no 'chest'"),
        ("wear wren backpack", "already wearing"),
        ("take-off wren cloak", "not being worn"),
        ("unpack wren cloak", "not packed"),
        ("pack wren torch --in backpack", "already in the backpack"),
        ("pack wren backpack --in backpack", "inside itself"),
        ("pack wren backpack --in torch", "inside itself"),
        ("change wren backpack --in backpack", "inside itself"),
        ("change wren backpack --in torch", "inside itself"),
        ("change wren cloak", "changes nothing"),
    ],
)
def test_an_impossible_item_command_is_refused(line, message):
    assert message in create_party_campaign(INVENTORY_LINES).expect_refusal(line)


def test_a_stack_can_be_packed_into_one_of_its_own_units():
    campaign = create_party_campaign("pick-up wren 3 sack; pack wren sack -n all --in sack")
    assert campaign.list_items("Wren") == ["sack#1", "sack#1/sack#2 x2"]


@pytest.mark.parametrize(
    ("options", "expected_kg"),
    [
        ("", 11),
        ("--contents 0", 1),
        ("--contents 50%", 6),
        ("--ignores 4kg", 7),
        ("--contents 50 --ignores 4kg", 2),
        ("--ignores 40kg", 1),
    ],
)
def test_a_container_can_reduce_the_weight_of_its_contents(options, expected_kg):
    assert (
        create_party_campaign(
            f"pick-up wren bag 1kg {options}; pick-up wren ore 10kg --in bag"
        ).get_weight_kg("Wren")
        == expected_kg
    )


@pytest.mark.parametrize(("ore_kg", "expects_warning"), [(5, False), (6, True)])
def test_exceeding_the_capacity_only_warns(ore_kg, expects_warning):
    campaign = create_party_campaign("pick-up wren bag 1kg --holds 5kg")
    assert (
        "holds" in str(campaign.record_command(f"pick-up wren ore {ore_kg}kg --in bag"))
    ) == expects_warning
    assert campaign.list_items("Wren") == ["bag", "bag/ore"]


@pytest.mark.parametrize("words", ["-w 200g", "200g", "--total 200g"])
def test_a_change_keeps_the_catalog_weight(words):
    campaign = create_party_campaign(
        f"pick-up wren 2 skin 2kg; change wren skin {words}; pick-up aldo skin"
    )
    assert (campaign.get_weight_kg("Wren"), campaign.get_weight_kg("Aldo")) == (2.2, 2)


@pytest.mark.parametrize(
    ("words", "expected_items", "expected_kg"),
    [("--name ruby", ["gem", "ruby"], 0.06), ("-w 20g", ["gem#1", "gem#2"], 0.03)],
)
def test_a_weight_selects_the_variant_to_change(words, expected_items, expected_kg):
    campaign = create_party_campaign(
        f"pick-up wren gem 10g; pick-up wren gem 50g; change wren gem 50g {words}"
    )
    assert (campaign.list_items("Wren"), campaign.get_weight_kg("Wren")) == (
        expected_items,
        expected_kg,
    )


@pytest.mark.parametrize("lines", ["vial 300g", "vial 1kg; change wren vial -w 300g"])
def test_a_rename_adds_the_new_name_to_the_catalog(lines):
    campaign = create_party_campaign(
        f"pick-up wren {lines}; change wren vial --name elixir; pick-up aldo elixir"
    )
    assert campaign.get_weight_kg("Aldo") == 0.3
