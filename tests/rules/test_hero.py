import pytest

LIFT = {
    -25: 0.8, -23: 1, -20: 1.6, -18: 2, -15: 3.2, -13: 4, -10: 6.4, -8: 8, -5: 12.5, -3: 16, 0: 25,
    3: 37, 5: 50, 8: 75, 10: 100, 13: 150, 15: 200, 18: 300, 20: 400, 23: 600, 25: 800, 28: 1200,
    30: 1600, 35: 3200, 40: 6400, 45: 12_500, 50: 25_000, 70: 400_000, 90: 6_400_000,
    95: 12_500_000, 100: 25_000_000,
    11: 115, 12: 132, 14: 174, 17: 264, -1: 21.8, 200: 25 * 2**40,
}  # fmt: skip


@pytest.mark.parametrize(("strength", "kg"), LIFT.items())
def test_lift(build_character, strength, kg):
    assert build_character("hero", f"str={strength}").limit_kg == kg
    assert build_character("hero5e", f"str={strength}").limit_kg == kg


@pytest.mark.parametrize(
    ("items", "band", "dcv", "move", "penalty", "swim", "noncombat_swim", "water"),
    [
        (["underwear 200g"], "unencumbered", 0, 6, 0, 2, 4, "swims"),
        (["clothes 1kg --worn"], "unencumbered", 0, 6, -1, 1, 3, "swims"),
        (["a 4.4kg", "b 3.7kg", "c 1.9kg"], "unencumbered", 0, 6, -1, 1, 3, "swims"),
        (["ore 10.001kg"], "burdened", -2, 5, -2, 0, 2, "struggles"),
        (["ore 15kg"], "burdened", -2, 5, -2, 0, 2, "struggles"),
        (["ore 20kg"], "burdened", -2, 5, -2, 0, 2, "struggles"),
        (["ore 25kg"], "burdened", -2, 5, -4, -2, 0, "treads"),
        (["ore 30kg"], "heavy", -4, 4, -4, -2, 0, "treads"),
        (["ore 30.001kg"], "heavy", -4, 4, -8, -6, -4, "sinks"),
        (["cork 40kg --buoyant"], "heavy", -4, 4, 0, 2, 4, "swims"),
        (["ore 100kg"], "straining", -10, 1, -512, -510, -508, "sinks"),
        (["ore 100.001kg"], "over-limit", -10, 0, -512, -510, -508, "sinks"),
        (["underwear 200g", "ring 1g"], "unencumbered", 0, 6, -1, 1, 3, "swims"),
        (["underwear 200g", "ore 9.9kg"], "burdened", -2, 5, -2, 0, 2, "struggles"),
        (["underwear 200g", "cork 1kg --buoyant"], "unencumbered", 0, 6, 0, 2, 4, "swims"),
        (["underwear 200g --not-worn"], "unencumbered", 0, 6, -1, 1, 3, "swims"),
    ],
)
def test_worked_examples(
    build_character, items, band, dcv, move, penalty, swim, noncombat_swim, water
):
    character = build_character("hero", "", *items)
    keys = ("dcv", "dex", "move", "swim_penalty", "swim", "swim_noncombat")
    assert (character.band, character.water) == (band, water)
    assert [character.penalties[key] for key in keys] == [
        dcv,
        dcv,
        move,
        penalty,
        swim,
        noncombat_swim,
    ]


@pytest.mark.parametrize(
    ("kg", "dcv", "percent", "move"),
    [(10, 0, 100, 6), (25, -2, 80, 5), (50, -4, 60, 4), (75, -6, 40, 2), (90, -8, 20, 1),
     (95, -10, None, 1), (101, -10, 0, 0)],
)  # fmt: skip
def test_penalties_by_band(build_character, kg, dcv, percent, move):
    penalties = build_character("hero", "", f"ore {kg}kg").penalties
    assert [penalties[key] for key in ("dcv", "move_percent", "move")] == [dcv, percent, move]


@pytest.mark.parametrize("step", range(1, 11))
def test_each_tenth_of_the_lift_doubles_the_swimming_penalty(build_character, step):
    for kg in (step * 10 - 9.999, step * 10):
        assert build_character("hero", "", f"ore {kg:.3f}kg").penalties["swim_penalty"] == -(
            2 ** (step - 1)
        )


def test_a_load_above_the_lift_sinks_at_any_swimming_speed(build_character):
    assert build_character("hero", "swimming=1000", "ore 100kg").water == "swims"
    assert build_character("hero", "swimming=1000", "ore 100.001kg").water == "sinks"


@pytest.mark.parametrize(
    ("running", "kg", "move"), [(1, 90, 1), (0, 95, 0), (7.5, 90, 2), (7, 90, 1)]
)
def test_move_rounds_halves_up_and_is_at_least_one_inch_if_running_is_positive(
    build_character, running, kg, move
):
    assert build_character("hero", f"running={running}", f"ore {kg}kg").penalties["move"] == move


@pytest.mark.parametrize(("swimming", "end"), [(0, 0), (1, 1), (7, 1), (7.5, 1), (8, 2), (13, 3)])
def test_end_cost_uses_swimming_before_the_penalty(build_character, swimming, end):
    assert build_character("hero", f"swimming={swimming}", "ore 35kg").penalties["swim_end"] == end


def test_non_numeric_penalties_are_notes(build_character):
    assert build_character("hero", "", "ore 100kg").notes == [
        'at most 1" a Phase',
        "a step or two at most",
    ]
    assert build_character("hero", "", "ore 101kg", is_in_water=True).notes == [
        "cannot move",
        "may drown",
    ]


@pytest.mark.parametrize(
    ("kg", "dcv", "inches", "end"),
    [(10, 0, 0, 0), (24, -1, 0, 0), (25, -2, 1, 1), (50, -3, 2, 2), (75, -4, 4, 3), (90, -5, 8, 4)],
)
def test_the_published_table(build_character, kg, dcv, inches, end):
    for rules, scale in (("hero5e", 1), ("hero6e", 2)):
        character = build_character(rules, "", f"ore {kg}kg")
        move, swim = (max(0, stat - inches) * scale for stat in (6, 2))
        assert character.penalties == {
            "dcv": dcv,
            "dex": dcv,
            "move": move,
            "swim": swim,
            "end_per_turn": end,
        }
        assert character.water == ("swims" if swim else "treads")


def test_past_the_published_limit(build_character):
    character = build_character("hero6e", "running=40 swimming=40", "ore 101kg")
    assert (character.penalties["move"], character.penalties["dcv"], character.water) == (
        0,
        -5,
        "sinks",
    )


@pytest.mark.parametrize(
    ("strength", "kg"), [(-1, 0), (0, 0), (1, 8), (2, 16), (3, 25), (4, 38), (5, 50)]
)
def test_sixth_edition_lift_at_low_strength(build_character, strength, kg):
    assert build_character("hero6e", f"str={strength}").limit_kg == kg


def test_with_zero_lift_zero_load_is_the_first_band_and_any_other_is_over_limit(build_character):
    assert build_character("hero6e", "str=0").band == "unencumbered"
    assert build_character("hero6e", "str=0", "pin 0.001g").band == "over-limit"
    assert build_character("hero", "lift=0kg", "pin 1g").water == "sinks"
