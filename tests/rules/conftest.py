import pytest

from tests.support.in_memory_campaign import InMemoryCampaign


@pytest.fixture
def build_character():
    """Return a function that builds the `replay` data of a character with `stats` and `items`."""

    def build_character_data(rules, stats, *items, is_in_water=False):
        lines = [f"add-character A {stats}", *(f"pick-up A {item}" for item in items)]
        lines += ["enter-water A"] * is_in_water
        return InMemoryCampaign("\n".join(lines), rules).get_character("A")

    return build_character_data
