"""The exit status and the message say whether a command was recorded."""

import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.cli import TRACKER_COMMAND, expect_refusal, get_json, invoke_cli
from tests.support.files import assert_files_unchanged
from tracker.domain.errors import Refusal
from tracker.store.locking import RetryingConnection
from tracker.views.command_result import CommandResult

PICK_UP = "pick-up Wren anvil 1kg"
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")


def run_in_shell(line, stdout=subprocess.PIPE):
    command = ["sh", "-c", f'"$@" {line}', "sh", *TRACKER_COMMAND]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


def count_events():
    return len(get_json("log")["events"])


@needs_linux
@pytest.mark.parametrize(
    ("redirection", "message"),
    [
        ("> /dev/full", "Recorded event 4. Its result could not be printed: No space left"),
        (">&-", "Recorded event 4. Its result could not be printed: Bad file descriptor"),
        ("2>&-", ""),
        ("> /dev/full 2>&1", ""),
        ("<&- >&- 2>&-", ""),
    ],
)
def test_a_recorded_command_succeeds_without_its_streams(campaign, redirection, message):
    process = run_in_shell(f"{PICK_UP} {redirection}")
    assert (process.returncode, count_events()) == (0, 4)
    assert process.stderr.startswith(message)


@needs_linux
@pytest.mark.parametrize(
    ("line", "exit_status", "message"),
    [
        ("replay > /dev/full", 1, "Cannot write the output: No space left on device.\n"),
        ("export >&-", 1, "Cannot write the output: Bad file descriptor.\n"),
        (f"what-if {PICK_UP} >&-", 1, "Cannot write the output: Bad file descriptor.\n"),
        ("drop Wren moon 2>&-", 1, ""),
        ("drop 2> /dev/full", 2, ""),
        ("run - <&-", 1, "Cannot read standard input: it is closed.\n"),
        ("restore - <&-", 1, "Cannot read standard input: it is closed.\n"),
    ],
)
def test_an_unrecorded_command_fails_without_its_streams(campaign, line, exit_status, message):
    with assert_files_unchanged():
        process = run_in_shell(line)
    assert (process.returncode, process.stdout, process.stderr) == (exit_status, "", message)


@needs_linux
@pytest.mark.parametrize(
    ("line", "exit_status", "message"),
    [
        ("export", 141, ""),
        ("--help", 141, ""),
        ("note x", 0, "Recorded event 113."),
        ("backup copy", 0, "Copied demo.campaign to copy."),
        ("report r.md", 0, "Wrote r.md."),
    ],
)
def test_a_closed_pipe_fails_only_a_query(demo, line, exit_status, message):
    read_fd, write_fd = os.pipe()
    os.close(read_fd)
    process = run_in_shell(line, stdout=write_fd)
    os.close(write_fd)
    assert (process.returncode, process.stderr.partition(" Its")[0]) == (exit_status, message)


@pytest.mark.parametrize("error", [KeyboardInterrupt(), Refusal("It is damaged."), ValueError()])
def test_an_error_while_describing_the_result_is_not_a_failure(campaign, monkeypatch, error):
    def raise_error(self):
        raise error

    monkeypatch.setattr(CommandResult, "build_document", raise_error)
    result = invoke_cli("pick-up all nail 1g")
    assert (result.exit_status, count_events()) == (0, 5)
    assert result.stderr.startswith("Recorded events 4 to 5. Its result could not be printed: ")


def send_sigint():
    signal.raise_signal(signal.SIGINT)


def raise_sync_error():
    error = sqlite3.OperationalError("disk I/O error")
    error.sqlite_errorcode = sqlite3.SQLITE_IOERR_DIR_FSYNC
    raise error


@pytest.mark.parametrize(
    ("inject_fault", "is_committed", "exit_status", "message"),
    [
        (send_sigint, False, 130, "Interrupted. Nothing was recorded."),
        (send_sigint, True, 0, "Recorded event 4."),
        (raise_sync_error, False, 1, "Nothing was recorded."),
        (raise_sync_error, True, 0, "This was recorded, but the disk failed to sync it"),
    ],
)
def test_a_fault_around_the_commit_is_reported_truly(
    campaign, monkeypatch, inject_fault, is_committed, exit_status, message
):
    def commit_with_fault(self):
        if is_committed:
            sqlite3.Connection.commit(self)
        inject_fault()

    monkeypatch.setattr(RetryingConnection, "commit", commit_with_fault)
    result = invoke_cli(PICK_UP)
    assert (result.exit_status, count_events()) == (exit_status, 3 + is_committed)
    assert message in result.stdout + result.stderr


def test_a_commit_that_cannot_be_checked_is_reported_as_unknown(campaign, monkeypatch):
    def commit_and_lose_disk(self):
        sqlite3.Connection.commit(self)
        Path("test.campaign").rename("unreachable")
        raise_sync_error()

    monkeypatch.setattr(RetryingConnection, "commit", commit_and_lose_disk)
    assert "unknown whether the command was recorded" in expect_refusal(PICK_UP)
