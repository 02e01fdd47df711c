"""Parsing and formatting weights and counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.in_memory_campaign import create_party_campaign
from tracker.domain.weights import (
    GRAM,
    KG,
    LB,
    MAX_WEIGHT,
    format_exact_weight,
    format_weight_number,
)
from tracker.language.literals import parse_weight


def get_exact_weight(campaign, name):
    return campaign.assess_character(name).weight


@pytest.mark.parametrize(
    ("weight_text", "expected"),
    [
        ("2.5kg", 2500 * GRAM),
        ("2,5 kg", 2500 * GRAM),
        ("500 g", 500 * GRAM),
        ("3 lb", 3 * LB),
        ("3LBS", 3 * LB),
        ("8 oz", LB // 2),
        ("1/2 lb", LB // 2),
        ("½ lb", LB // 2),
        ("1 1/2 lb", 3 * LB // 2),
        ("1 lb 4 oz", 5 * LB // 4),
        ("0,250 kg", 250 * GRAM),
        ("1,200.5 kg", 1_200_500 * GRAM),
        ("0kg", 0),
    ],
)
@pytest.mark.parametrize("template", ["idol {}", 'idol -w "{}"'])
def test_a_weight_is_parsed_exactly(template, weight_text, expected):
    campaign = create_party_campaign(f"pick-up wren {template.format(weight_text)}")
    assert (campaign.list_items("Wren"), get_exact_weight(campaign, "Wren")) == (["idol"], expected)


@pytest.mark.parametrize(("units", "expected"), [("kg", 2 * KG), ("lb", 2 * LB)])
def test_a_bare_number_is_in_the_campaigns_unit(units, expected):
    assert (
        get_exact_weight(create_party_campaign("pick-up wren idol -w 2", units=units), "Wren")
        == expected
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("1,200 kg", "ambiguous"),
        ("nan kg", "not a weight"),
        ("-w inf", "not a weight"),
        ("1e3kg", "not a weight"),
        ("1/0 lb", "not a weight"),
        ("-2kg", "negative"),
        ("-w -2kg", "negative"),
        ("1kg -w 2kg", "twice"),
        ("-n 2 -w 1kg --total 5kg", "disagree"),
        ("1kg -n 0", "from 1 to"),
        ("1kg -n 1.5", "not a count"),
        ("1kg --contents 101", "0 to 100"),
    ],
)
def test_an_invalid_weight_count_or_percentage_is_refused(words, message):
    assert message in create_party_campaign().expect_refusal(f"pick-up wren idol {words}")


def test_a_total_is_shared_among_the_units():
    campaign = create_party_campaign("pick-up wren 20 arrows --total 1lb; use wren 7 arrows")
    assert get_exact_weight(campaign, "Wren") == LB * 65 // 100


@pytest.mark.parametrize(
    "lines",
    [
        "pick-up all 3 loaf --total 1kg --split",
        "pick-up wren 3 loaf --total 1kg; give wren all 3 loaf --split",
        "find 3 loaf --total 1kg; pick-up all loaf",
    ],
)
def test_shares_of_a_total_add_up_exactly(lines):
    campaign, names = create_party_campaign(lines), ("Brakka", "Wren", "Aldo")
    assert [campaign.list_items(name) for name in names] == [["loaf"]] * 3
    assert sum(get_exact_weight(campaign, name) for name in names) == KG


def test_an_unknown_weight_adds_zero_and_increments_unknown_count():
    wren = create_party_campaign("pick-up wren 2 relic -w ?").get_character("Wren")
    assert (wren.weight_kg, wren.unknown_count, wren.items[0].weight_kg) == (0, 2, None)


@pytest.mark.parametrize(
    ("grams", "expected"),
    [(10_004, "10.004"), (9_999, "9.999"), (10_000, "10"), (12_344, "12.344")],
)
def test_formatting_keeps_the_digits_that_decide_a_band(grams, expected):
    assert format_weight_number(grams * GRAM, "kg", edges=[10 * KG]) == expected


@given(st.integers(0, MAX_WEIGHT), st.sampled_from(["kg", "lb"]))
def test_parse_weight_inverts_format_exact_weight(nanograms, units):
    assert parse_weight(format_exact_weight(nanograms, units), units) == nanograms
