"""Corrections affect only the items that they name, tested through the CLI on campaign files."""

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tests.support.in_memory_campaign import format_item_paths
from tracker import Campaign

TWO_GEMS = "pick-up Wren gem 10g; pick-up Aldo gem 10g"
AMENDED_GEM = f"{TWO_GEMS}; amend 5 pick-up Wren gem 5kg"
DROPPED_SAND = (
    "pick-up Wren 1000000 sand 1g; drop Wren sand -n all; pick-up Wren 1000000 sand --new"
)
TWO_SCROLLS = "pick-up Wren scroll of fire 100g; pick-up Aldo scroll of fire"


@pytest.fixture(name="party", autouse=True)
def create_party():
    """Brakka, Wren and Aldo are events 2 to 4."""
    script = "add-character Brakka\nadd-character Wren\nadd-character Aldo"
    return Campaign.create("party.campaign", "Party", script=script)


def record_lines(lines):
    return [run_tracker(line.strip()) for line in lines.split(";")][-1]


def get_weights_kg(campaign):
    return tuple(character.weight_kg for character in campaign.replay().characters)


def list_inventories(campaign):
    return [format_item_paths(character.items) for character in campaign.replay().characters]


@pytest.mark.parametrize(
    "correction",
    ["insert 5 pick-up Aldo gem 10g --in pouch", "amend 5 pick-up Aldo pouch 1kg", "void 5"],
)
def test_a_correction_for_another_character_does_not_swap_twin_sacks(party, correction):
    record_lines(
        "pick-up Aldo pouch 100g; pick-up Brakka 2 sack 200g; pick-up Brakka rope 1kg --in sack;"
        "pick-up Brakka torch 1kg --in sack; insert 7 drop Brakka sack#1; pick-up Brakka sack;"
        "give Brakka Wren sack#1"
    )
    expected = list_inventories(party)[:2]
    assert expected == [["sack", "sack/torch"], ["sack", "sack/rope"]]
    run_tracker(correction)
    assert list_inventories(party)[:2] == expected


@pytest.mark.parametrize(
    ("lines", "expected_kg"),
    [
        (f"{AMENDED_GEM}; reweigh gem 20g --was 10g", (0, 5, 0.02)),
        (f"{AMENDED_GEM}; reweigh gem 6kg --was 5kg", (0, 6, 0.01)),
        (f"{AMENDED_GEM}; amend 5 pick-up Wren gem 7kg; reweigh gem 1g --was 10g", (0, 7, 0.001)),
        (f"{AMENDED_GEM}; amend 5 pick-up Wren gem 7kg; reweigh gem 8kg --was 7kg", (0, 8, 0.01)),
        (f"{AMENDED_GEM}; amend 5 pick-up Wren gem 10g; reweigh gem 20g", (0, 0.02, 0.02)),
        (f"{AMENDED_GEM}; undo; reweigh gem 20g", (0, 0.02, 0.02)),
        (
            f"{AMENDED_GEM}; reweigh gem 6kg --was 5kg; amend 5 pick-up Wren 2 gem 6kg",
            (0, 12, 0.01),
        ),
        (f"{AMENDED_GEM}; pick-up Brakka gem", (0.01, 5, 0.01)),
        (f"{AMENDED_GEM}; reweigh gem 20g --was 10g; pick-up Brakka gem", (0.02, 5, 0.02)),
        (f"{AMENDED_GEM}; pick-up Brakka gem 5kg; reweigh gem 6kg --was 5kg", (6, 6, 0.01)),
        (f"{AMENDED_GEM}; change Wren gem --name ruby; reweigh ruby 1kg", (0, 1, 0.01)),
        (f"{AMENDED_GEM}; change Aldo gem --name ruby; reweigh ruby 1kg", (0, 5, 1)),
        (f"{AMENDED_GEM}; change Wren gem --name ruby; pick-up Brakka ruby", (5, 5, 0.01)),
        (
            f"{TWO_GEMS}; change Wren gem --name ruby; amend 5 pick-up Wren gem 5kg;"
            "reweigh ruby 1kg",
            (0, 1, 0.01),
        ),
        (
            f"{TWO_GEMS}; change Wren gem --name ruby; change Wren ruby --name opal;"
            "amend 5 pick-up Wren gem 5kg; pick-up Brakka opal; reweigh opal 1kg --was 5kg",
            (1, 1, 0.01),
        ),
        (
            f"{TWO_GEMS}; change Aldo gem --name ruby; amend 5 pick-up Wren gem 5kg;"
            "reweigh ruby 1kg",
            (0, 5, 1),
        ),
        (
            f"{TWO_GEMS}; give Wren Brakka gem; amend 5 pick-up Wren gem 5kg;"
            "amend 5 pick-up Wren opal 7kg; reweigh opal 8kg",
            (8, 0, 0.01),
        ),
        (
            f"{TWO_SCROLLS}; amend 5 pick-up Wren scroll of ice 2kg; reweigh scroll of ice 3kg",
            (0, 3, 0.1),
        ),
        (
            f"{TWO_SCROLLS}; amend 5 pick-up Wren scroll of ice 100g; reweigh scroll of fire 3kg",
            (0, 0.1, 3),
        ),
        (
            f"{TWO_SCROLLS}; amend 5 pick-up Wren scroll of ice 2kg; pick-up Brakka scroll of ice;"
            "reweigh scroll of ice 3kg",
            (3, 3, 0.1),
        ),
    ],
)
def test_amended_units_are_a_kind_of_their_own_and_survive_an_export(party, lines, expected_kg):
    record_lines(lines)
    assert get_weights_kg(party) == expected_kg
    rebuilt = Campaign.create("rebuilt", "Party", script=run_tracker("export --format script"))
    assert rebuilt.replay().characters == party.replay().characters


