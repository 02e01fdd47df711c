"""Crash recovery, concurrent access and terminal output, tested with real processes."""

import os
import random
import re
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from tests.support.child_processes import (
    BARRIER_TIMEOUT_SECONDS,
    ChildProcess,
    get_process_context,
    run_concurrently,
)
from tests.support.cli import TRACKER_COMMAND, get_json, invoke_cli, run_subprocess, run_tracker
from tests.support.files import execute_sql
from tracker import Campaign
from tracker.app import repository
from tracker.store import event_writer

pty, resource = pytest.importorskip("pty"), pytest.importorskip("resource")

HOT_JOURNAL_MAGIC = bytes.fromhex("d9d505f920a163d7")  # Written once a journal can be rolled back.
NOTES_PER_BATCH = 5


def list_notes():
    events = get_json("log --find Note:")["events"]
    return [event["text"].removeprefix("Note: ") for event in events]


def list_batch_notes(iteration, batch_index):
    return [f"{iteration}.{batch_index}.{index}" for index in range(NOTES_PER_BATCH)]


def write_until_killed(path, iteration, sender):
    """Record batches of notes, and send an acknowledgement to `sender` after each."""
    campaign = Campaign.open(path)
    for batch_index in count():
        campaign.run("".join(f"note {text}\n" for text in list_batch_notes(iteration, batch_index)))
        sender.send(batch_index)


def test_a_killed_writer_keeps_every_acknowledged_batch_and_no_partial_one(campaign):
    rng, previous_notes = random.Random(1), []
    for iteration in range(20):
        receiver, sender = get_process_context().Pipe(duplex=False)
        with sender:
            child = ChildProcess(write_until_killed, campaign.path, iteration, sender)
        with receiver:
            acknowledged_index = receiver.recv()
            time.sleep(rng.uniform(0, 0.02))
            child.process.kill()
            with suppress(EOFError):
                while True:
                    acknowledged_index = receiver.recv()
        assert child.wait_for_result() is None

        expected = previous_notes.copy()
        for batch_index in range(acknowledged_index + 1):
            expected += list_batch_notes(iteration, batch_index)
        # The signal may arrive between a commit and its acknowledgement.
        unacknowledged_notes = list_batch_notes(iteration, acknowledged_index + 1)
        previous_notes = list_notes()
        assert previous_notes in (expected, expected + unacknowledged_notes)
    run_tracker("verify")


def write_until_sigxfsz(max_file_bytes):
    """Commit a batch that grows the file past `max_file_bytes`, which kills the process."""
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))
    return invoke_cli("run -", stdin=f"note {'x' * 1000}\n" * 100)


@pytest.mark.parametrize("written_page_count", [0, 1, 7])
def test_a_writer_killed_during_its_commit_is_rolled_back(demo, written_page_count):
    bytes_before, journal = demo.path.read_bytes(), Path("demo.campaign-journal")
    replay_before = get_json("replay")

    max_file_bytes = len(bytes_before) + 4096 * written_page_count + 99
    assert ChildProcess(write_until_sigxfsz, max_file_bytes).wait_for_result() is None
    assert journal.read_bytes().startswith(HOT_JOURNAL_MAGIC)
    assert demo.path.read_bytes()[: len(bytes_before)] != bytes_before

    assert get_json("replay") == replay_before
    assert (demo.path.read_bytes(), journal.exists()) == (bytes_before, False)


def test_commits_use_a_rollback_journal_and_full_synchronization(campaign):
    with event_writer.open_write_transaction(campaign.path) as connection:
        pragmas = ("journal_mode", "synchronous", "fullfsync")
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in pragmas]
    assert settings == ["delete", 3, 1]


def record_five_notes(prefix):
    """Return the event numbers that each of the commands reports."""
    return [get_json(f"note {prefix}{index}")["events"] for index in range(5)]


def test_eight_concurrent_writers_all_commit(campaign):
    prefixes = "abcdefgh"
    results = run_concurrently([partial(record_five_notes, prefix) for prefix in prefixes])
    notes_by_number = dict(enumerate(list_notes(), 4))
    assert len(notes_by_number) == 40
    for prefix, numbers in zip(prefixes, results, strict=True):
        expected = [f"{prefix}{index}" for index in range(5)]
        assert [notes_by_number[number] for (number,) in numbers] == expected


