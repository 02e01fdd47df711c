"""Upgrading a campaign of format 0001: its remarks, and failures at any point."""

import os
import shutil
import signal
import sys
from itertools import count
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from tests.support.child_processes import ChildProcess, invoke_with_file_size_limit
from tests.support.cli import expect_refusal, get_error_message, invoke_cli, run_tracker
from tests.support.damage import FORMAT_1_CAMPAIGN, execute_unguarded_sql
from tests.support.files import assert_files_unchanged, execute_sql, read_working_directory
from tracker import Campaign

TWINS_DIRECTORY = FORMAT_1_CAMPAIGN.parents[1] / "0001-twins"
PATH, BACKUP_NAME = Path("story.campaign"), "story.campaign.format-0001.backup"
REMARK = "which of two alike containers is meant by event 11."


@pytest.fixture(autouse=True)
def copy_format_1_campaign(isolate_working_directory):
    shutil.copyfile(TWINS_DIRECTORY / "story.campaign", PATH)


def read_rows(path):
    return execute_sql(path, "SELECT * FROM event")


def test_the_upgrade_and_restore_say_once_where_as_recorded_differs():
    assert REMARK in invoke_cli("replay").stderr
    run_tracker("replay")
    output = run_tracker(["-c", "new.copy", "restore", TWINS_DIRECTORY / "story.jsonl"])
    assert REMARK in " ".join(output.split())
    assert read_rows("new.copy") == read_rows(PATH)


@pytest.mark.parametrize("is_swapped", [False, True])
def test_the_remark_depends_on_every_past_version_of_the_stream(is_swapped):
    # Entry 12 is the insertion that swaps the sacks.
    execute_unguarded_sql(PATH, f"DELETE FROM event WHERE number > {11 + is_swapped}")
    if is_swapped:
        undo = '{"type":"undo","first":12,"last":12}'
        execute_sql(PATH, f"INSERT INTO event VALUES (13, 13, '', '{undo}')")
    assert (REMARK in invoke_cli("replay").stderr) == is_swapped


def test_an_unrelated_correction_no_longer_swaps_the_containers():
    campaign = Campaign(PATH)
    items = campaign.replay(11, "Wren").characters[0].items
    campaign.record("void 12")
    assert campaign.replay(11, "Wren").characters[0].items == items


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE event SET payload = '{oops' WHERE number = 10",
        "UPDATE event SET payload = payload || ',' || payload WHERE number = 10",
        "UPDATE event SET recorded_at = CAST(x'ff' AS TEXT) WHERE number = 10",
        "UPDATE event SET payload = replace(payload, '\"who\":2', '\"who\":7') WHERE number = 10",
        "DELETE FROM event WHERE number = 10",
    ],
)
def test_a_damaged_entry_stops_the_upgrade_and_can_be_repaired(statement):
    execute_unguarded_sql(PATH, statement)
    with assert_files_unchanged():
        message = expect_refusal("replay")
    assert "is unchanged: Event 10 " in message
    assert "'repair FILE'" in message
    assert "10" in run_tracker("repair rescued.copy")
    run_tracker("-c rescued.copy verify")


def test_a_page_that_hides_the_last_rows_stops_the_upgrade():
    data = bytearray(PATH.read_bytes())
    page_start = data.rindex(b'{"type":"undo"') // 4096 * 4096
    data[page_start + 4] -= 1  # The page's cell count.
    PATH.write_bytes(data)
    with assert_files_unchanged():
        assert "'repair FILE'" in expect_refusal("replay")
    assert "Copied 27 of 27 events" in run_tracker("repair rescued.copy")


def upgrade_until_killed(step_index):
    """Upgrade `PATH`, with SIGKILL at that SQL statement, progress step, commit or link."""
    indexes = count()

    def count_step(*_):
        if next(indexes) == step_index:
            os.kill(os.getpid(), signal.SIGKILL)

    def count_progress(steps, step_count, step_size=1):
        count_step()
        yield from steps
        count_step()

    def spill_pages(connection):
        # As in a large upgrade, pages reach the file before the commit.
        connection.connection.execute("PRAGMA cache_size = 1")
        connection.connection.execute("PRAGMA cache_spill = ON")

    def audit_link(name, _):
        if name in ("os.link", "os.remove"):
            count_step()

    sys.addaudithook(audit_link)
    event.listen(Engine, "engine_connect", spill_pages)
    event.listen(Engine, "after_cursor_execute", count_step)
    event.listen(Engine, "commit", count_step)
    Campaign(PATH, count_progress)
    return True


def test_an_upgrade_killed_at_any_step_loses_nothing():
    old_data, old_rows = PATH.read_bytes(), read_rows(PATH)
    Campaign(PATH)
    new_rows = read_rows(PATH)
    for step_index in count():
        Path(BACKUP_NAME).unlink()
        PATH.write_bytes(old_data)
        is_complete = ChildProcess(upgrade_until_killed, step_index).wait_for_result()
        assert read_rows(PATH) == (new_rows if is_complete else old_rows), step_index
        Campaign(PATH)
        assert (read_rows(PATH), read_rows(BACKUP_NAME)) == (new_rows, old_rows), step_index
        assert read_working_directory().keys() == {PATH.name, BACKUP_NAME}, step_index
        if is_complete:
            break
    assert step_index > 20


def test_an_upgrade_on_a_full_disk_changes_nothing():
    for max_file_bytes in range(0, PATH.stat().st_size + 1, 4096):
        with assert_files_unchanged():
            result = invoke_with_file_size_limit("replay", max_file_bytes)
        assert "is unchanged" in get_error_message(result)
        assert "is full" in get_error_message(result)
