"""A place as a point: the last position at which the party was there."""

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker

pytestmark = pytest.mark.usefixtures("campaign")


def record_script(lines):
    """Record `lines`, which are separated by '|', from event 4 on."""
    run_tracker("run -", lines.replace("|", "\n"))


def get_event_number(point, *options):
    return get_json(["replay", "--at", point, *options])["at"]["event"]


@pytest.mark.parametrize(
    ("lines", "point", "expected_number"),
    [
        ("arrive The Old Ford|note a|arrive Town", "old ford", 5),
        ("arrive The Old Ford|note a|arrive Town", "FORD", 5),
        ("arrive Ford|arrive Town|note a", "the town", 6),
        ("arrive Ford|arrive Town|arrive ford|note a|arrive Town", "Ford", 7),
        ("arrive Ford|arrive Town --who Wren|note a|arrive Town --who Brakka|note b", "Ford", 6),
        ("arrive Ford|arrive Cave --who Wren|note a|retire Wren|note b|arrive Town", "Cave", 6),
        ("add-character Ox --animal|arrive Ford|arrive Town --who Wren,Brakka|note a", "Ford", 6),
        ("arrive Ford|mark Ford crossing|note a|arrive Town", "Ford", 5),
        ("session|arrive s1|arrive Town", "s1", 6),
        ("arrive Ford|note a|arrive Town|note b|void 6", "Ford", 7),
        ("arrive Ford|note a|arrive Town|amend 4 arrive Bridge", "Bridge", 5),
    ],
)
def test_a_place_resolves_to_the_last_event_there(lines, point, expected_number):
    record_script(lines)
    assert get_event_number(point) == expected_number


def test_a_place_resolves_from_stored_snapshots():
    record_script("arrive Ford|note a|arrive Town" + "|note b" * 1200)
    assert get_event_number("ford") == get_event_number("ford", "--as-recorded") == 5


def test_insert_at_a_place_precedes_the_departure():
    record_script("arrive Ford|note a|arrive Town")
    run_tracker("insert ford find idol 9kg")
    assert "at Ford" in run_tracker("where idol")


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ("tower", "could be 'East Tower' or 'West Tower'"),
        ("Harbur", "Did you mean 'Harbour'"),
        ("start", "'start' is not a point"),
    ],
)
def test_an_unclear_place_is_refused(point, message):
    record_script("arrive East Tower|arrive West Tower|arrive Harbour")
    assert message in expect_refusal(f"replay --at {point}")
