"""The message after a command or a correction."""

import pytest

from tests.support.cli import run_tracker

pytestmark = pytest.mark.usefixtures("campaign")


def record_script(lines):
    """Record `lines`, which are separated by '|', from event 4 on."""
    return run_tracker("run -", lines.replace("|", "\n"))


def list_output_lines(line):
    return [text.strip() for text in run_tracker(line).splitlines()]


@pytest.mark.parametrize(
    ("lines", "line", "expected_end"),
    [
        ("note a", "pick-up Wren ore 9kg", 'burdened, DCV and DEX -2, move 5". Would struggle.'),
        ("pick-up Wren ore 9kg", "pick-up Wren gem 10g", "9 → 9.01 kg: still burdened."),
        ("pick-up Wren ore 9kg", "drop Wren ore", 'DCV and DEX 0, move 6". Would swim.'),
        ("pick-up Wren ore 9kg", "enter-water Wren", "9 kg: still burdened. Struggles."),
        ("pick-up Wren ore 9kg|enter-water Wren", "leave-water Wren", "9 kg: still burdened."),
        ("pick-up Wren ore 70kg|enter-water Wren", "pick-up Wren gem 10g", ". Still sinks."),
    ],
)
def test_a_message_states_only_new_penalties_and_water_statuses(lines, line, expected_end):
    record_script(lines)
    assert list_output_lines(line)[0].endswith(expected_end)


def test_the_character_whose_band_changes_is_named_first():
    record_script("pick-up Brakka ore 9kg")
    assert "to Wren. Wren 0 → 9 kg: burdened" in run_tracker("give Brakka Wren ore")


def test_a_list_is_one_sentence_with_its_net_effect():
    assert list_output_lines("Wren gets ore 9kg, idol 11kg and 2 gems 10g") == [
        "4–6  Wren picks up ore (9 kg), idol (11 kg) and gem × 2 (20 g). "
        '0 → 20.02 kg: heavy, DCV and DEX -4, move 4". Would tread water.'
    ]


def test_equipping_everyone_with_a_pack_names_each_change_of_band():
    lines = list_output_lines("equip everyone chain mail, longsword and explorer's pack")
    assert len(lines) <= 4
    for name in ("Brakka", "Wren"):
        [line] = (line for line in lines if f"{name} picks up" in line)
        assert "more into the backpack" in line
        assert "0 → 53.07 kg: " in line
        assert line.endswith("Would sink.")


def test_a_long_line_is_abridged_to_its_changes_of_band():
    clauses = ["Brakka gets gem 1g", "Brakka gives Wren the gem"] * 15
    clauses[10:10] = ["Wren drops a gem", "Wren gets ore 9kg", "Wren drops the ore"]
    summary, *changes = list_output_lines(["what-if", *"; ".join(clauses).split()])
    assert summary == "33 events."
    assert ["kg: burdened" in changes[0], "kg: unencumbered" in changes[1]] == [True, True]
    assert changes[2:] == ["Nothing was recorded."]


def test_a_long_script_names_changes_of_band_before_the_party():
    lines = record_script("pick-up Wren ore 9kg" + "|note a" * 30).splitlines()
    assert lines[0] == "Recorded 31 events, 4 to 34."
    assert lines[1].startswith("Wren 0 → 9 kg: burdened")


def test_a_correction_names_a_change_of_band_within_an_overload():
    record_script("pick-up Wren ore 9kg|pick-up Wren idol 1kg|drop Wren idol|pick-up Wren idol")
    record_script("use Wren idol")
    assert list_output_lines("amend 5 pick-up Wren idol 11kg")[1:] == [
        "Wren was heavy, not burdened, from event 5 until event 6 and from event 7 until event 8."
    ]
    assert list_output_lines("undo")[1].startswith("Wren was burdened, not heavy, from event 5 ")


def test_undoing_an_insertion_names_the_bands_after_it():
    record_script("note a|note b|note c")
    assert "Wren was burdened, not unencumbered, from event 7 until now." in run_tracker(
        "insert 4 pick-up Wren ore 9kg"
    )
    assert "Wren was unencumbered, not burdened, from event 5 until now." in run_tracker("undo")


def test_a_correction_names_a_change_of_water_status():
    record_script("pick-up Wren ore 20kg|enter-water Wren|leave-water Wren")
    assert "Wren was sinking, not treading water, from event 5 until event 6." in run_tracker(
        "reweigh ore 70kg"
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("void 6", ["That leaves ingot × 3 lying unclaimed at Crypt."]),
        ("amend 5 find 5 ingots 1kg", ["That leaves ingot × 2 lying unclaimed at Crypt."]),
        ("amend 4 arrive Tomb", []),
        ("reweigh urn 2kg", []),
    ],
)
def test_a_correction_names_the_items_that_it_leaves_unclaimed(line, expected):
    record_script("arrive Crypt|find 3 ingots 1kg|pick-up Wren 3 ingots|find urn 1kg|arrive Town")
    assert [text for text in list_output_lines(line) if "unclaimed" in text] == expected


def test_a_correction_of_many_events_is_brief_and_keeps_its_impact():
    record_script("pick-up Wren ore 9kg" + "|note a" * 40)
    lines = list_output_lines("void 4-40")
    assert lines[3:5] == [
        "48–81  34 more voids.",
        "Wren was unencumbered, not burdened, from event 4 until now.",
    ]
