"""How `void`, `amend`, `insert` and `reweigh` affect later item events."""

import pytest


def test_an_amendment_keeps_its_number_and_affects_later_events(create_campaign):
    campaign = create_campaign("pick-up bra idol 22kg --note cursed; give bra wren idol")
    campaign.record_command("amend 4 pick-up bra idol 12kg")
    assert (campaign.get_weight_kg("Brakka", at=4), campaign.get_weight_kg("Wren")) == (12, 12)
    assert campaign.model.stream.numbers == [1, 2, 3, 4, 5]
    assert campaign.model.stream.events[3].note == "cursed"


def test_an_amendment_changes_only_that_events_units_and_mentions_reweigh(create_campaign):
    campaign = create_campaign("pick-up bra torch 1kg; pick-up wren torch")
    assert "reweigh" in str(campaign.record_command("amend 4 pick-up bra torch 2kg"))
    campaign.record_command("pick-up wren torch")
    assert (campaign.get_weight_kg("Brakka"), campaign.get_weight_kg("Wren")) == (2, 2)


def test_amending_to_another_item_does_not_change_later_items_of_the_old_kind(create_campaign):
    campaign = create_campaign(
        "pick-up bra torch; pick-up bra torch; drop bra torch; amend 4 pick-up bra rope"
    )
    assert (campaign.list_items("Brakka"), campaign.list_place_items()) == (["rope"], ["torch"])


@pytest.mark.parametrize(
    "lines",
    [
        "pick-up bra gem 10g; pick-up bra gem; drop bra gem; void 4",
        "pick-up bra gem 10g; drop bra gem; insert 3 pick-up bra gem; void 4",
        "pick-up bra gem 1g; find gem 5g; drop bra gem; amend 5 pick-up bra gem 1g; void 4",
    ],
)
def test_any_identical_unit_satisfies_a_later_event(create_campaign, lines):
    campaign = create_campaign(lines)
    assert (campaign.list_items("Brakka"), campaign.list_place_items()) == ([], ["gem"])


@pytest.mark.parametrize(
    "correction",
    [
        "void 4",
        "void 2",
        "amend 4 note nothing",
        "amend 4 pick-up wren gem 50g",
        "insert 5 use bra gem 50g",
        "insert 5 retire bra",
    ],
)
def test_a_correction_that_breaks_a_later_event_is_refused_by_number(create_campaign, correction):
    campaign = create_campaign("pick-up bra gem 50g; pick-up bra gem 10g; drop bra gem 50g")
    invalid_number = 4 if correction == "void 2" else 6
    assert f"make event {invalid_number} (" in campaign.expect_refusal(correction)


def test_a_later_event_follows_an_item_that_an_amendment_renames(create_campaign):
    campaign = create_campaign("pick-up bra gem 50g; pick-up bra gem 10g; drop bra gem 50g")
    campaign.record_command("amend 4 pick-up bra rope")
    assert (campaign.list_items("Brakka"), campaign.list_place_items()) == (["gem"], ["rope"])


def test_events_that_depend_on_each_other_are_voided_together(create_campaign):
    assert create_campaign("pick-up bra rope; drop bra rope; void 4 5").list_place_items() == []


@pytest.mark.parametrize(
    ("line", "expected_place_items"),
    [
        ("drop bra torch -n all", ["torch#1", "torch#2 x2"]),
        ("drop bra torch 2kg -n all", ["torch x2"]),
        ("strip bra", ["torch#1", "torch#2 x2"]),
        ("retire bra", ["torch#1", "torch#2 x2"]),
    ],
)
def test_a_selection_of_all_includes_items_inserted_before_it(
    create_campaign, line, expected_place_items
):
    campaign = create_campaign(f"pick-up bra torch 2kg; {line}")
    campaign.run_script("insert 4 pick-up bra torch\ninsert 4 pick-up bra torch 1kg")
    assert campaign.list_place_items() == expected_place_items


