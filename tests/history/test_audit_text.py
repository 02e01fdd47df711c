"""The text of `audit`: its summary, and overloads that stripping interrupted."""

import re

import pytest

from tests.support.cli import get_json, run_tracker

pytestmark = pytest.mark.usefixtures("campaign")

CROSSING_LINES = "pick-up Wren ore 9kg|strip Wren|enter-water Wren|leave-water Wren|dress Wren"


def record_script(lines):
    """Record `lines`, which are separated by '|', from event 4 on."""
    run_tracker("run -", lines.replace("|", "\n"))


def list_summary_rows(options=""):
    table = run_tracker(f"audit {options}").partition("\n\n")[0]
    return [re.split(r" {2,}", line.strip()) for line in table.splitlines()]


def list_overload_starts(options=""):
    text = run_tracker(f"audit {options}")
    return list(map(int, re.findall(r"became overloaded in session \d+ at event (\d+)", text)))


def test_the_summary_has_the_current_band_and_the_first_time_in_the_worst():
    record_script("pick-up Wren ore 9kg|pick-up Wren idol 11kg|drop Wren idol|pick-up Wren idol")
    record_script("drop Wren idol|enter-water Wren")
    assert list_summary_rows() == [
        ["Now", "Worst", "First reached"],
        ["Brakka", "unencumbered", "unencumbered"],
        [
            "Wren",
            "burdened, struggles",
            "heavy",
            "in session 0 at event 5, picking up idol (11 kg)",
        ],
    ]


def test_the_summary_covers_only_the_range_and_the_named_characters():
    record_script("pick-up Wren idol 20kg|drop Wren idol|pick-up Wren ore 9kg|note a|retire Wren")
    record_script("note b")
    cause = "in session 0 at event 6, picking up ore (9 kg)"
    assert list_summary_rows("Wren --from 7 --to 7") == [
        ["At event 7", "Worst", "First reached"],
        ["Wren", "burdened", "burdened", cause],
    ]
    assert list_summary_rows("--from 7")[2] == ["Wren", "retired", "burdened", cause]
    assert [row[0] for row in list_summary_rows("--from 9")[1:]] == ["Brakka"]


def test_stripping_interrupts_an_overload_only_in_json():
    record_script(f"{CROSSING_LINES}|strip Wren|dress Wren|drop Wren ore")
    text = run_tracker("audit")
    assert list_overload_starts() == list_overload_starts("--from 11") == [4]
    assert "At event 5, stripping to underwear, leaving 9 kg: 0 kg, unencumbered." in text
    assert "At event 8, dressing again (9 kg): 9 kg, burdened." in text
    assert "It lasted until event 11" in text
    bounds = [(spell["from_event"], spell["until_event"]) for spell in get_json("audit")["spells"]]
    assert bounds == [(4, 5), (8, 9), (10, 11)]


@pytest.mark.parametrize(
    ("lines", "expected_starts"),
    [
        ("strip Wren|pick-up Wren idol 9kg", [4, 6]),
        ("drop Wren ore|pick-up Wren ore", [4, 6]),
        ("strip Wren|set Wren str=20|dress Wren|strip Wren|set Wren str=8|dress Wren", [4, 10]),
    ],
)
def test_other_interruptions_separate_overloads(lines, expected_starts):
    record_script(f"pick-up Wren ore 9kg|{lines}")
    assert list_overload_starts() == expected_starts
