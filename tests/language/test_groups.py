"""Expanding a command for a group: `all`, lists of names, and `--split`."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign


def get_item_counts(campaign):
    """Return the count of each character's first stack, by character name."""
    characters = campaign.get_replay().characters
    return {character.name: character.items[0].count for character in characters if character.items}


@pytest.mark.parametrize(
    ("group", "expected_names"),
    [
        ("all", ["Brakka", "Wren", "Aldo"]),
        ("bra,wren", ["Brakka", "Wren"]),
        ("wren,wren", ["Wren"]),
        ("ALL,-wren", ["Brakka", "Aldo"]),
        ("all,bis", ["Brakka", "Wren", "Aldo", "Biscuit"]),
    ],
)
def test_a_group_gets_one_event_per_member(group, expected_names):
    campaign = create_party_campaign()
    assert len(campaign.record_command(f"pick-up {group} torch").events) == len(expected_names)
    assert list(get_item_counts(campaign)) == expected_names


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("pick-up wren torch", "drop all torch"),
        ("pick-up wren torch", "give all biscuit torch"),
        ("pick-up all torch; wear wren torch", "take-off all torch"),
        ("pick-up wren sack; pick-up wren torch --in sack", "unpack all torch"),
        ("pick-up wren torch", "strip all"),
        ("pick-up all torch; strip wren", "dress all"),
        ("enter-water bra,aldo", "enter-water all"),
        ("enter-water wren", "leave-water all"),
        ("effect wren hex str=-1", "end-effect all hex"),
    ],
)
def test_all_skips_members_for_whom_the_command_is_a_no_op(lines, line):
    result = create_party_campaign(lines).record_command(line)
    assert len(result.events) == 1
    assert "Skipped Brakka and Aldo" in str(result)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("use all ration", "Aldo has no 'ration'"),
        ("drop bra,aldo ration", "Aldo has no 'ration'"),
        ("drop all idol", "No member of 'all' has anything to do"),
        ("drop wren,-wren ration", "is nobody"),
        ("carry bra all", "one character"),
    ],
)
def test_a_refusal_for_one_member_records_nothing(line, message):
    campaign = create_party_campaign("pick-up bra,wren ration")
    assert message in campaign.expect_refusal(line)
    assert get_item_counts(campaign) == {"Brakka": 1, "Wren": 1}


@pytest.mark.parametrize(
    ("lines", "line"),
    [
        ("", "pick-up all 101 gp --split"),
        ("find 101 gp", "pick-up all gp -n all --split"),
        ("pick-up aldo 101 gp", "give aldo all 101 gp --split"),
        ("pick-up biscuit 101 gp", "give biscuit all gp -n all --split"),
    ],
)
def test_a_split_reports_who_received_the_remainder(lines, line):
    campaign = create_party_campaign(lines)
    assert "The remainder of 2 went to Brakka and Wren." in str(campaign.record_command(line))
    assert (get_item_counts(campaign), campaign.list_place_items()) == (
        {"Brakka": 34, "Wren": 34, "Aldo": 33},
        [],
    )


def test_a_split_of_fewer_items_than_members_skips_the_last():
    assert get_item_counts(create_party_campaign("pick-up all 2 gp --split")) == {
        "Brakka": 1,
        "Wren": 1,
    }


def test_give_to_all_transfers_the_count_to_each_other_member():
    campaign = create_party_campaign("pick-up wren 5 gp; give wren all 2 gp")
    assert get_item_counts(campaign) == {"Brakka": 2, "Wren": 1, "Aldo": 2}
