"""`void` and `amend` of a range or a whole line, and `amend` with several new events."""

import shutil

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tests.support.in_memory_campaign import format_item_paths
from tracker import Campaign

HOARD_LINE = "find ruby 10g, idol 9kg and mask 2kg"  # Events 4 to 6.

pytestmark = pytest.mark.usefixtures("campaign")


def record_lines(*lines):
    for line in lines:
        run_tracker(line)


def list_events(options=""):
    """Return the number and the text of each event after the characters were added."""
    return [(row["event"], row["text"]) for row in get_json(f"log {options}")["events"][3:]]


def list_numbers():
    return [number for number, _ in list_events()]


def list_items(name, path="test.campaign"):
    characters = Campaign.open(path).replay().characters
    return format_item_paths(next(each for each in characters if each.name == name).items)


@pytest.mark.parametrize(
    ("target", "expected_numbers"),
    [
        ("5", [4, 6, 7]),
        ("4-5", [6, 7]),
        ("5..7", [4]),
        ("#5–#6", [4, 7]),
        ("5:line", [7]),
        ("7:LINE", [4, 5, 6]),
        ("4-5 5-6 7", []),
    ],
)
def test_void_removes_its_targets_as_one_batch(target, expected_numbers):
    record_lines(HOARD_LINE, "note dusk", f"void {target}")
    assert list_numbers() == expected_numbers
    run_tracker("undo")
    assert list_numbers() == [4, 5, 6, 7]


def test_a_line_of_a_script_is_one_command():
    run_tracker("run -", f"{HOARD_LINE}\nfind rug 3kg and urn 1kg\nnote dusk")
    run_tracker("void 8:line")
    assert list_numbers() == [4, 5, 6, 9]


def test_a_range_follows_the_timeline_and_skips_void_events():
    record_lines(HOARD_LINE, "insert 4 note inserted", "void 5", "note dusk", "void 4-6")
    assert list_numbers() == [9]


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ((), "void 6-4", "Event 6 comes after event 4."),
        ((), "void 4-9999999999", "There is no event 9999999999."),
        ((), "void 1-4", "Event 1 created the campaign"),
        ((), "amend 1-4 note x", "Event 1 created the campaign"),
        ((), "void 4-", "a range like 12-15, or 12:line"),
        ((), "void 0:line", "There is no event 0."),
        (("void 4-6",), "void 4:line", "Events 4 to 6 are void already."),
        (("void 4",), "void 7:line", "Event 7 is a correction"),
        (("insert 4 note x", "note y"), "void 7-8", "would include event 5"),
        (("Wren takes the mask",), "void 4:line", "event 7 (pick-up) impossible"),
        (("Wren takes the mask",), "amend 4:line find ruby 10g", "event 7 (pick-up) impossible"),
        ((), "amend 4-6 find ruby 10g and gizmo", "gizmo"),
    ],
)
def test_a_refused_correction_records_nothing(lines, line, message):
    record_lines(HOARD_LINE, *lines)
    log_before = list_events("--all")
    assert message in expect_refusal(line)
    assert list_events("--all") == log_before


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("amend 5 find idol 12kg", "4 ruby, 5 idol, 6 mask"),
        ("amend 5 find rug 1kg, idol 9kg and urn 1kg", "4 ruby, 8 rug, 5 idol, 10 urn, 6 mask"),
        ("amend 4:line find mask 3kg", "6 mask"),
        ("amend 4-5 find rug 1kg and urn 1kg", "4 rug, 5 urn, 6 mask"),
        ("amend 6:line find mask 2kg, ruby 10g and idol 9kg", "8 mask, 4 ruby, 5 idol"),
    ],
)
def test_amended_events_keep_their_numbers_and_the_new_order(line, expected):
    record_lines(HOARD_LINE, "note dusk")
    events_before = list_events()
    run_tracker(line)
    *finds, note = list_events()
    assert ", ".join(f"{number} {text.split()[3]}" for number, text in finds) == expected
    assert note == events_before[-1]
    run_tracker("undo")
    assert list_events() == events_before


@pytest.mark.parametrize("number", [4, 6, 9])
def test_the_events_that_amend_added_belong_to_the_line(number):
    record_lines(HOARD_LINE, "note dusk", "amend 5 find idol 9kg and urn 1kg", "insert 4 note x")
    run_tracker(f"void {number}:line")
    assert list_numbers() == [10, 7]


