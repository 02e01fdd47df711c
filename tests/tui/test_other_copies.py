"""A file that is replaced while the TUI is open, and other copies in its directory."""

import shutil
from pathlib import Path

import pytest

from tests.support.cli import get_json, run_tracker
from tracker import Campaign, Refusal
from tracker.app.log_writer import create_campaign_file
from tracker.history.replayer import Replayer
from tracker.projections.read_model import ReadModel
from tracker.store import event_writer

SAVED_PATH = Path("test.replaced-1.backup")
MERGE_HINT = "Enter on an empty line runs: merge test.replaced-1.backup"
FORMAT_1_PATH = next((Path(__file__).parents[1] / "released" / "0001").glob("*.campaign"))


def create_copy(campaign, *lines, name="laptop/test.campaign"):
    Path(name).parent.mkdir(exist_ok=True)
    copy = Campaign.open(shutil.copy(campaign.path, name))
    for line in lines:
        copy.record(line)
    return copy.path


def list_marks(path="test.campaign"):
    events = get_json(f"-c {path} log")["events"]
    return [event["text"].split()[-1] for event in events if event["kind"] == "mark"]


def raise_disk_full(*_):
    raise OSError(28, "No space left on device")


@pytest.fixture(name="disable_polling")
def disable_periodic_polling(monkeypatch):
    monkeypatch.setattr("tracker.tui.screens.execution._POLL_INTERVAL_SECONDS", 3600)


@pytest.mark.parametrize("replace_file", [shutil.move, shutil.copyfile])
async def test_a_replaced_log_is_saved_named_and_merged(run_tui, campaign, capfd, replace_file):
    other_path = create_copy(campaign, "mark theirs")
    async with run_tui(campaign, (80, 24)) as driver:
        await driver.record_lines("mark ours")
        replace_file(other_path, campaign.path)
        await driver.wait_for_text(f"a copy that lacks 1 event: 4 Mark: ours {MERGE_HINT}")
        assert list_marks(SAVED_PATH) == ["ours"]
        assert "theirs" in run_tracker("log")  # The directory still has one default campaign.
        await driver.press_keys("<enter>")
        assert "lacks" not in driver.text
        assert "4 Mark: theirs" in driver.text
        assert "5 Mark: ours" in driver.text
    assert list_marks() == ["theirs", "ours"]
    assert capfd.readouterr().err == ""


async def test_a_replacement_in_format_1_is_compared_after_its_upgrade(run_tui):
    campaign = Campaign.open(shutil.copyfile(FORMAT_1_PATH, "test.campaign"))
    async with run_tui(campaign) as driver:
        await driver.record_lines("mark ours")
        shutil.copyfile(FORMAT_1_PATH, campaign.path)
        await driver.wait_for_text("a copy that lacks 1 event:")
        await driver.press_keys(":<enter>")
    assert list_marks()[-1] == "ours"


async def test_the_notice_is_above_a_dialog_and_is_printed_after_exit(run_tui, campaign, capfd):
    other_path = create_copy(campaign, "mark theirs")
    SAVED_PATH.write_text("unrelated")
    async with run_tui(campaign, (80, 24)) as driver:
        await driver.record_lines("mark [b]ours")
        await driver.press_keys("?")
        other_path.replace(campaign.path)
        await driver.wait_for_text("lacks 1 event: 4 Mark: [b]ours")
        await driver.wait_for_text("Esc closes")
        await driver.press_keys("<escape>a")
        assert "lacks 1 event: 4 Mark: [b]ours" in driver.text
    errors = capfd.readouterr().err
    assert "lacks 1 event:\n  4 Mark: [b]ours\n" in errors
    assert "tracker -c test.campaign merge test.replaced-2.backup" in errors
    assert SAVED_PATH.read_text() == "unrelated"


async def test_a_line_typed_before_the_replacement_is_refused_once(run_tui, campaign):
    other_path = create_copy(campaign, "mark theirs")
    async with run_tui(campaign) as driver:
        await driver.press_keys(":mark ours<enter>void 4")
        other_path.replace(campaign.path)
        await driver.wait_for_text(MERGE_HINT)
        await driver.press_keys("<enter>")
        assert "The file was replaced after this line was begun" in driver.text
        assert "Voids event 4: Mark: theirs" in driver.text
        assert (driver.bar_text, list_marks()) == ("void 4", ["theirs"])
        await driver.press_keys("<enter>")
    assert len(Campaign.open(campaign.path).model.stream.entries) == 5


@pytest.mark.usefixtures("disable_polling")
async def test_a_line_submitted_before_the_next_poll_is_refused(run_tui, campaign):
    other_path = create_copy(campaign, "mark theirs")
    async with run_tui(campaign) as driver:
        await driver.press_keys(":mark ours<enter>void 4")
        other_path.replace(campaign.path)
        await driver.press_keys("<enter>")
        assert driver.bar_text == "void 4"
        assert MERGE_HINT in driver.text
    assert len(Campaign.open(campaign.path).model.stream.entries) == 4


async def test_lines_queued_behind_a_lock_are_refused(run_tui, campaign, hold_lock):
    other_path = create_copy(campaign, "mark theirs")
    async with run_tui(campaign) as driver:
        await driver.record_lines("mark ours")
        with hold_lock(campaign.path):
            driver.post_keys(":void 4\ramend 4 mark changed\r\x1b")
            await driver.wait_for_text("Press : to type")
            await driver.pilot.pause(0.1)
            other_path.replace(campaign.path)
        await driver.wait_for_text("Not recorded: amend 4 mark changed")
        assert driver.bar_text == "void 4"
    assert len(Campaign.open(campaign.path).model.stream.entries) == 4


