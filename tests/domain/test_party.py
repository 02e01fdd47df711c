"""Characters, effects, passengers, places and sessions."""

from datetime import date

import pytest

from tests.support.in_memory_campaign import TODAY, InMemoryCampaign, create_party_campaign


def list_character_places(campaign):
    return [character.place for character in campaign.get_replay().characters]


@pytest.mark.parametrize(
    ("lines", "expected_lift_kg"),
    [
        ("set aldo str=15", 200),
        ("set aldo lift=80 kg", 80),
        ("set aldo lift=80kg; set aldo lift=none", 100),
        ("effect aldo might str=+5", 200),
        ("effect aldo might str=+10; effect aldo hex str=-5", 200),
        ("effect aldo hex str=-5; effect aldo giant strength str:=20", 200),
        ("effect aldo hex str=-5; effect aldo HEX str=-10", 25),
        ("effect aldo hex str=-500", 0.8),
        ("effect aldo hex str=-5; set aldo str=20", 200),
        ("effect aldo giant strength str:=20; end-effect aldo giant", 100),
    ],
)
def test_stats_and_effects_set_the_lift(lines, expected_lift_kg):
    assert create_party_campaign(lines).get_character("Aldo").limit_kg == expected_lift_kg


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("add-character WREN", "already a character called Wren"),
        ("add-character all", "cannot be a character's name"),
        ("add-character str=10", "Put the name first."),
        ("set wren str=+2", "looks like a change"),
        ("set wren str=201", "from -25 to 200"),
        ("set wren str=2.5", "a whole number"),
        ("set wren str=2 str=3", "given twice"),
        ("set wren luck=3", "no stat 'luck'"),
        ("effect wren hex str=5", "could add to str or replace it"),
        ("effect wren hex str:=500", "from -25 to 200"),
        ("end-effect wren hex", "under no effect"),
        ("carry wren bra", "set Brakka body="),
        ("carry wren wren", "cannot carry Wren"),
        ("put-down bra wren", "not carrying Wren"),
        ("rules use gurps", "another game"),
        ("rules use hero6e", "misread"),
        ("session --date soon", "not a date"),
        ("session --date 5/11/2026", "ambiguous"),
        ("session --number all", "not a session's number"),
        ("session --number 0", "not a session's number"),
        *(
            (f"mark {name}", "already means a point")
            for name in ("now", "12", "#12", "S3", "today")
        ),
        ('note " "', "cannot be empty"),
    ],
)
def test_an_invalid_command_is_refused(line, message):
    assert message in create_party_campaign().expect_refusal(line)


def test_a_signed_stat_accepts_a_plus_sign():
    assert (
        InMemoryCampaign("add-character Ox st=+2½", "age-of-magic").get_character("Ox").limit_kg
        == 70
    )


def test_a_name_can_be_several_words():
    assert (
        create_party_campaign("add-character Old Tom str=5").get_character("Old Tom").limit_kg == 50
    )


def test_like_copies_the_stats_and_an_independent_inventory():
    campaign = create_party_campaign(
        "pick-up bra sack; pick-up bra rope --in sack; add-character Twin --like bra"
    )
    campaign.record_command("use twin rope")
    assert (campaign.list_items("Twin"), campaign.list_items("Brakka")) == (
        ["sack"],
        ["sack", "sack/rope"],
    )
    assert campaign.get_character("Twin").limit_kg == 150


def test_retire_drops_the_inventory_and_releases_passengers():
    campaign = create_party_campaign(
        "pick-up bra rope; carry bra wren; arrive Inn --who bra; retire bra"
    )
    assert campaign.list_place_items("Inn") == ["rope"]
    campaign.record_command("carry aldo wren")
    assert "nobody called" in campaign.expect_refusal("pick-up bra rope")


def test_a_passenger_adds_their_body_weight_and_load():
    campaign = create_party_campaign("pick-up wren ore 5kg; carry aldo wren; carry biscuit aldo")
    assert (campaign.get_weight_kg("Aldo"), campaign.get_weight_kg("Biscuit")) == (55, 125)
    campaign.record_command("put-down aldo wren")
    assert (campaign.get_weight_kg("Aldo"), campaign.get_weight_kg("Biscuit")) == (0, 70)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("carry bra wren", "Aldo is already carrying Wren"),
        ("carry wren aldo", "Aldo is carrying Wren"),
        ("enter-water wren", "goes where Aldo goes"),
        ("arrive Inn --who wren", "goes where Aldo goes"),
        ("set wren body=none", "needs their body weight"),
    ],
)
def test_a_passenger_has_one_carrier_and_cannot_move_independently(line, message):
    assert message in create_party_campaign("carry aldo wren").expect_refusal(line)


@pytest.mark.parametrize("group", ["aldo", "wren,aldo"])
def test_passengers_move_with_their_carrier(group):
    wren = create_party_campaign(
        f"carry aldo wren; arrive Lake --who {group}; enter-water {group}"
    ).get_character("Wren")
    assert (wren.place, wren.in_water) == ("Lake", True)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("", ["start"] * 4),
        ("arrive The Ford", ["The Ford"] * 4),
        ("arrive Inn --who wren,aldo", ["start", "Inn", "Inn", "start"]),
        ("arrive The Ford; arrive Inn; arrive ford", ["The Ford"] * 4),
        ("arrive Fordham; arrive Ford", ["Ford"] * 4),
    ],
)
def test_arrive_sets_the_place_of_each_character(lines, expected):
    assert list_character_places(create_party_campaign(lines)) == expected


def test_arrive_reports_the_items_left_at_the_previous_place():
    assert "idol" in str(create_party_campaign("find idol 1kg").record_command("arrive Inn"))


@pytest.mark.parametrize("last_line", ["arrive Inn --who wren", "carry bra wren", "retire wren"])
def test_the_party_place_follows_the_last_member_to_leave(last_line):
    campaign = create_party_campaign(f"arrive Inn --who bra,aldo; {last_line}; find idol 1kg")
    assert campaign.list_place_items("Inn") == ["idol"]


def test_sessions_are_numbered_and_dated():
    campaign = create_party_campaign(
        "session --date 5.1.2026; session The Ford --number 23; session"
    )
    sessions = campaign.model.stream.index.sessions
    assert [(session.number, session.title, session.date) for session in sessions] == [
        (0, "", None),
        (1, "", date(2026, 1, 5)),
        (23, "The Ford", TODAY),
        (24, "", TODAY),
    ]
    assert "cannot follow session 24" in campaign.expect_refusal("session --number 24")


def test_a_session_reports_active_effects_and_characters_in_the_water():
    output = str(
        create_party_campaign("effect wren hex str=-1; enter-water aldo").record_command("session")
    )
    assert all(word in output for word in ("Wren", "hex", "Aldo", "water"))


def test_a_rules_change_does_not_affect_earlier_events():
    campaign = create_party_campaign("pick-up aldo ore 20kg; rules use hero5e")
    assert [campaign.get_character("Aldo", point).penalties["dcv"] for point in (6, 7)] == [-2, -1]
