"""A corrupt, foreign or inaccessible file, or a full disk, is refused and left unchanged."""

import random
import shutil
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from tests.support.child_processes import invoke_unprivileged, invoke_with_file_size_limit
from tests.support.cli import expect_refusal, get_error_message, invoke_cli, run_tracker
from tests.support.files import assert_files_unchanged, execute_sql
from tracker import Campaign
from tracker.domain.checksums import Checksum
from tracker.domain.errors import Refusal
from tracker.store import event_writer, locking

COMMANDS = ["replay", "note hello", "undo", "export", "verify", "backup copy", "report r.md"]


def assert_every_command_is_refused(*phrases):
    with assert_files_unchanged():
        for command in COMMANDS:
            message = expect_refusal(command)
            assert all(phrase in message for phrase in phrases), (command, message)


@pytest.mark.parametrize("length", [99, 100, 1000, 4096, 4097, 8192, -4096, -100, -1])
def test_a_truncated_file_is_refused(demo, length):
    demo.path.write_bytes(demo.path.read_bytes()[:length])
    assert_every_command_is_refused("demo.campaign is damaged", "truncated", "backup")


@pytest.mark.parametrize(
    "content", [b"", b"S", b"SQLite format 3\0", b"Plain text.\n" * 500, bytes(8192)], ids=len
)
def test_an_empty_or_foreign_file_is_refused(content):
    Path("other.campaign").write_bytes(content)
    assert_every_command_is_refused("other.campaign is not a campaign file.")


@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
def test_a_foreign_database_is_refused(journal_mode):
    execute_sql(
        "other.campaign", f"PRAGMA journal_mode = {journal_mode}", "CREATE TABLE event (number)"
    )
    assert_every_command_is_refused("other.campaign is not a campaign file.")


def test_a_directory_is_refused():
    Path("other.campaign").mkdir()
    assert_every_command_is_refused("other.campaign is not a campaign file.")


def test_a_missing_file_is_not_created():
    with assert_files_unchanged():
        assert "There is no campaign at lost.campaign." in expect_refusal(
            "-c lost.campaign note hello"
        )


def test_a_file_from_a_newer_release_is_refused(campaign):
    execute_sql(
        campaign.path, "UPDATE alembic_version SET version_num = '9999'", "DROP TABLE event"
    )
    assert_every_command_is_refused("format '9999', from a newer release", "Upgrade tracker")


def test_a_file_without_a_revision_is_refused(campaign):
    execute_sql(campaign.path, "DELETE FROM alembic_version")
    assert_every_command_is_refused("is damaged", "no format revision")


@pytest.mark.parametrize(
    ("payload", "unknown_name"),
    [
        ('{"type":"teleport","who":2}', "teleport"),
        ('{"type":"retire","who":2,"pension":5}', "pension"),
    ],
)
def test_an_unknown_event_is_refused(campaign, payload, unknown_name):
    [previous] = execute_sql(campaign.path, "SELECT payload_checksum, metadata_checksum FROM head")
    payload_crc, metadata_crc = Checksum(*previous).extend_with(payload.encode(), b'[4,4,"",null]')
    execute_sql(
        campaign.path,
        f"INSERT INTO event VALUES (4, 4, 4, '', NULL, '{payload}', {payload_crc}, {metadata_crc})",
        "DELETE FROM head",
        f"INSERT INTO head VALUES (4, {payload_crc}, {metadata_crc})",
    )
    assert_every_command_is_refused("Event 4 is unknown to this release", unknown_name)


def test_a_gap_in_the_event_numbers_is_refused(campaign):
    execute_sql(campaign.path, "DROP TRIGGER event_no_delete", "DELETE FROM event WHERE number = 2")
    assert_every_command_is_refused("event 2 is missing")


def test_random_byte_corruption_never_raises(demo):
    valid_bytes, rng, detected_count = demo.path.read_bytes(), random.Random(1), 0
    nonzero_offsets = [offset for offset, byte in enumerate(valid_bytes) if byte]
    for offset in [*range(16, 120, 2), *rng.sample(nonzero_offsets, 150)]:
        demo.path.write_bytes(
            valid_bytes[:offset] + bytes([rng.randrange(256)]) + valid_bytes[offset + 1 :]
        )
        with assert_files_unchanged():
            detected_count += invoke_cli("verify").exit_status
    assert detected_count > 100


@pytest.mark.parametrize("overflowing_file", ["the journal", "the campaign"])
def test_a_full_disk_records_nothing(demo, overflowing_file):
    Path("long.txt").write_text(f"note {'x' * 1000}\n" * 100)
    max_file_bytes = 100 if overflowing_file == "the journal" else demo.path.stat().st_size + 5000
    with assert_files_unchanged():
        message = get_error_message(invoke_with_file_size_limit("run long.txt", max_file_bytes))
    assert "demo.campaign is full or failing" in message
    assert "Nothing was recorded." in message
    run_tracker("run long.txt")


