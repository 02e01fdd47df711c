"""The targets of corrections, the order of the corrected stream, and `undo` and `redo`."""

import pytest


def join_note_texts(campaign):
    return "".join(getattr(event, "text", "") for event in campaign.model.stream.events)


@pytest.mark.parametrize(
    ("lines", "expected_order"),
    [
        ("insert 4 note x; insert 4 note y", "axyb"),
        ("insert 4 note x; insert 4 note y; insert 6 note z", "axzyb"),
        ("insert 4 note x; insert 6 note y; insert 4 note z", "axyzb"),
        ("void 4; insert 4 note x", "xb"),
        ("insert 4 note x; void 6; insert 6 note y", "ayb"),
        ("insert 1 note x", "xab"),
        ("insert now note x; note c", "abxc"),
        ("note c; undo; undo", "a"),
        ("undo; undo; redo", "a"),
        ("undo; undo; redo; redo", "ab"),
        ("undo; redo; undo; redo", "ab"),
        ("undo; note c; undo; undo", ""),
        ("void 4 5; undo", "ab"),
        ("amend 4 note x; undo; redo", "xb"),
        ("insert 4 note x; undo; insert 4 note y", "ayb"),
    ],
)
def test_corrections_determine_the_event_order(create_campaign, lines, expected_order):
    assert join_note_texts(create_campaign(f"note a; note b; {lines}")) == expected_order


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("", "void 1", "created the campaign"),
        ("", "void 99", "There is no event 99."),
        ("", "void last", "not an event's number"),
        ("void 4", "void 4", "void already"),
        ("void 4", "void 5", "is a correction"),
        ("undo", "amend 4 note x", "was undone"),
        ("", "reweigh idol 1kg", "has no item named 'idol'"),
        ("undo; undo; undo", "undo", "nothing to undo"),
        ("", "redo", "nothing to redo"),
        ("undo; redo", "redo", "nothing to redo"),
        ("undo; note b", "redo", "nothing to redo"),
    ],
)
def test_a_correction_with_an_invalid_target_is_refused(create_campaign, lines, line, message):
    assert message in create_campaign(f"note a; {lines}").expect_refusal(line)


def test_undo_disables_a_whole_batch(create_campaign):
    campaign = create_campaign("pick-up all rope")
    campaign.run_script("pick-up all torch\nvoid 4")
    campaign.record_command("undo")
    assert (campaign.list_items("Brakka"), campaign.list_items("Wren")) == (["rope"], ["rope"])
    campaign.record_command("undo")
    assert (campaign.list_items("Brakka"), campaign.list_items("Wren")) == ([], [])


def test_an_insert_for_a_group_keeps_the_member_order(create_campaign):
    campaign = create_campaign("note a; insert 3 pick-up all rope; insert 3 note b")
    assert campaign.model.stream.numbers == [1, 2, 3, 5, 6, 7, 4]


def test_a_renamed_character_keeps_their_events(create_campaign):
    assert create_campaign("pick-up bra rope; amend 2 add-character Brokk str=13").list_items(
        "Brokk"
    ) == ["rope"]


SESSION_LINES = "session --date 2026-01-01; note a; note b; session; note c; session"


@pytest.mark.parametrize(
    ("line", "expected_sessions", "message"),
    [
        ("void 7", [1, 1, 1, 2], "3 is now session 2"),
        ("insert 5 session", [1, 2, 3, 4], "2 to 3 are now 3 to 4"),
    ],
)
def test_corrections_merge_split_and_renumber_sessions(
    create_campaign, line, expected_sessions, message
):
    campaign = create_campaign(SESSION_LINES)
    assert message in str(campaign.record_command(line))
    assert [campaign.get_replay(point).at.session for point in (5, 6, 8, 9)] == expected_sessions


def test_amending_a_sessions_title_keeps_its_date(create_campaign):
    assert (
        create_campaign(f"{SESSION_LINES}; amend 4 session Dawn").get_replay("2026-01-01").at.event
        == 6
    )


def test_a_correction_reports_its_effect_on_later_events(create_campaign):
    campaign = create_campaign("pick-up wren ore 5kg; pick-up wren bell 4kg")
    message = str(campaign.record_command("amend 4 pick-up wren ore 8kg"))
    assert "Wren was burdened, not unencumbered, from event 4 until event 5." in message


def test_what_if_records_nothing(campaign):
    assert "heavy" in str(campaign.record("what-if pick-up wren idol 22kg"))
    assert campaign.replay().at.event == 3