def test_reweigh_asks_which_weight_after_an_amendment():
    record_lines(AMENDED_GEM)
    assert "at 5 kg and 10 g" in expect_refusal("reweigh gem 20g")


@pytest.mark.parametrize("old_weight", ["10g", "-w ?"])
def test_the_reweigh_that_an_amendment_suggests_changes_the_other_units(party, old_weight):
    output = record_lines(
        f"pick-up Wren gem {old_weight}; pick-up Aldo gem; amend 5 pick-up Wren gem 5kg"
    )
    run_tracker(" ".join(output.partition("To change every gem:")[2].split()))
    assert get_weights_kg(party) == (0, 5, 5)


def test_the_log_marks_the_amendment_as_void_and_the_original_as_replaced():
    record_lines("pick-up Wren gem 1kg; amend 5 pick-up Wren gem 2kg; amend 5 find gem 3kg; void 5")
    events = get_json("log --all")["events"]
    assert {event["status"]: event["text"] for event in events if event["event"] == 5} == {
        "void": "The party finds gem (3 kg)",
        "replaced": "Wren picks up gem (1 kg)",
    }


@pytest.mark.parametrize(
    ("lines", "correction"),
    [
        ("pick-up Wren 1000000 sand 1g", "reweigh sand 2000kg"),
        ("pick-up Wren 1000000 sand -w ?; use Wren sand -n all", "reweigh sand 2000kg"),
        ("find 1000000 sand 1g --at Cave", "reweigh sand 2000kg"),
        ("pick-up Wren 1000000 sand 1g; pick-up Wren 1000000 sand", "reweigh sand 600kg"),
        (f"{DROPPED_SAND}; drop Wren sand -n all", "reweigh sand 600kg"),
        ("pick-up all 1000000 sand 1g; strip Wren; pick-up Aldo sand -n all", "reweigh sand 600kg"),
        (f"{DROPPED_SAND}; retire Wren", "reweigh sand 600kg"),
        ("pick-up all 1000000 sand 1g; give Wren Aldo sand -n all", "reweigh sand 600kg"),
        (
            "pick-up Wren sand 1g; change Wren sand -n all -w 2000kg",
            "amend 5 pick-up Wren 1000000 sand",
        ),
        ("pick-up Wren 1000000 sand 600kg", "insert 4 pick-up Wren 1000000 sand"),
        (
            "pick-up Wren 1000000 sand 600kg; use Wren sand -n all; pick-up Wren 1000000 sand",
            "void 6",
        ),
        ("pick-up Wren 1000000 sand 1g", "change Wren sand -n all -w 2000kg"),
    ],
)
def test_a_command_that_passes_the_weight_limit_is_refused(party, lines, correction):
    record_lines(lines)
    contents = party.path.read_bytes()
    assert "over the limit of 1,000,000,000 kg" in expect_refusal(correction)
    assert party.path.read_bytes() == contents


def test_a_stack_may_reach_the_weight_limit(party):
    record_lines("pick-up Wren 1000000 sand 1g; reweigh sand 1000kg")
    assert get_weights_kg(party) == (0, 10**9, 0)


def test_a_stack_already_over_the_weight_limit_blocks_no_other_correction(party):
    record_lines("pick-up Aldo gem 1kg; pick-up Wren 1000000 sand 900kg; pick-up Wren 1000000 sand")
    record_lines("reweigh gem 2kg; reweigh sand 800kg; reweigh sand 1kg; undo")
    assert get_weights_kg(party) == (0, 1.6 * 10**9, 2)
