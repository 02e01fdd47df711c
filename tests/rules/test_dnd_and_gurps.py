import pytest

from tracker.domain.weights import KG, LB


def convert_to_pounds(kg):
    return round(kg * KG / LB, 6)


@pytest.mark.parametrize(
    ("stats", "capacity"),
    [
        ("str=13", 195),
        ("str=14 powerful_build=yes", 420),
        ("str=16 size=large", 480),
        ("str=22 size=huge", 1320),
        ("size=tiny", 75),
        ("size=small powerful_build=yes", 150),
        ("size=gargantuan powerful_build=yes", 1200),
        ("lift=200lb size=large", 400),
    ],
)
def test_carrying_capacity(build_character, stats, capacity):
    character = build_character("dnd5e", stats)
    assert (convert_to_pounds(character.room_kg), convert_to_pounds(character.limit_kg)) == (
        capacity,
        2 * capacity,
    )


@pytest.mark.parametrize(
    ("rules", "stats", "lb", "penalties", "water"),
    [
        ("dnd5e", "", 150, {"speed": 30}, "swims"),
        ("dnd5e", "", 151, {"speed": 5}, "sinks"),
        ("dnd5e", "", 301, {"speed": 0}, "sinks"),
        ("dnd5e-variant", "", 51, {"speed": 20, "disadvantage": False}, "swims"),
        ("dnd5e-variant", "", 101, {"speed": 10, "disadvantage": True}, "swims"),
        ("dnd5e-variant", "", 151, {"speed": 5, "disadvantage": True}, "sinks"),
        ("dnd5e-variant", "speed=15", 101, {"speed": 0, "disadvantage": True}, "swims"),
        ("dnd5e-variant", "size=large", 100, {"speed": 30, "disadvantage": False}, "swims"),
    ],
)
def test_speed(build_character, rules, stats, lb, penalties, water):
    character = build_character(rules, stats, f"ore {lb}lb")
    assert (character.penalties, character.water) == (penalties, water)


def test_fifty_coins_weigh_a_pound(build_character):
    assert convert_to_pounds(build_character("dnd5e", "", "30 gp", "20 sp").weight_kg) == 1


@pytest.mark.parametrize(
    ("stats", "lift", "moves", "dodges"),
    [
        ("st=8 move=7 dodge=10", 13, [7, 5, 4, 2, 1], [10, 9, 8, 7, 6]),
        ("st=11 move=4", 24, [4, 3, 2, 1, 1], [8, 7, 6, 5, 4]),
        ("st=7 move=0 dodge=3", 9.8, [0, 0, 0, 0, 0], [3, 2, 1, 1, 1]),
    ],
)
def test_gurps_levels(build_character, stats, lift, moves, dodges):
    assert convert_to_pounds(build_character("gurps", stats).room_kg) == lift
    characters = [
        build_character("gurps", stats, f"ore {lift * multiple:.1f}lb")
        for multiple in (1, 2, 3, 6, 10)
    ]
    assert [character.penalties["move"] for character in characters] == moves
    assert [character.penalties["dodge"] for character in characters] == dodges
    assert [character.penalties["swimming_skill"] for character in characters] == [
        0,
        -2,
        -4,
        -6,
        -8,
    ]
    assert {character.water for character in characters} == {"swims"}


def test_gurps_at_an_edge_and_past_the_limit(build_character):
    assert build_character("gurps", "st=15", "ore 90lb").band == "light"
    over_limit = build_character("gurps", "", "ore 201lb")
    assert (over_limit.penalties, over_limit.water) == (
        {"move": 0, "dodge": 4, "swimming_skill": -8},
        "sinks",
    )