def drop_gem_after_barrier(barrier):
    """Decide the command, then wait at `barrier` before taking the write lock."""
    open_write_transaction = event_writer.open_write_transaction

    def open_after_barrier(path):
        barrier.wait(BARRIER_TIMEOUT_SECONDS)
        return open_write_transaction(path)

    repository.open_write_transaction = open_after_barrier
    return invoke_cli("drop Wren gem")


def test_exactly_one_of_six_concurrent_drops_of_one_item_succeeds(campaign):
    campaign.record("pick-up Wren gem 10g")
    barrier = get_process_context().Barrier(6)
    children = [ChildProcess(drop_gem_after_barrier, barrier) for _ in range(6)]
    results = [child.wait_for_result() for child in children]
    results.sort(key=lambda result: result.exit_status)
    assert [result.exit_status for result in results] == [0, 1, 1, 1, 1, 1]
    assert all("Wren has no" in result.stderr for result in results[1:])
    assert execute_sql(campaign.path, "SELECT count(*) FROM event") == [(5,)]


def test_exactly_one_of_four_concurrent_creations_of_one_file_succeeds(tmp_path):
    lines = [f"-c one.campaign init Title{index}" for index in range(4)]
    results = run_concurrently([partial(invoke_cli, line) for line in lines])
    [successful_index] = [index for index, result in enumerate(results) if result.exit_status == 0]
    assert Campaign.open("one.campaign").state().title == f"Title{successful_index}"
    assert [path.name for path in tmp_path.iterdir()] == ["one.campaign"]


def record_batches_of_ten(path):
    campaign = Campaign.open(path)
    for _ in range(30):
        campaign.run("note part\n" * 10)


def create_ten_backups():
    return [run_tracker(f"backup {index}.backup") for index in range(10)]


def test_a_backup_during_concurrent_writes_contains_only_whole_batches(campaign):
    run_concurrently([partial(record_batches_of_ten, campaign.path), create_ten_backups])
    rows = execute_sql(campaign.path, "SELECT * FROM event")
    for index in range(10):
        backup_rows = execute_sql(f"{index}.backup", "SELECT * FROM event")
        assert (len(backup_rows) % 10, backup_rows) == (3, rows[: len(backup_rows)])
        run_tracker(f"-c {index}.backup verify")


def test_read_only_commands_do_not_import_the_write_dependencies(campaign):
    program = """if True:
        import sys
        from tracker.cli import run_cli
        for line in "replay", "verify", "backup b", "report r.html", "export":
            assert run_cli(line.split()) == 0
        assert not {"sqlmodel", "sqlalchemy", "alembic"} & sys.modules.keys()
    """
    subprocess.run([sys.executable, "-c", program], check=True, stdout=subprocess.DEVNULL)


def read_terminal_stderr(line, stdout_path):
    """Run `line` with stderr on a pseudo-terminal and stdout in a file. Return the former."""
    master_fd, slave_fd = pty.openpty()
    with Path(stdout_path).open("wb") as file:
        process = subprocess.Popen([*TRACKER_COMMAND, *line.split()], stdout=file, stderr=slave_fd)
    os.close(slave_fd)
    output = b""
    with suppress(OSError):  # Linux reports the end of a pseudo-terminal's output as EIO.
        while chunk := os.read(master_fd, 4096):
            output += chunk
    os.close(master_fd)
    assert process.wait() == 0, output
    return output.decode()


def test_a_long_command_shows_a_progress_bar_only_on_a_terminal(campaign):
    assert read_terminal_stderr("verify", "stdout.txt") == ""
    Path("long.txt").write_text("note again\n" * 10_000)
    for line, stdout_path in [
        ("run long.txt", "stdout.txt"),
        ("export", "log.jsonl"),
        ("export story.txt", "stdout.txt"),
        ("verify", "stdout.txt"),
        ("-c copy.backup restore log.jsonl", "stdout.txt"),
    ]:
        percentages = re.findall(r"(\d+)%", read_terminal_stderr(line, stdout_path))
        assert {"0", "50", "100"} <= set(percentages)
    result = run_subprocess("export")
    assert (result.stderr, result.stdout) == ("", Path("log.jsonl").read_text(encoding="utf-8"))
