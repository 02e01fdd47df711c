"""Triggers keep the log append-only for any SQLite client, and `verify` detects tampering."""

import sqlite3

import pytest

from tests.support.cli import expect_refusal, run_tracker
from tests.support.damage import append_raw_payload, execute_unguarded_sql
from tests.support.files import assert_files_unchanged, execute_sql
from tracker.app.progress import skip_progress
from tracker.app.verification import verify_campaign
from tracker.domain.errors import Refusal
from tracker.store.triggers import APPEND_ONLY_TRIGGERS


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE event SET payload = '{}' WHERE number = 2",
        "UPDATE OR REPLACE event SET number = 2 WHERE number = 3",
        "DELETE FROM event WHERE number = 3",
        "DELETE FROM event",
        "INSERT OR REPLACE INTO event VALUES (2, 2, 2, '', NULL, '{}', 0, 0)",
        "INSERT OR REPLACE INTO event VALUES (3, 2, 2, '', NULL, '{}', 0, 0)",
        "INSERT INTO event VALUES (3, 2, 2, '', NULL, '{}', 0, 0)"
        " ON CONFLICT DO UPDATE SET payload = '{}'",
        "INSERT INTO event VALUES (0, 0, 0, '', NULL, '{}', 0, 0)",
        "INSERT INTO event VALUES (5, 5, 5, '', NULL, '{}', 0, 0)",
    ],
)
def test_the_triggers_refuse_to_rewrite_the_log(campaign, statement):
    with assert_files_unchanged(), pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute_sql(campaign.path, statement)


def test_verify_accepts_a_valid_campaign_without_modifying_it(demo):
    with assert_files_unchanged():
        assert run_tracker("verify").startswith("demo.campaign is valid")


@pytest.mark.parametrize("trigger_name", APPEND_ONLY_TRIGGERS)
def test_verify_detects_a_dropped_or_replaced_trigger(campaign, trigger_name):
    execute_sql(campaign.path, f"DROP TRIGGER {trigger_name}")
    assert f"lost a trigger that keeps it append-only ({trigger_name})" in expect_refusal("verify")
    execute_sql(
        campaign.path, f"CREATE TRIGGER {trigger_name} BEFORE DELETE ON event BEGIN SELECT 1; END"
    )
    assert trigger_name in expect_refusal("verify")


@pytest.mark.parametrize(
    ("payload", "message"),
    [
        ('{"type":"drop","who":3,"what":{"name":"gem","kind":9}}', "Event 4 (drop) cannot happen"),
        ('{"type":"undo","first":3,"last":3}', "Event 4 would undo something other than"),
    ],
)
def test_verify_detects_an_impossible_event(campaign, payload, message):
    append_raw_payload(campaign.path, payload)
    with assert_files_unchanged():
        refusal = expect_refusal("verify")
    assert refusal.startswith(f"test.campaign: {message}")
    assert "'repair FILE'" in refusal
    run_tracker("repair rescued.copy")
    run_tracker("-c rescued.copy verify")


def test_verify_reads_the_file_instead_of_the_cached_model(campaign):
    statement = "UPDATE event SET payload = replace(payload, 'Wren', 'Brakka')"
    execute_unguarded_sql(campaign.path, statement)
    with pytest.raises(Refusal, match="event 3 is missing or fails its checksum"):
        verify_campaign(campaign.path, skip_progress)


def test_verify_detects_corruption_in_a_page_that_no_query_reads(campaign):
    query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name = 'spare'"
    [(page_number, page_size)] = execute_sql(campaign.path, "CREATE TABLE spare (x)", query)
    with campaign.path.open("r+b") as file:
        file.seek((page_number - 1) * page_size)
        file.write(b"\xff" * page_size)
    run_tracker("replay")
    assert "is damaged" in expect_refusal("verify")
