"""`merge` on real files. The copy whose lines come first in a test began its branch earlier."""

import shutil
from pathlib import Path

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tests.support.files import assert_files_unchanged
from tests.support.in_memory_campaign import format_item_paths
from tracker import Campaign
from tracker.app import unit_of_work

RELEASED_FILE = Path(__file__).parents[1] / "released" / "0001" / "story.campaign"


def record_lines(campaign, lines):
    for line in lines.split(";"):
        campaign.record(line)


def list_inventories(campaign):
    characters = campaign.replay().characters
    return {character.name: format_item_paths(character.items) for character in characters}


def list_notes(campaign):
    events = get_json(["-c", campaign.path, "log"])["events"]
    return [event["text"].removeprefix("Note: ") for event in events if event["kind"] == "note"]


def merge_both_ways(ours, theirs):
    """Merge each way, assert that the copies agree and verify, and return the first output."""
    output = run_tracker("-c a.campaign merge b.campaign")
    run_tracker("-c b.campaign merge a.campaign")
    assert ours.replay().characters == theirs.replay().characters
    assert list_notes(ours) == list_notes(theirs)
    for campaign in (ours, theirs):
        run_tracker(["-c", campaign.path, "verify"])
    return output


def test_references_are_renumbered(copies):
    ours, theirs = copies
    record_lines(ours, "add-character Cade;pick-up Cade sack 1kg;pick-up Cade gem 10g --in sack")
    record_lines(
        theirs,
        "add-character Dara;pick-up Dara sack 2kg;pick-up Dara ore 3kg --in sack;"
        "give Dara Wren sack;amend 10 pick-up Dara 2 ore 3kg --in sack;reweigh ore 4kg",
    )
    assert merge_both_ways(ours, theirs).startswith("Merged 6 events from b.campaign.")
    inventories = list_inventories(ours)
    assert inventories["Cade"] == ["sack", "sack/gem"]
    assert inventories["Wren"] == ["sack", "sack/ore x2", "sword", "torch"]
    assert ours.replay(who="Wren").characters[0].weight_kg == 12.5


def test_the_other_file_is_unchanged_and_a_second_merge_adds_nothing(copies):
    ours, theirs = copies
    record_lines(ours, "note a")
    record_lines(theirs, "note b")
    original = theirs.path.read_bytes()
    assert ours.record("merge b.campaign").events == [9, 10]
    assert theirs.path.read_bytes() == original
    theirs.record("merge a.campaign")
    with assert_files_unchanged():
        assert ours.record("merge b.campaign").events == []
        assert "has nothing that this campaign lacks" in str(theirs.record("merge a.campaign"))


@pytest.mark.parametrize("is_ours_earlier", [True, False])
def test_the_branch_that_began_earlier_comes_first_whole(copies, is_ours_earlier):
    earlier, later = copies if is_ours_earlier else copies[::-1]
    for campaign, text in ((earlier, "e1"), (later, "l1"), (earlier, "e2"), (later, "l2")):
        campaign.record(f"note {text}")
    merge_both_ways(*copies)
    assert list_notes(earlier) == ["e1", "e2", "l1", "l2"]


def test_branches_that_began_at_the_same_instant_agree_on_an_order(copies, monkeypatch):
    monkeypatch.setattr(unit_of_work, "get_timestamp", lambda: "2026-09-10T19:00:00.000000+00:00")
    record_lines(copies[0], "note a1;note a2")
    record_lines(copies[1], "note b1;note b2")
    merge_both_ways(*copies)
    assert list_notes(copies[0]) in (["a1", "a2", "b1", "b2"], ["b1", "b2", "a1", "a2"])


def test_a_later_insertion_goes_directly_after_a_merged_event(copies):
    ours, theirs = copies
    record_lines(theirs, "note b1;note b2")
    record_lines(ours, "note a;merge b.campaign;insert 9 note x;insert 9 note y;insert 7 note z")
    assert list_notes(ours) == ["z", "b1", "x", "y", "b2", "a"]


def test_undoing_a_merge_allows_it_again_and_spares_the_other_copy(copies):
    ours, theirs = copies
    record_lines(theirs, "drop Wren sword;note b")
    record_lines(ours, "note a")
    before = list_inventories(ours)
    ours.record("merge b.campaign")
    assert "Merges b.campaign" in str(ours.record("undo"))
    assert (list_inventories(ours), list_notes(ours)) == (before, ["a"])
    theirs.record("merge a.campaign")
    assert list_notes(theirs) == ["b", "a"]
    merge_both_ways(ours, theirs)
    assert list_inventories(ours)["Wren"] == ["torch"]