def test_dress_recovers_items_inserted_before_the_strip(create_campaign):
    campaign = create_campaign(
        "pick-up bra rope; strip bra; dress bra; insert 4 pick-up bra hat 1kg --worn"
    )
    assert campaign.list_items("Brakka") == ["hat (worn)", "rope"]


def test_a_total_for_all_is_divided_by_the_corrected_count(create_campaign):
    campaign = create_campaign("pick-up bra 2 pie 1kg; change bra pie -n all --total 1kg")
    campaign.record_command("amend 4 pick-up bra 4 pie")
    assert (
        campaign.get_weight_kg("Brakka"),
        campaign.get_character("Brakka").items[0].weight_kg,
    ) == (1, 0.25)


def test_group_members_and_the_pick_up_source_are_fixed_when_recorded(create_campaign):
    campaign = create_campaign(
        "pick-up all torch; insert 3 add-character Aldo; insert 3 find torch"
    )
    assert (campaign.list_items("Aldo"), campaign.list_place_items()) == ([], ["torch"])


def test_a_correction_is_decided_against_the_state_at_its_point(create_campaign):
    campaign = create_campaign(
        "find idol 1kg; arrive Inn; pick-up bra rope; insert 4 pick-up wren idol"
    )
    assert (campaign.list_items("Wren"), campaign.list_place_items()) == (["idol"], [])
    assert "Brakka has no 'rope'" in campaign.expect_refusal("insert 5 drop bra rope")


def test_a_container_keeps_its_label_when_its_first_use_is_voided(create_campaign):
    campaign = create_campaign(
        "pick-up bra 2 sack; pick-up bra rope --in sack; pick-up bra torch --in sack"
    )
    campaign.run_script("pick-up bra dagger --in sack#2\ngive bra wren sack#1\nvoid 5")
    assert campaign.list_items("Wren") == ["sack", "sack/torch"]


def test_an_inserted_packing_uses_the_same_container(create_campaign):
    campaign = create_campaign("pick-up bra 2 sack; pick-up bra rope --in sack")
    campaign.record_command("insert 4 pick-up bra torch --in sack")
    assert campaign.list_items("Brakka") == ["sack#1", "sack#1/rope", "sack#1/torch", "sack#2"]


def test_a_fallback_container_stays_distinct_from_the_original(create_campaign):
    campaign = create_campaign(
        "pick-up bra 2 sack; pick-up bra rope --in sack; pick-up bra torch --in sack"
    )
    campaign.run_script("insert 5 drop bra sack#1\npick-up bra sack\ngive bra wren sack#1")
    assert campaign.list_items("Wren") == ["sack", "sack/rope"]


@pytest.mark.parametrize("correction", ["void 5", "amend 5 change bra vial --name tonic"])
def test_an_item_keeps_its_kind_id_through_a_change(create_campaign, correction):
    campaign = create_campaign(
        "pick-up bra vial 1kg; change bra vial --name elixir; give bra wren elixir"
    )
    campaign.record_command(correction)
    assert campaign.get_weight_kg("Wren") == 1


def test_reweigh_applies_to_earlier_and_later_units(create_campaign):
    campaign = create_campaign("pick-up bra 2 torch; give bra wren torch; reweigh torches 2 kg")
    campaign.record_command("pick-up wren torch")
    assert (campaign.get_weight_kg("Brakka", at=4), campaign.get_weight_kg("Wren")) == (4, 4)


def test_reweigh_sets_an_unknown_weight(create_campaign):
    assert create_campaign("pick-up bra relic -w ?; reweigh relic 3").get_weight_kg("Brakka") == 3


def test_reweigh_requires_was_for_an_ambiguous_name(create_campaign):
    campaign = create_campaign("pick-up bra gem 10g; pick-up bra gem 50g; give bra wren gem 10g")
    assert "Say which with --was" in campaign.expect_refusal("reweigh gem 20g")
    campaign.record_command("reweigh gem 20g --was 10g")
    assert (campaign.get_weight_kg("Brakka"), campaign.get_weight_kg("Wren")) == (0.05, 0.02)


