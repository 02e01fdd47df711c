import pytest

from tests.support.in_memory_campaign import InMemoryCampaign


@pytest.mark.parametrize(
    ("bag_options", "kg"),
    [("", 42), ("--contents 0", 2), ("--contents 50 --ignores 5kg", 17), ("--ignores 99kg", 2)],
)
def test_a_container_applies_its_percentage_and_then_its_ignored_weight(
    build_character, bag_options, kg
):
    assert (
        build_character("hero", "", f"bag 2kg {bag_options}", "ore 40kg --in bag").weight_kg == kg
    )


def test_the_contents_of_a_buoyant_container_use_their_own_flag():
    campaign = InMemoryCampaign("""
        add-character A
        pick-up A barrel 30kg --buoyant
        pick-up A ore 4kg --in barrel
        pick-up A cork 9kg --in barrel --buoyant
    """)
    assert campaign.assess_character("A").water_load == 4 * 10**12


def test_a_passenger_adds_body_and_gear_and_a_fifth_of_the_body_in_water():
    campaign = InMemoryCampaign(
        """
        add-character A st=5
        add-character B body=50kg
        pick-up B mail 8kg --worn
        carry A B
        """,
        "age-of-magic",
    )
    assert (campaign.get_character("A").load_kg, campaign.get_character("B").load_kg) == (58, 4)
    campaign.record_command("enter-water A")
    assert campaign.get_character("A").load_kg == 18


@pytest.mark.parametrize(
    ("stats", "effects", "kg"),
    [
        ("", ["a str=+5", "b str=+3"], 300),
        ("", ["a str=+5", "a str=+3"], 150),
        ("", ["a str=+1", "b str:=19"], 400),
        ("str=-20", ["a str=-30"], 0.8),
        ("lift=60kg", [], 60),
        ("lift=60kg", ["a str=+5"], 120),
        ("", ["a lift=+20kg"], 120),
    ],
)
def test_effects(stats, effects, kg):
    lines = [f"add-character A {stats}", *(f"effect A {effect}" for effect in effects)]
    assert InMemoryCampaign("\n".join(lines)).get_character("A").limit_kg == kg


def test_a_ruling_applies_until_the_character_leaves_the_water():
    campaign = InMemoryCampaign(
        "add-character A\npick-up A ore 90kg\nenter-water A\nruling A swims"
    )
    assert (campaign.get_character("A").water, campaign.get_character("A").notes) == ("swims", [])
    campaign.record_command("leave-water A")
    campaign.record_command("enter-water A")
    assert campaign.get_character("A").water == "sinks"