def test_an_undo_of_a_shared_command_is_merged_and_reverted_with_the_merge(copies):
    ours, theirs = copies
    ours.record("pick-up Aldo rope")
    shutil.copyfile(ours.path, theirs.path)
    theirs.record("undo")
    record_lines(ours, "note a;merge b.campaign")
    assert list_inventories(ours)["Aldo"] == []
    ours.record("undo")
    assert list_inventories(ours)["Aldo"] == ["rope"]
    ours.record("undo")
    assert list_notes(ours) == []


def test_a_session_started_in_both_on_one_date_is_one_session(copies):
    ours, theirs = copies
    record_lines(theirs, "session --date 2026-09-10;note b")
    record_lines(ours, "session --date 2026-09-10;note a;session --date 2026-09-17")
    assert "Both copies started session 2" in merge_both_ways(ours, theirs)
    assert ours.replay().at.session == theirs.replay().at.session == 3


def test_the_later_of_two_amendments_wins_in_both_copies(copies):
    ours, theirs = copies
    theirs.record("amend 6 pick-up Wren sword 3kg")
    ours.record("amend 6 pick-up Wren sword 4kg")
    assert "overrides event 9: Amends event 6" in merge_both_ways(ours, theirs)
    assert theirs.replay(who="Wren").characters[0].weight_kg == 4.5


def test_a_reweigh_covers_what_the_other_copy_picked_up(copies):
    ours, theirs = copies
    ours.record("reweigh torch 1kg")
    theirs.record("pick-up Aldo 2 torch")
    merge_both_ways(ours, theirs)
    assert ours.replay(who="Aldo").characters[0].weight_kg == 2


@pytest.mark.parametrize("is_ours_earlier", [True, False])
def test_a_conflict_names_both_events_and_skip_resolves_it(copies, is_ours_earlier):
    ours, theirs = copies
    branches = [(ours, "note a;give Wren Brakka sword"), (theirs, "give Wren Aldo sword")]
    for campaign, lines in branches if is_ours_earlier else branches[::-1]:
        record_lines(campaign, lines)
    record_lines(theirs, "wear Aldo sword;pick-up Aldo rope")
    with assert_files_unchanged():
        message = expect_refusal("-c a.campaign merge b.campaign")
    assert "event 8 of b.campaign (Wren gives sword to Aldo)" in message
    assert "event 9 of this campaign (Wren gives sword to Brakka)" in message
    assert message.endswith("merge b.campaign --skip 8 9")
    run_tracker("-c a.campaign merge b.campaign --skip 8 9")
    merge_both_ways(ours, theirs)
    assert list_inventories(theirs) == {"Brakka": ["sword"], "Wren": ["torch"], "Aldo": ["rope"]}


def test_three_copies_receive_each_entry_once(copies):
    ours, theirs = copies
    third = Campaign.open(shutil.copyfile(ours.path, "c.campaign"))
    for campaign, text in ((ours, "a"), (theirs, "b"), (third, "c")):
        campaign.record(f"note {text}")
    theirs.record("merge c.campaign")
    record_lines(ours, "merge b.campaign;merge c.campaign")
    third.record("merge a.campaign")
    assert list_notes(ours) == list_notes(third) == ["a", "b", "c"]


def test_a_copy_in_format_0001_is_merged_without_being_upgraded():
    for name in ("a.campaign", "b.campaign"):
        shutil.copyfile(RELEASED_FILE, name)
    run_tracker("-c a.campaign note hello")
    assert "has nothing" in run_tracker("-c a.campaign merge b.campaign")
    assert Path("b.campaign").read_bytes() == RELEASED_FILE.read_bytes()


def test_what_if_shows_a_merge_and_records_nothing(copies):
    copies[1].record("note b")
    with assert_files_unchanged():
        assert "Nothing was recorded." in run_tracker("-c a.campaign what-if merge b.campaign")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("other.campaign", "It is a different campaign"),
        ("missing.campaign", "There is no campaign at missing.campaign"),
        ("notes.txt", "notes.txt is not a campaign file"),
        ("b.campaign --skip 3", "Its event 3 is not new"),
        ("b.campaign --skip x", "'x' is not an event's number"),
        ("b.campaign --skip", "event numbers only after --skip"),
        ("b.campaign 8", "event numbers only after --skip"),
    ],
)
def test_bad_input_is_refused_and_changes_no_file(copies, arguments, message):
    Campaign.create("other.campaign", "Marsh")
    Path("notes.txt").write_text("Not a database, but long enough to have a header.\n" * 20)
    copies[1].record("note b")
    with assert_files_unchanged():
        assert message in expect_refusal(f"-c a.campaign merge {arguments}")


def test_a_damaged_copy_is_refused_by_event(copies):
    copies[1].record("note secret")
    copies[1].path.write_bytes(copies[1].path.read_bytes().replace(b"secret", b"secreu"))
    with assert_files_unchanged():
        assert "b.campaign is damaged: event 8" in expect_refusal("-c a.campaign merge b.campaign")