def test_reweigh_distinguishes_weights_that_display_alike(create_campaign):
    campaign = create_campaign("pick-up bra rock 1.0001kg; pick-up wren rock 1.0002kg")
    assert "at 1.0001kg and 1.0002kg" in campaign.expect_refusal("reweigh rock 3kg")
    assert "--was 9 kg matches no rock" in campaign.expect_refusal("reweigh rock 3kg --was 9kg")
    assert "needs an item and a weight" in campaign.expect_refusal("reweigh big rock")
    campaign.record_command("reweigh rock 3kg --was 1.0002kg")
    assert (campaign.get_weight_kg("Brakka"), campaign.get_weight_kg("Wren")) == (1.0001, 3)


def test_reweigh_skips_a_weight_set_by_change(create_campaign):
    campaign = create_campaign(
        "pick-up bra skin 2kg; change bra skin --name rag -w 200g; pick-up wren rag"
    )
    campaign.record_command("reweigh skin 3kg")
    assert (
        campaign.get_weight_kg("Brakka", at=4),
        campaign.get_weight_kg("Brakka"),
        campaign.get_weight_kg("Wren"),
    ) == (3, 0.2, 0.2)
    assert "got its weight in event 5" in campaign.expect_refusal("reweigh rag 1kg")


@pytest.mark.parametrize("correction", ["reweigh log 2kg", "amend 4 pick-up bra 3 log 2kg"])
def test_a_selection_of_one_variant_survives_a_weight_correction(create_campaign, correction):
    campaign = create_campaign(
        "pick-up bra 3 log 1kg; change bra log --buoyant; drop bra log#2 -n all"
    )
    campaign.record_command(correction)
    assert (campaign.list_items("Brakka"), campaign.get_weight_kg("Brakka")) == (["log x2"], 4)


@pytest.mark.parametrize(
    ("corrections", "expected_kg"),
    [
        ("reweigh idol 5kg; amend 4 pick-up bra idol 7kg", 7),
        ("amend 4 pick-up bra idol 7kg; reweigh idol 5kg", 5),
        ("reweigh idol 5kg; reweigh idol 6kg; undo", 5),
        ("amend 4 pick-up bra idol 7kg; void 4", 0),
        ("void 4; amend 4 pick-up bra idol 7kg", 7),
        ("insert 4 pick-up bra idol; amend 5 pick-up bra 2 idol", 3),
        ("insert 4 pick-up bra idol; void 5", 1),
    ],
)
def test_the_latest_enabled_correction_wins(create_campaign, corrections, expected_kg):
    assert (
        create_campaign(f"pick-up bra idol 1kg; {corrections}").get_weight_kg("Brakka")
        == expected_kg
    )


def test_an_amended_spelling_refers_to_the_same_place(create_campaign):
    campaign = create_campaign(
        "arrive ford; find idol 1kg; arrive Inn; arrive ford; amend 4 arrive The Ford"
    )
    campaign.record_command("pick-up bra idol")
    assert (campaign.get_character("Brakka").place, campaign.list_place_items("The Ford")) == (
        "The Ford",
        [],
    )


@pytest.mark.parametrize(
    "lines",
    [
        "arrive Ford; find idol 1kg; pick-up bra idol; insert 5 enter-water bra",
        "arrive Frod; find idol 1kg; enter-water bra; pick-up bra idol; amend 4 arrive Ford",
    ],
)
def test_a_pick_up_searches_the_reachable_places(create_campaign, lines):
    campaign = create_campaign(lines)
    assert (campaign.list_items("Brakka"), campaign.list_place_items("Ford")) == (["idol"], [])


def test_dress_still_applies_after_its_place_is_voided(create_campaign):
    campaign = create_campaign(
        "arrive Ford; pick-up bra rope; strip bra; dress bra --from ford; void 4"
    )
    assert campaign.list_items("Brakka") == ["rope"]