@pytest.mark.parametrize("has_diverged", [False, True])
async def test_a_replacement_with_all_our_entries_is_not_saved(run_tui, campaign, has_diverged):
    other_path = create_copy(campaign, *["mark theirs"] * has_diverged)
    async with run_tui(campaign) as driver:
        await driver.record_lines("mark ours")
        if has_diverged:
            run_tracker(f"-c {other_path} merge test.campaign")
        else:
            create_copy(campaign, "mark theirs")
        other_path.replace(campaign.path)
        await driver.wait_for_text("Mark: theirs")
        assert "lacks" not in driver.text
    assert not SAVED_PATH.exists()


async def test_a_failed_save_is_retried(run_tui, campaign, monkeypatch):
    monkeypatch.setattr("tracker.app.merge_offers._SAVE_RETRY_SECONDS", 0)
    other_path = create_copy(campaign, "mark theirs")
    async with run_tui(campaign) as driver:
        await driver.record_lines("mark ours")
        with monkeypatch.context() as patch:
            patch.setattr(event_writer, "append_entries", raise_disk_full)
            other_path.replace(campaign.path)
            await driver.wait_for_text("4 Mark: ours The previous log is NOT SAVED")
            await driver.press_keys("X<enter>")
            assert "NOT SAVED" in driver.text
        await driver.wait_for_text(MERGE_HINT)
    assert list_marks(SAVED_PATH) == ["ours"]


@pytest.mark.usefixtures("disable_polling")
async def test_a_log_that_cannot_be_saved_is_printed(run_tui, campaign, monkeypatch, capfd):
    other_path = create_copy(campaign, "mark theirs")
    campaign.run("\n".join(f"mark ours{index}" for index in range(30)))
    async with run_tui(campaign) as driver:
        monkeypatch.setattr(event_writer, "append_entries", raise_disk_full)
        other_path.replace(campaign.path)
    errors = capfd.readouterr().err
    assert driver.app.return_code == 1
    assert errors.count("Mark: ours") == 30
    assert "No space left on device" in errors


async def test_a_log_is_saved_in_the_temporary_directory_on_exit(
    run_tui, campaign, monkeypatch, capfd
):
    def create_file_elsewhere(path, model):
        if path.parent == campaign.path.parent:
            raise Refusal("The disk is full.")
        create_campaign_file(path, model)

    other_path = create_copy(campaign, "mark theirs")
    campaign.record("mark ours")
    monkeypatch.setattr("tracker.app.merge_offers.create_campaign_file", create_file_elsewhere)
    monkeypatch.setattr("tempfile.tempdir", str(other_path.parent))
    async with run_tui(campaign) as driver:
        other_path.replace(campaign.path)
        await driver.wait_for_text("NOT SAVED: The disk is full")
    assert f"merge laptop/{SAVED_PATH}" in capfd.readouterr().err
    assert list_marks(f"laptop/{SAVED_PATH}") == ["ours"]


async def test_the_log_is_saved_on_exit_if_its_replacement_is_damaged(run_tui, campaign, capfd):
    async with run_tui(campaign) as driver:
        await driver.record_lines("mark ours")
        campaign.path.write_bytes(campaign.path.read_bytes()[:5000])
        await driver.wait_for_text("FILE UNREADABLE")
    assert f"The previous log is saved as {SAVED_PATH}" in capfd.readouterr().err
    assert list_marks(SAVED_PATH) == ["ours"]


async def test_a_copy_is_offered_on_start_and_one_key_undoes_its_merge(run_tui, campaign):
    lines = [f"mark theirs{index}" for index in range(15)]
    other_path = create_copy(campaign, *lines, name="test (conflict).campaign")
    create_copy(campaign, name="identical.campaign")
    Campaign.create("another.campaign", "Another", script="mark unrelated")
    original_bytes = other_path.read_bytes()
    async with run_tui(campaign, (80, 24)) as driver:
        assert "Another copy, test (conflict).campaign, has 15 events" in driver.text
        await driver.press_keys("M")
        assert "13 Mark: theirs9" in driver.text
        await driver.press_keys("<escape><enter>")
        assert "Another copy" not in driver.text
        assert len(list_marks()) == 15
        await driver.press_keys("u")
    assert list_marks() == []
    assert other_path.read_bytes() == original_bytes


async def test_a_copy_in_format_1_is_offered_without_being_upgraded(run_tui, capfd):
    shutil.copyfile(FORMAT_1_PATH, "old.campaign")
    stream = Campaign.open(shutil.copyfile(FORMAT_1_PATH, "source")).model.stream
    create_campaign_file(Path("test.campaign"), ReadModel(Replayer(stream.truncate_log(1))))
    async with run_tui(Campaign.open("test.campaign")) as driver:
        assert f"Another copy, old.campaign, has {len(stream.log) - 1} events" in driver.text
        await driver.press_keys("X")
        assert "Another copy" not in driver.text
    assert Path("old.campaign").read_bytes() == FORMAT_1_PATH.read_bytes()
    assert capfd.readouterr().err == ""


async def test_merge_is_completed_and_previewed_in_the_bar(run_tui, campaign):
    create_copy(campaign, "mark theirs")
    async with run_tui(campaign) as driver:
        await driver.press_keys(":merge lap<tab><tab>")
        assert driver.bar_text == "merge laptop/test.campaign "
        assert "Merged 1 event from laptop/test.campaign" in driver.text
        assert list_marks() == []
        await driver.press_keys("<enter>")
    assert list_marks() == ["theirs"]
