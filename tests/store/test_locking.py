"""One timeout covers all of a command's waits, and an interrupt ends a wait. The clock is fake."""

import signal
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.support.cli import expect_refusal, invoke_cli, run_tracker
from tests.support.files import assert_files_unchanged
from tracker.domain.errors import Refusal
from tracker.store import locking

READ_LOCK = "BEGIN; SELECT * FROM event"
LOCKED_COMMANDS = [
    (READ_LOCK, "note hello"),
    ("BEGIN IMMEDIATE", "note hello"),
    ("BEGIN EXCLUSIVE", "replay"),
    ("BEGIN EXCLUSIVE", "backup copy"),
]


class FakeClock:
    """Each sleep takes one second, and then calls the action that is scheduled for that time."""

    def __init__(self):
        self.seconds, self.actions = 0, {}

    def monotonic(self):
        return self.seconds

    def sleep(self, _):
        self.seconds += 1
        self.actions.get(self.seconds, lambda: None)()


@pytest.fixture(name="clock")
def install_fake_clock(monkeypatch):
    monkeypatch.setattr(locking, "time", clock := FakeClock())
    return clock


@pytest.fixture(name="other")
def open_other_connection(campaign):
    with closing(sqlite3.connect(campaign.path, isolation_level=None)) as database:
        yield database


@pytest.mark.parametrize(("lock_sql", "line"), LOCKED_COMMANDS)
def test_a_command_continues_once_the_lock_is_released(clock, other, lock_sql, line):
    other.executescript(lock_sql)
    clock.actions[29] = other.rollback
    run_tracker(line)
    assert clock.seconds == 29


@pytest.mark.parametrize(("lock_sql", "line"), LOCKED_COMMANDS)
def test_sigint_ends_a_wait(clock, other, lock_sql, line):
    other.executescript(lock_sql)
    clock.actions[2] = lambda: signal.raise_signal(signal.SIGINT)
    with assert_files_unchanged():
        assert (invoke_cli(line).exit_status, clock.seconds) == (130, 2)


def test_successive_waits_share_one_timeout(clock, other):
    other.executescript("BEGIN EXCLUSIVE")
    # `executescript` ends the previous transaction first.
    clock.actions[10] = lambda: other.executescript("BEGIN IMMEDIATE")
    clock.actions[20] = lambda: other.executescript(READ_LOCK)
    with assert_files_unchanged():
        assert "has locked test.campaign. Nothing was recorded." in expect_refusal("note hello")
    assert clock.seconds == 30


def test_a_batch_larger_than_the_page_cache_waits_for_a_reader_only_once(clock, other):
    Path("long.txt").write_text(f"note {'x' * 2000}\n" * 1500)
    other.executescript(READ_LOCK)
    with assert_files_unchanged():
        assert "has locked test.campaign." in expect_refusal("run long.txt")
    assert clock.seconds == 30


def test_each_call_of_the_api_has_its_own_timeout(campaign, clock, other):
    other.executescript("BEGIN IMMEDIATE")
    clock.actions[10] = lambda: other.executescript(READ_LOCK)
    for expected_seconds in (30, 60):
        with pytest.raises(Refusal, match="has locked"):
            campaign.record("note hello")
        assert clock.seconds == expected_seconds