@pytest.mark.parametrize("line", ["init New", "-c new.campaign restore log", "backup new.campaign"])
@pytest.mark.parametrize("max_file_bytes", [0, 10_000])
def test_a_new_file_on_a_full_disk_leaves_no_partial_file(demo, line, max_file_bytes):
    Path("log").write_text(run_tracker("export"), encoding="utf-8")
    with assert_files_unchanged():
        assert "new.campaign is full or failing" in get_error_message(
            invoke_with_file_size_limit(line, max_file_bytes)
        )


@pytest.mark.parametrize("line", ["-c no/new init New", "-c no/new restore log", "backup no/new"])
def test_a_new_file_in_a_missing_directory_is_refused(campaign, line):
    Path("log").write_text(run_tracker("export"), encoding="utf-8")
    with assert_files_unchanged():
        assert "no/new: No such file or directory" in expect_refusal(line)


def test_an_interrupted_creation_leaves_no_partial_file(monkeypatch):
    def raise_keyboard_interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(event_writer, "append_entries", raise_keyboard_interrupt)
    with assert_files_unchanged(), pytest.raises(KeyboardInterrupt):
        Campaign.create("new.campaign", "New")


@pytest.fixture(name="shared_path")
def copy_campaign_to_shared_directory(campaign, monkeypatch):
    """Yield a copy of the campaign outside `tmp_path`, whose parents only their owner can enter."""
    with TemporaryDirectory() as directory, monkeypatch.context() as patch:
        patch.chdir(directory)
        yield Path(shutil.copy(campaign.path, directory))


@pytest.mark.parametrize(
    ("file_mode", "directory_mode"), [(0o444, 0o777), (0o666, 0o555), (0o444, 0o555)]
)
def test_a_read_only_file_or_directory_allows_only_queries(shared_path, file_mode, directory_mode):
    outputs = {line: run_tracker(line) for line in ("replay", "verify", "export")}
    shared_path.chmod(file_mode)
    shared_path.parent.chmod(directory_mode)
    with assert_files_unchanged():
        assert "is read-only" in get_error_message(invoke_unprivileged("note hello"))
        assert {line: invoke_unprivileged(line).stdout for line in outputs} == outputs


def test_an_unreadable_file_is_refused(shared_path):
    shared_path.parent.chmod(0o777)
    shared_path.chmod(0)
    assert "inaccessible" in get_error_message(invoke_unprivileged("replay"))


def test_a_locked_file_allows_only_queries(campaign, monkeypatch):
    monkeypatch.setattr(locking, "LOCK_TIMEOUT_SECONDS", 0)
    with assert_files_unchanged(), closing(sqlite3.connect(campaign.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "Another program has locked test.campaign." in expect_refusal("note hello")
        run_tracker("replay")


def list_character_names(campaign):
    return [character.name for character in campaign.replay().characters]


@pytest.mark.parametrize("added_names", [[], ["Aldo"], ["Aldo", "Isolde"]], ids=len)
def test_an_open_campaign_reloads_a_replaced_file(campaign, added_names):
    other = Campaign.open(shutil.copy(campaign.path, "synced"))
    campaign.record("add-character Biscuit")
    for name in added_names:
        other.record(f"add-character {name}")
    other.path.replace(campaign.path)
    campaign.record("add-character Zoë")
    assert list_character_names(campaign) == ["Brakka", "Wren", *added_names, "Zoë"]
    assert list_character_names(Campaign.open(campaign.path)) == list_character_names(campaign)


def test_an_open_campaign_is_refused_while_its_file_is_missing(campaign):
    campaign.path.rename("moved")
    for operation in (campaign.replay, partial(campaign.record, "note hello")):
        with assert_files_unchanged(), pytest.raises(Refusal, match="There is no campaign at"):
            operation()
    Path("moved").rename(campaign.path)
    assert campaign.record("note hello").build_data().events == [4]


def test_a_file_replaced_during_a_transaction_is_reported_as_not_recorded(campaign, monkeypatch):
    append_entries = event_writer.append_entries

    def replace_then_append(*arguments):
        Path(shutil.copy(campaign.path, "synced")).replace(campaign.path)
        return append_entries(*arguments)

    monkeypatch.setattr(event_writer, "append_entries", replace_then_append)
    with assert_files_unchanged():
        assert "moved or replaced just now. Nothing was recorded." in expect_refusal("note hello")
