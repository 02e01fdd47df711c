"""Resolving item references: names, counts, weights, paths and variants."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign

INVENTORY_LINES = """
pick-up wren rope 1kg; pick-up wren rope ladder 1kg; pick-up wren Épée 1kg
pick-up wren potion of healing 1kg; pick-up wren thieves' tools 1kg; pick-up wren knife 1kg
pick-up wren iron ration 1kg; pick-up wren iron spike 1kg; pick-up wren 剣 1kg
"""


@pytest.mark.parametrize(
    ("reference", "expected_name"),
    [
        ("rope", "rope"),
        ("ROPES", "rope"),
        ("epee", "Épée"),
        ("potions of healing", "potion of healing"),
        ("knives", "knife"),
        ("thieves’ tools", "thieves' tools"),
        ("poti", "potion of healing"),
        ("ladder", "rope ladder"),
        ("rations", "iron ration"),
        ("heal", "potion of healing"),
        ("剣", "剣"),
    ],
)
def test_a_name_matches_exactly_then_by_plural_then_by_prefix_or_word(reference, expected_name):
    assert create_party_campaign(
        f"{INVENTORY_LINES}; drop wren {reference}"
    ).list_place_items() == [expected_name]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("drop wren iron", "'iron' could be 'iron ration' or 'iron spike'."),
        ("drop wren roap", "Wren has no 'roap'. Did you mean 'rope'?"),
        ("drop b rope", "'b' could be 'Biscuit' or 'Brakka'."),
        ("drop wern rope", "Did you mean 'Wren'?"),
        ("drop wren 2 rope", "Wren has only one rope, not 2."),
        ("drop wren 2 rope -n 2", "The count is given twice."),
        ("pick-up wren tor", "What does 'tor' weigh?"),
    ],
)
def test_an_ambiguous_or_unknown_name_is_refused(line, message):
    assert message in create_party_campaign(INVENTORY_LINES).expect_refusal(line)


@pytest.mark.parametrize(
    ("reference", "expected_items", "expected_kg"),
    [
        ("3 iron ration 1kg", "iron ration x3", 3),
        ("1,340 bead 1g", "bead x1340", 1.34),
        ("bead -n 1,340 -w 1g", "bead x1340", 1.34),
        ("50 ft rope 2kg", "50 ft rope", 2),
        ("2 50 ft rope 2kg", "50 ft rope x2", 4),
        ("10 foot pole 2kg", "10 foot pole", 2),
        ('"7 league boots" 2kg', "7 league boots", 2),
        ('"bar 1kg" -w 2', "bar 1kg", 2),
        ("sword +1 2kg", "sword +1", 2),
        ('10" spike 2kg', '10" spike', 2),
        ("tor 2kg", "tor", 2),
    ],
)
def test_a_reference_is_a_count_a_name_and_a_weight(reference, expected_items, expected_kg):
    campaign = create_party_campaign(f"pick-up bra {reference}")
    assert (campaign.list_items("Brakka"), campaign.get_weight_kg("Brakka")) == (
        [expected_items],
        expected_kg,
    )


TORCH_LINES = """
pick-up wren backpack; pick-up wren torch --worn
pick-up wren torch --in backpack; pick-up wren torch
"""


@pytest.mark.parametrize(
    ("reference", "remaining_items"),
    [
        ("torch", ["backpack/torch", "torch (worn)"]),
        ("2 torches", ["torch (worn)"]),
        ("torch -n all", []),
        ("backpack/torch", ["torch", "torch (worn)"]),
        ("back/tor", ["torch", "torch (worn)"]),
        ("worn/torch", ["backpack/torch", "torch"]),
    ],
)
def test_loose_items_are_selected_before_packed_and_worn_ones_unless_a_path_is_given(
    reference, remaining_items
):
    assert create_party_campaign(f"{TORCH_LINES}; drop wren {reference}").list_items("Wren") == [
        "backpack",
        *remaining_items,
    ]


@pytest.mark.parametrize("name", ["gem", "salt/pepper", "[/]", "key #4"])
@pytest.mark.parametrize(
    ("template", "expected_kg"),
    [('"{}#1"', 0.05), ('"{}#2"', 0.01), ('"{}" 50g', 0.01), ('"{}" 10 g -n all', 0.05)],
)
def test_an_ordinal_or_a_weight_selects_a_variant(name, template, expected_kg):
    campaign = create_party_campaign(
        f'pick-up wren "{name}" 50g; pick-up wren "{name}" 10g; pick-up wren salt 0g'
    )
    assert campaign.list_items("Wren") == sorted([f"{name}#1", f"{name}#2", "salt"])
    campaign.record_command(f"use wren {template.format(name)}")
    assert campaign.get_weight_kg("Wren") == expected_kg


def test_an_ambiguous_name_lists_its_variants():
    campaign = create_party_campaign("pick-up wren gem 50g; pick-up wren gem 10g")
    assert "Say which: gem#1 (10 g) or gem#2 (50 g)." in campaign.expect_refusal("drop wren gem")
    assert "no such gem" in campaign.expect_refusal("drop wren gem#3")
    campaign.record_command("drop wren 2 gems")
    assert campaign.list_items("Wren") == []


def test_a_weight_that_matches_two_variants_never_selects_a_third():
    campaign = create_party_campaign(
        "pick-up wren 2 gem 10g; change wren gem -w 50g; pick-up wren gem 10g --buoyant"
    )
    assert "Say which" in campaign.expect_refusal("drop wren 2 gem 10g")


def test_an_ordinal_selects_one_of_two_filled_containers():
    campaign = create_party_campaign(
        "pick-up wren 2 sack; pick-up wren rope --in sack; pick-up wren torch --in sack#2"
    )
    assert "sack#1 (with rope) or sack#2 (with torch)" in campaign.expect_refusal("drop wren sack")
    campaign.record_command("give wren aldo sack#2")
    assert campaign.list_items("Aldo") == ["sack", "sack/torch"]


def test_a_path_can_contain_a_container_name_with_a_slash():
    campaign = create_party_campaign(
        "pick-up wren a/b 1kg; pick-up wren axe 1kg; pick-up wren torch --in a/b"
    )
    campaign.record_command("drop wren a/b/torch")
    assert campaign.list_place_items() == ["torch"]


def test_a_literal_name_takes_precedence_over_an_ordinal_label():
    campaign = create_party_campaign(
        "pick-up wren key 1g; pick-up wren key 2g; pick-up wren key#2 4g"
    )
    assert campaign.list_items("Wren") == ["key #2", "key#1", "key#2"]
    campaign.record_command("use wren key #2")
    assert campaign.get_weight_kg("Wren") == 0.005
