"""Audit intervals: the events that start and end them, and filtering by range."""

import pytest

from tests.support.in_memory_campaign import TODAY, InMemoryCampaign
from tracker.language.resolver.characters import resolve_character_ids
from tracker.language.resolver.positions import resolve_range
from tracker.projections.audit import build_audit
from tracker.views.audit import AuditView


def run_audit(campaign, characters=None, band=None, start=None, end=None, as_recorded=False):
    stream_range = resolve_range(campaign.model, start, end, TODAY, as_recorded)
    character_ids = resolve_character_ids(stream_range.model.stream, characters)
    return AuditView(build_audit(stream_range, character_ids, band)).build_data()


def list_bounds(intervals):
    return [
        (interval.character, interval.from_event, interval.until_event) for interval in intervals
    ]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("pick-up wren ore 7.5kg", []),
        ("pick-up wren ore 7.501kg; drop wren ore", [("Wren", 4, 5)]),
        ("pick-up bra ore 9kg; give bra wren ore", [("Wren", 5, None)]),
        ("pick-up wren ore 7kg; effect wren hex str=-3; end-effect wren hex", [("Wren", 5, 6)]),
        ("pick-up wren ore 9kg; set wren str=10", [("Wren", 4, 5)]),
        ("pick-up wren ore 9kg; retire wren", [("Wren", 4, 5)]),
        ("carry bra wren; retire wren", [("Brakka", 4, 5)]),
        ("set wren body=9kg; carry bra wren; pick-up wren ore 7kg", [("Brakka", 6, None)]),
        (
            "pick-up bra ore 9kg; pick-up wren ore 7kg; strip wren --to bra; dress wren",
            [("Brakka", 6, 7)],
        ),
    ],
)
def test_an_interval_starts_and_ends_with_the_overload(create_campaign, lines, expected):
    assert list_bounds(run_audit(create_campaign(lines)).spells) == expected


def test_entering_the_water_can_start_an_interval():
    campaign = InMemoryCampaign(
        "add-character Ox st=2.5\npick-up ox ore 16kg\nenter-water ox", "age-of-magic"
    )
    assert list_bounds(run_audit(campaign).spells) == [("Ox", 4, None)]


def test_a_rules_change_can_start_an_interval(create_campaign):
    campaign = create_campaign("pick-up wren ore 18.75kg; rules use hero5e")
    assert list_bounds(run_audit(campaign, band="heavy").spells) == [("Wren", 5, None)]


SESSION_LINES = """
session; pick-up wren ore 9kg
session; pick-up wren bell 11kg; pick-up bra idol 22kg
session; drop wren bell; drop wren ore
session
"""  # Sessions start at events 4, 6, 9 and 12.
WREN_BOUNDS, BRAKKA_BOUNDS = ("Wren", 5, 11), ("Brakka", 8, None)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [WREN_BOUNDS, BRAKKA_BOUNDS]),
        ({"characters": "bra"}, [BRAKKA_BOUNDS]),
        ({"band": "heavy"}, [("Wren", 7, 10)]),
        ({"start": "s3"}, [WREN_BOUNDS, BRAKKA_BOUNDS]),
        ({"start": "11"}, [WREN_BOUNDS, BRAKKA_BOUNDS]),
        ({"start": "s4"}, [BRAKKA_BOUNDS]),
        ({"end": "s1"}, [("Wren", 5, None)]),
    ],
)
def test_an_interval_that_overlaps_the_range_keeps_its_actual_start(
    create_campaign, filters, expected
):
    assert list_bounds(run_audit(create_campaign(SESSION_LINES), **filters).spells) == expected


@pytest.mark.parametrize(("end", "peak_kg", "band"), [("now", 20, "heavy"), ("s1", 9, "burdened")])
def test_the_peak_excludes_events_after_the_range(create_campaign, end, peak_kg, band):
    campaign = create_campaign(SESSION_LINES)
    run_audit(campaign)  # Advance the load projection past `end`, which must not affect the result.
    [interval] = run_audit(campaign, "wren", end=end).spells
    assert (interval.peak_load_kg, interval.worst_band, interval.from_session) == (peak_kg, band, 1)


def test_a_correction_moves_an_interval_except_as_recorded(create_campaign):
    campaign = create_campaign(f"{SESSION_LINES}; reweigh ore 1kg")
    assert list_bounds(run_audit(campaign, "wren").spells) == [("Wren", 7, 10)]
    assert list_bounds(run_audit(campaign, "wren", end="s3", as_recorded=True).spells) == [
        WREN_BOUNDS
    ]


def test_water_intervals_are_listed_separately(create_campaign):
    campaign = create_campaign(
        "pick-up wren ore 20kg; enter-water wren; ruling wren sinks; leave-water wren; "
        "pick-up bra ore; enter-water bra"
    )
    [interval] = run_audit(campaign).water
    assert (list_bounds([interval]), interval.water) == ([("Wren", 5, 7)], "sinks")
