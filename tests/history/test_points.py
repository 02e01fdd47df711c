"""Resolving points and ranges, with and without `--as-recorded`."""

import pytest

from tests.support.in_memory_campaign import TODAY
from tracker.domain.errors import Refusal
from tracker.language.resolver.positions import resolve_range

SESSION_LINES = """
session --date 2026-01-10; pick-up bra idol 22kg; mark The Ambush
session --date 2026-01-17; mark camp; mark camp
session --date 2026-01-24; note dawn
"""  # Events 4 to 6, 7 to 9, and 10 and 11.


@pytest.mark.parametrize(
    ("point", "event_number"),
    [
        *(
            (text, 9)
            for text in ("session2", "s2", "Session 2", "session-2", "s2:end", "2026-01-17")
        ),
        ("session2:start", 7),
        ("session0", 3),
        ("5", 5),
        ("#5", 5),
        ("ambush", 6),
        ("2026-01-16", 6),
        ("20 Jan 2026", 9),
        ("today", 11),
        ("NOW", 11),
    ],
)
def test_a_point_resolves_to_its_event(create_campaign, point, event_number):
    assert create_campaign(SESSION_LINES).get_replay(point).at.event == event_number


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ("session9", "Try session1, session2, session3"),
        ("99", "They run from 1 to 11."),
        ("0", "They run from 1 to 11."),
        ("camp", "marks events 8 and 9"),
        ("ambsuh", "Did you mean 'The Ambush'?"),
        ("2025-12-31", "No session was played on or before"),
        ("whenever", "Try session1"),
    ],
)
def test_an_unknown_point_lists_the_valid_ones(create_campaign, point, message):
    with pytest.raises(Refusal) as refusal:
        create_campaign(SESSION_LINES).get_replay(point)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("start", "end", "event_numbers"),
    [("s2", "s2", [7, 8, 9]), ("2026-01-24", None, [10, 11]), ("5", "ambush", [5, 6])],
)
def test_a_session_or_date_as_the_range_start_resolves_to_its_first_event(
    create_campaign, start, end, event_numbers
):
    stream_range = resolve_range(create_campaign(SESSION_LINES).model, start, end, TODAY)
    assert (
        stream_range.model.stream.numbers[stream_range.start : stream_range.stop] == event_numbers
    )


def test_a_reversed_range_is_refused(create_campaign):
    with pytest.raises(Refusal, match="comes after"):
        resolve_range(create_campaign(SESSION_LINES).model, "s3", "s1", TODAY)


CORRECTED_LINES = """
session; pick-up bra idol 22kg; mark found; amend 5 pick-up bra idol 12kg
session; amend 5 pick-up bra idol 2kg; insert 6 pick-up bra ore 1kg
"""


@pytest.mark.parametrize(
    ("point", "recorded_kg", "corrected_kg"),
    [
        ("5", 22, 2),
        ("found", 22, 2),
        ("7", 12, 2),
        ("session1", 12, 3),
        ("session1:end", 12, 3),
        ("session2:start", 12, 3),
        ("session2", 3, 3),
        ("now", 3, 3),
    ],
)
def test_as_recorded_ignores_later_corrections(create_campaign, point, recorded_kg, corrected_kg):
    campaign = create_campaign(CORRECTED_LINES)
    weights = [
        campaign.get_replay(point, as_recorded).characters[0].weight_kg
        for as_recorded in (True, False)
    ]
    assert weights == [recorded_kg, corrected_kg]


def test_as_recorded_includes_an_undone_event(create_campaign):
    campaign = create_campaign("pick-up bra idol 22kg; undo")
    assert campaign.get_replay(4, as_recorded=True).characters[0].weight_kg == 22
