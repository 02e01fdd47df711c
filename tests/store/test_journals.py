"""A journal that a crash has left, and bytes that a redirection has appended."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.store.test_processes import write_until_sigxfsz
from tests.support.child_processes import ChildProcess, invoke_unprivileged
from tests.support.cli import expect_refusal, get_error_message, run_tracker
from tests.support.files import assert_files_unchanged

JOURNAL_PATH = Path("test.campaign-journal")


def crash_during_commit(path):
    assert ChildProcess(write_until_sigxfsz, path.stat().st_size + 5000).wait_for_result() is None
    assert JOURNAL_PATH.exists()


@pytest.mark.parametrize("copy_tool", ["backup", "cp"])
def test_a_journal_is_not_rolled_back_into_a_backup_that_replaced_its_campaign(campaign, copy_tool):
    if copy_tool == "backup":
        run_tracker("backup safe.backup")
    else:
        shutil.copy(campaign.path, "safe.backup")
    expected = run_tracker("export")
    campaign.record("note later")
    crash_during_commit(campaign.path)
    shutil.copy("safe.backup", campaign.path)
    with assert_files_unchanged():
        for line in ("replay", "note hello", "backup copy"):
            assert expect_refusal(line).startswith("test.campaign-journal is left from a crash")
    JOURNAL_PATH.unlink()
    assert run_tracker("export") == expected


def test_going_back_to_a_backup_is_refused_until_the_journal_is_moved(campaign):
    run_tracker("backup safe.backup")
    campaign.record("note later")
    crash_during_commit(campaign.path)
    campaign.path.rename("old")
    assert "journal is left from" in expect_refusal("-c safe.backup backup test.campaign")
    JOURNAL_PATH.rename("old-journal")
    run_tracker("-c safe.backup backup test.campaign")
    assert "3 events" in run_tracker("verify")
    assert "4 events" in run_tracker("-c old verify")


@pytest.mark.parametrize(
    ("file_mode", "journal_mode", "directory_mode"),
    [(0o444, 0o444, 0o555), (0o666, 0o444, 0o777), (0o666, 0o666, 0o555)],
)
def test_a_journal_that_cannot_be_rolled_back_is_named(
    campaign, monkeypatch, file_mode, journal_mode, directory_mode
):
    crash_during_commit(campaign.path)
    with TemporaryDirectory() as directory, monkeypatch.context() as patch:
        Path(shutil.copy(campaign.path, directory)).chmod(file_mode)
        Path(shutil.copy(JOURNAL_PATH, directory)).chmod(journal_mode)
        Path(directory).chmod(directory_mode)
        patch.chdir(directory)
        message = get_error_message(invoke_unprivileged("replay"))
    assert message.startswith("test.campaign-journal is left from a crash")
    assert "Copy both files" in message


def test_an_export_appended_to_the_campaign_is_ignored(campaign):
    exported = run_tracker("export")
    with campaign.path.open("a") as file:
        file.write(exported)
    assert run_tracker("export") == exported
    run_tracker("run -", stdin=f"note {'x' * 1000}\n" * 20)
    run_tracker("backup copy")
    assert "23 events" in run_tracker("verify")
    assert "23 events" in run_tracker("-c copy verify")