def test_an_added_event_precedes_earlier_insertions():
    record_lines("find idol 9kg", "insert 4 note inserted", "amend 4 find idol 9kg and urn 1kg")
    assert list_numbers() == [4, 7, 5]


def test_later_events_follow_reordered_and_renamed_items():
    record_lines(HOARD_LINE, "Wren takes the ruby and the idol", "Brakka takes the mask")
    run_tracker("amend 4:line find mask 3kg, opal 20g and idol 1kg")
    assert (list_items("Wren"), list_items("Brakka")) == (["idol", "opal"], ["mask"])
    weights = [character["weight_kg"] for character in get_json("replay")["characters"]]
    assert weights == [3, 1.02]


def test_a_note_stays_with_its_event_unless_a_new_one_is_given():
    record_lines("find idol 9kg --note cursed", "amend 4 find urn 1kg and idol 8kg")
    assert [row["note"] for row in get_json("log")["events"][3:]] == [None, "cursed"]
    run_tracker("amend 4:line find urn 1kg and idol 8kg --note blessed")
    assert get_json("log")["events"][-1]["note"] == "blessed"


def test_amended_characters_keep_their_later_events():
    record_lines("add-character Aldo", "add-character Pip", "pick-up Pip idol 9kg")
    run_tracker("amend 4-5 run -", "add-character Vex\nadd-character Aldo\nadd-character Pip str=9")
    assert (list_items("Pip"), list_items("Aldo"), list_items("Vex")) == (["idol"], [], [])


@pytest.mark.parametrize(
    "amendments",
    [
        ["amend 10:line Wren puts the opal in sack#2"],
        ["amend 10:line Wren puts the opal and the ruby in sack#2"],
        ["amend 10:line Wren takes a torch, and puts the ruby and the opal in sack#2"],
        ["amend 10:line Wren puts the opal in sack#2", "amend 11 pack Wren opal --in sack#2"],
    ],
)
def test_a_later_event_finds_the_container_that_the_line_first_used(amendments):
    record_lines("pick-up Wren sack 1kg -n 2", "Wren gets ruby 10g, opal 10g and urn 1kg")
    record_lines("note dusk", "pack Wren urn --in sack")
    record_lines("Wren puts the ruby and the opal in sack#2", "give Wren Brakka sack#2")
    assert list_items("Brakka") == ["sack", "sack/opal", "sack/ruby"]
    record_lines(*amendments)
    assert "sack/opal" in list_items("Brakka")
    assert "sack/urn" in list_items("Wren")


def record_packed_amendment():
    record_lines("Wren gets sack 1kg, ruby 10g and idol 9kg", "Wren drops the idol")
    run_tracker("amend 4:line Wren gets idol 8kg, chest 2kg and urn 1kg; Wren puts urn in chest")


def test_a_script_export_rebuilds_the_amended_campaign():
    record_packed_amendment()
    script = run_tracker("export --format script")
    copy = Campaign.create("copy.campaign", "Test", script=script)
    original = Campaign.open("test.campaign").replay()
    assert (copy.replay().characters, copy.replay().places) == (
        original.characters,
        original.places,
    )
    assert list_items("Wren", "copy.campaign") == ["chest", "chest/urn"]


def test_merge_renumbers_an_amendment_of_several_events():
    shutil.copy("test.campaign", "other.bak")
    record_packed_amendment()
    run_tracker("-c other.bak pick-up Brakka rug 3kg")
    record_lines("-c other.bak merge test.campaign", "merge other.bak")
    for path in ("test.campaign", "other.bak"):
        assert (list_items("Wren", path), list_items("Brakka", path)) == (
            ["chest", "chest/urn"],
            ["rug"],
        )


def test_an_amendment_that_loses_a_merge_is_disabled_whole():
    run_tracker("pick-up Wren idol 9kg")
    shutil.copy("test.campaign", "other.bak")
    run_tracker("amend 4 Wren gets idol 8kg and urn 1kg")
    run_tracker("-c other.bak amend 4 Wren gets idol 7kg and rug 1kg")
    record_lines("merge other.bak", "-c other.bak merge test.campaign")
    assert list_items("Wren") == list_items("Wren", "other.bak") == ["idol", "rug"]
