"""Each limit is inclusive: the maximum is accepted, and the next value is refused."""

import pytest

from tests.support.in_memory_campaign import create_party_campaign


@pytest.mark.parametrize(
    ("line", "limit"),
    [
        ("pick-up wren {} 1kg", 200),
        ("add-character {}", 200),
        ("arrive {}", 200),
        ("mark {}", 200),
        ("session {}", 200),
        ("effect wren {} str=+1", 200),
        ("change wren torch --name {}", 200),
        ("note {}", 2000),
        ("drop wren torch --note {}", 2000),
        ("void 6 --note {}", 2000),
    ],
)
def test_text_length_is_limited(line, limit):
    campaign = create_party_campaign("pick-up wren torch")
    assert f"the limit is {limit:,}" in campaign.expect_refusal(line.format("剣" * (limit + 1)))
    campaign.record_command(line.format("剣" * limit))


@pytest.mark.parametrize(
    ("at_limit", "over_limit"),
    [
        ("1000000000 sand 1g", "1000000001 sand 1g"),
        ("moon 1000000000kg", "moon 1000000000.001kg"),
        ("2 moon 500000000kg", "3 moon 500000000kg"),
        ("sand 1g", f"{'9' * 5000} sand 1g"),
    ],
    ids=["count", "weight", "total", "digits"],
)
def test_counts_and_weights_are_limited(at_limit, over_limit):
    campaign = create_party_campaign(f"pick-up wren {at_limit}")
    assert "1,000,000,000" in campaign.expect_refusal(f"pick-up aldo {over_limit}")


def test_a_large_count_is_stored_as_one_stack():
    campaign = create_party_campaign(
        "pick-up all 1,000,000,000 sand 1g --split; drop wren 333,333,332 sand"
    )
    assert campaign.list_items("Wren") == ["sand"]


def test_container_depth_is_limited():
    box_lines = (f"pick-up wren box{index + 1} 1g --in box{index}" for index in range(32))
    campaign = create_party_campaign(
        ";".join(["pick-up wren box0 1g; pick-up wren crate 1g", *box_lines])
    )
    assert "at most 32 deep" in campaign.expect_refusal("pick-up wren gem 1g --in box32")
    assert "at most 32 deep" in campaign.expect_refusal("pack wren box0 --in crate")


def test_passenger_depth_is_limited():
    campaign = create_party_campaign(
        ";".join(f"add-character imp{index} body=1kg" for index in range(34))
    )
    campaign.run_script("\n".join(f"carry imp{index} imp{index + 1}" for index in range(32)))
    assert "at most 32 deep" in campaign.expect_refusal("carry imp32 imp33")
    assert "at most 32 deep" in campaign.expect_refusal("carry imp33 imp0")


def test_control_characters_are_replaced_with_control_pictures():
    campaign = create_party_campaign()
    campaign.record_command(["pick-up", "wren", "\x1b[2Jorb\x07", "1kg"])
    assert campaign.list_items("Wren") == ["␛[2Jorb␇"]
