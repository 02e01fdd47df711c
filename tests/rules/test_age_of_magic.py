import pytest

BASIC_LIFT = [
    1.25, 1.5, 1.75, 2, 2.25, 2.5, 3, 3.5, 4, 4.5, 5, 5.5, 6.5, 7.5, 8.5, 10, 11.5, 13, 15, 17.5, 20
]  # fmt: skip
PENALTY_KEYS = (
    "co",
    "martial_arts",
    "tired_light",
    "tired_medium",
    "tired_strenuous",
    "tired_every",
)


@pytest.mark.parametrize(
    ("stats", "lift"),
    [
        *((f"st={(index - 10) / 2}", kg) for index, kg in enumerate(BASIC_LIFT)),
        ("st=5½", 23),
        ("st=-5½", 1.125),
        ("st=-1/2", 4.5),
        ("st=+10", 80),
        ("st=-10", 0.3125),
        ("st=+4 lift_roll=10½", 22.5),
        ("st=+4 lift_roll=-6", 15),
        ("st=+4 swim_roll=10", 15),
    ],
)
def test_lift(build_character, stats, lift):
    assert build_character("age-of-magic", stats).room_kg == lift


@pytest.mark.parametrize(
    ("kg", "expected_values"),
    [
        (10, (2, 4, 1, 4, 7, "hour")),
        (20, (1, 2, 2, 6, 10, "hour")),
        (30, (0, 0, 4, 9, 14, "hour")),
        (40, (-2, -4, 7, 13, 19, "hour")),
        (50, (-4, -8, 11, 18, None, "hour")),
        (70, (-6, -12, 17, None, None, "minute")),
        (71, (-6, -12, None, None, None, None)),
    ],
)
def test_penalties_by_band(build_character, kg, expected_values):
    penalties = build_character("age-of-magic", "st=2.5", f"ore {kg}kg").penalties
    assert penalties == dict(zip(PENALTY_KEYS, expected_values, strict=True))


@pytest.mark.parametrize(
    ("items", "load", "land_band", "water_band", "water"),
    [
        (["ore 10kg"], 10, "unencumbered", "light", "swims"),
        (["mail 20kg --worn", "ore 6kg"], 16, "light", "heavy", "swims"),
        (["mail 20kg", "ore 6kg"], 26, "average", "extreme", "treads"),
        (["ore 70kg"], 70, "extreme", "over-limit", "sinks"),
        (["ore 70.001kg"], 70.001, "over-limit", "over-limit", "sinks"),
        (["pack 2kg --worn", "ore 9kg --in pack"], 10, "unencumbered", "light", "swims"),
    ],
)
def test_worked_examples(build_character, items, load, land_band, water_band, water):
    land, swimmer = (
        build_character("age-of-magic", "st=+2½", *items, is_in_water=is_in_water)
        for is_in_water in (False, True)
    )
    assert (land.load_kg, land.band, swimmer.band) == (load, land_band, water_band)
    assert land.water == swimmer.water == water


def test_in_the_water_the_swimming_roll_counts_and_buoyant_items_do_not(build_character):
    stats, items = "st=2.5 lift_roll=20 swim_roll=4", ["ore 6kg", "log 30kg --buoyant"]
    character = build_character("age-of-magic", stats, *items, is_in_water=True)
    assert (character.weight_kg, character.load_kg, character.limit_kg, character.band) == (
        36,
        6,
        42,
        "unencumbered",
    )
