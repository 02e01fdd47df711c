"""`find` and `pick-up`: retrieving items from a place, and creating new ones."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign

BACKPACK_LINES = """
pick-up all backpack --worn; pick-up bra rope --in backpack; pick-up wren 3 torch --in backpack
"""


@pytest.mark.parametrize(
    ("line", "expected_items", "expected_place_items"),
    [
        ("pick-up wren idol", ["idol"], ["idol"]),
        ("pick-up wren ido -n all", ["idol x2"], []),
        ("pick-up wren idol --worn", ["idol (worn)"], ["idol"]),
        ("pick-up wren idol 22kg", ["idol"], ["idol x2"]),
        ("pick-up wren idol --new", ["idol"], ["idol x2"]),
    ],
)
def test_without_a_weight_the_item_is_retrieved_from_the_place(
    line, expected_items, expected_place_items
):
    campaign = create_party_campaign(f"find 2 idol 22kg; {line}")
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (
        expected_items,
        expected_place_items,
    )


@pytest.mark.parametrize(
    ("lines", "expected_kg", "expected_source"),
    [("", 0.45359237, "list"), ("pick-up aldo torch 2kg", 2, "campaign")],
)
def test_without_a_match_at_the_place_the_weight_is_looked_up(lines, expected_kg, expected_source):
    campaign = create_party_campaign(lines)
    [event] = campaign.record_command("pick-up wren torches").changes.entries
    assert (campaign.list_items("Wren"), event.weight_source) == (["torch"], expected_source)
    assert campaign.get_weight_kg("Wren") == pytest.approx(expected_kg)


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("", "pick-up wren idol", "What does 'idol' weigh?"),
        ("find idol 1kg", "pick-up wren 2 idol", "--from PLACE for those elsewhere, or --new"),
        ("find idol 1kg", "pick-up all idol", "no idol left here for Wren"),
        ("find idol 1kg", "pick-up wren idol --buoyant", "not as those options describe"),
        ("find idol 1kg", "pick-up wren idol --from start --total 2kg", "already has a weight"),
        ("find idol 1kg", "pick-up wren idol --from start --new", "--new or --from"),
        ("", "pick-up wren torch -n all", "Give a count."),
        ("pick-up wren sack", "pick-up wren torch --worn --in sack", "both worn and packed"),
        ("pick-up bra gem 1g; pick-up bra gem 5g", "pick-up wren gem", "at 1 g and 5 g"),
        (
            f"{BACKPACK_LINES}; drop wren backpack; arrive Cave",
            "pick-up wren backpack",
            "--from start",
        ),
        ("find sack; find gem 1g --in sack", "pick-up wren gem --from cave", "no place called"),
    ],
)
def test_an_ambiguous_or_contradictory_pick_up_is_refused(lines, line, message):
    assert message in create_party_campaign(lines).expect_refusal(line)


def test_dropping_and_retrieving_containers_restores_every_inventory():
    campaign = create_party_campaign(BACKPACK_LINES)
    before = campaign.get_replay().characters
    campaign.run_script("drop all backpack\npick-up all backpack")
    assert (campaign.get_replay().characters, campaign.list_place_items()) == (before, [])


def test_a_container_dropped_elsewhere_makes_the_pick_up_ambiguous():
    campaign = create_party_campaign(
        f"{BACKPACK_LINES}; drop wren backpack; arrive Cave; drop bra backpack"
    )
    assert "--from start to fetch it, --from Cave for" in campaign.expect_refusal(
        "pick-up wren backpack"
    )
    campaign.record_command("pick-up wren backpack --from cave")
    assert campaign.list_items("Wren") == ["backpack", "backpack/rope"]


def test_all_skips_characters_who_dropped_no_container():
    campaign = create_party_campaign(
        "pick-up wren backpack; drop all backpack; pick-up all backpack"
    )
    assert (campaign.list_items("Wren"), campaign.list_items("Aldo")) == (["backpack"], [])


def test_a_longer_item_name_at_the_place_does_not_cause_a_skip():
    campaign = create_party_campaign(
        "pick-up bra rope; pick-up wren rope ladder 2kg; drop wren ladder"
    )
    campaign.record_command("pick-up all rope")
    assert (campaign.list_items("Aldo"), campaign.list_place_items()) == (["rope"], ["rope ladder"])


def test_only_the_previous_wearer_retrieves_an_item_as_worn():
    campaign = create_party_campaign(
        "pick-up wren cloak 1kg --worn; drop wren cloak; pick-up aldo cloak"
    )
    assert campaign.list_items("Aldo") == ["cloak"]


def test_from_retrieves_items_at_another_place():
    campaign = create_party_campaign(
        f"{BACKPACK_LINES}; drop wren backpack; arrive Cave; pick-up wren backpack --from sta"
    )
    assert campaign.list_items("Wren") == ["backpack (worn)", "backpack/torch x3"]


@pytest.mark.parametrize("reference", ["gem", "chest/gem"])
def test_an_item_can_be_retrieved_from_a_container_at_the_place(reference):
    campaign = create_party_campaign(
        f"find chest 9kg; find 2 gem 1g --in chest; pick-up wren {reference}"
    )
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (
        ["gem"],
        ["chest", "chest/gem"],
    )


def test_a_container_dropped_by_another_character_is_not_searched():
    campaign = create_party_campaign(f"{BACKPACK_LINES}; drop wren backpack; pick-up aldo torch")
    assert campaign.list_place_items() == ["backpack", "backpack/torch x3"]


def test_an_explicit_weight_inherits_no_traits():
    campaign = create_party_campaign(
        "pick-up wren plank 1kg --buoyant; pick-up aldo plank 1kg; pick-up bra plank"
    )
    assert [campaign.get_character(name).items[0].buoyant for name in ("Wren", "Aldo")] == [
        True,
        False,
    ]


@pytest.mark.parametrize("reference", ["underwear 100g", "shift 100g --underwear"])
def test_underwear_is_worn_by_default(reference):
    [item] = create_party_campaign(f"pick-up wren {reference}").get_character("Wren").items
    assert (item.underwear, item.worn) == (True, True)
