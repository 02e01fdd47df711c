"""`export`, `restore` and `backup`."""

import json
import random
from contextlib import closing, suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import msgspec
import pytest

from tests.support.cli import expect_refusal, invoke_cli, run_tracker
from tests.support.files import assert_files_unchanged, execute_sql
from tracker import Campaign
from tracker.domain.checksums import Checksum
from tracker.domain.entries import LogEntry
from tracker.store.connection import open_connection

SCRIPT = """
add-character Zoë str=13 body=60kg
add-character Wren str=8 body=50kg
session "The Ford" --date 2026-01-01
pick-up Zoë sack 1kg --worn
pick-up Zoë 3 剣 --total 1kg --in sack --note "a “gift”"
effect Wren drain str=-2 lift=+1kg
pick-up Wren idol 20kg
carry Zoë Wren
enter-water Zoë
session --date 2026-01-08
rules use hero5e
rules use hero
"""
CORRECTIONS = [
    "amend 8 pick-up Wren idol 21kg",
    "insert 5 pick-up all rope 1kg",
    "reweigh sack 2kg",
    "void 10",
    "pick-up all nail 1g",
    "pick-up all tack 1g",
    "undo",
]
METADATA_KEYS = ("batch", "command", "recorded_at", "origin")
QUERIES = [
    "replay Zoë",
    "replay --at 12 --json",
    "replay --at 10 --as-recorded",
    "audit",
    "log --all",
    "diff 4",
    "where idol",
    "export",
]


@pytest.fixture(name="exported_log")
def export_corrected_campaign():
    """Create `original.campaign` with `CORRECTIONS` applied, and return its export."""
    campaign = Campaign.create("original.campaign", "The Copy", script=SCRIPT)
    for line in CORRECTIONS:
        campaign.record(line)
    return run_tracker("export")


def run_queries(file):
    return [run_tracker(f"-c {file} {query}") for query in QUERIES]


def expect_restore_refusal(text):
    Path("log.jsonl").write_text(text, encoding="utf-8")
    with assert_files_unchanged():
        return expect_refusal("restore log.jsonl")


def replace_value(exported_log, key_path, value):
    """Return `exported_log` with `value` at `key_path`: a line index, then JSON keys.

    The checksums are recomputed, so that the edit reaches the checks that follow them.
    """
    lines = [json.loads(line) for line in exported_log.splitlines()]
    reduce(getitem, key_path[:-1], lines)[key_path[-1]] = value
    checksum = Checksum()
    with suppress(msgspec.ValidationError, KeyError, TypeError):
        for line in lines[1:-1]:
            parts = msgspec.convert(line["entry"], LogEntry), [*map(line.get, METADATA_KEYS)]
            checksum = checksum.extend_with(*map(msgspec.json.encode, parts))
            line["checksum"] = checksum.format_hex()
    return "\n".join(map(json.dumps, lines))


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\n"), ("utf-8", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")],
)
def test_a_restored_export_gives_the_same_results_in_any_encoding_and_newline(
    exported_log, encoding, newline
):
    Path("log.jsonl").write_text(exported_log, encoding=encoding, newline=newline)
    assert run_tracker("restore log.jsonl") == "Restored 23 events to the-copy.campaign.\n"
    assert run_queries("the-copy.campaign") == run_queries("original.campaign")


def test_a_restored_export_keeps_its_batches_and_undo_state(exported_log):
    run_tracker("restore -", stdin=exported_log)
    for command in ["redo", *["undo"] * 7, "redo"]:
        assert run_tracker(f"-c the-copy.campaign {command}") == run_tracker(
            f"-c original.campaign {command}"
        )
    assert Campaign.open("the-copy.campaign").model.stream.numbers == list(range(1, 14))


def test_a_unicode_line_separator_in_a_name_does_not_split_the_line(exported_log):
    text = replace_value(exported_log, (4, "entry", "title"), "The\u2028Ford\x85")
    text = text.replace("\\u2028", "\u2028").replace("\\u0085", "\x85")
    run_tracker("restore -", stdin=text)
    assert run_queries("the-copy.campaign") == run_queries("original.campaign")


def test_an_edited_export_fails_its_checksum(exported_log):
    message = expect_restore_refusal(exported_log.replace("The Ford", "The Fort"))
    assert "line 5: event 4 fails its checksum" in message


@pytest.mark.parametrize(
    ("key_path", "value", "expected"),
    [
        ((3, "entry", "name"), "\x1b[2JAldo", "␛[2JAldo"),
        ((3, "entry", "name"), "\t=5+5", "=5+5"),
        ((6, "entry", "item", "name"), "a\u202eb\n c", "a\ufffdb c"),
        ((6, "entry", "note"), "ring\a", "ring␇"),
        ((7, "entry", "effect", "name"), " dra\x9bin", "dra\ufffdin"),
        ((14, "entry", "event", "item", "name"), "id\x1bol", "id␛ol"),
    ],
    ids=ascii,
)
def test_restored_text_is_cleaned_as_if_it_were_typed(exported_log, key_path, value, expected):
    output = run_tracker("restore -", stdin=replace_value(exported_log, key_path, value))
    assert f"in the text of event {key_path[0]}." in output
    lines = [json.loads(line) for line in run_tracker("-c the-copy.campaign export").splitlines()]
    assert reduce(getitem, key_path, lines) == expected


def test_a_truncated_export_is_refused(exported_log):
    line_ends = [
        index + 1 for index, character in enumerate(exported_log[:-1]) if character == "\n"
    ]
    for length in [*line_ends, 100, len(exported_log) // 2, len(exported_log) - 2]:
        assert "log.jsonl has been cut short" in expect_restore_refusal(exported_log[:length])


@pytest.mark.parametrize(
    "text", ["", "\n", "pick-up Wren rope", "[]", '{"tracker_log"', "[" * 10**5], ids=len
)
def test_a_file_of_another_format_is_refused(text):
    assert "log.jsonl is not an exported log" in expect_restore_refusal(text)


@pytest.mark.parametrize(
    ("corrupt_lines", "message"),
    [
        (lambda lines: lines[:5] + lines[6:], "should have 23 events, and has 22"),
        (lambda lines: lines + lines, "should have 23 events, and has 48"),
        (lambda lines: [*lines[:5], lines[6], lines[5], *lines[7:]], "line 6, is out of order"),
        (lambda lines: [*lines[:5], lines[5][:40], *lines[6:]], "line 6, is damaged"),
        (lambda lines: [lines[0], '{"count":0}'], "does not start with an 'init' event"),
    ],
)
def test_an_export_with_damaged_lines_is_refused(exported_log, corrupt_lines, message):
    assert message in expect_restore_refusal("\n".join(corrupt_lines(exported_log.splitlines())))


@pytest.mark.parametrize(
    ("key_path", "value", "message"),
    [
        ((0, "tracker_log"), 3, "exported by a newer release"),
        ((4, "entry", "type"), "teleport", "line 5, is damaged or from a newer release"),
        ((5, "entry", "who"), 99, "Event 5 (pick-up) cannot happen"),
        ((5, "entry", "item", "weight"), -1, "line 6, is damaged"),
        ((7, "entry", "effect", "adds", 0, 1), 10**400, "Event 7 holds a number past every limit"),
        ((12, "entry", "ruleset", "source"), "?", "Event 12 has damaged rules"),
        ((13, "entry", "ruleset", "stats"), {}, "Event 13 has damaged rules"),
        ((14, "entry", "target"), 99, "There is no event 99"),
        ((3, "entry", "name"), " ", "event 3: A name cannot be empty"),
        ((3, "entry", "name"), "x" * 201, "event 3: The name has 201 characters"),
        ((6, "entry", "note"), "x" * 2001, "event 6: The note has 2,001 characters"),
        ((3, "recorded_at"), "\x1b[2J", "Event 3 has an invalid timestamp"),
        ((2, "batch"), 1, "Event 2 is out of step"),
        ((17, "batch"), 2, "Event 17 is out of step"),
        ((23, "entry", "first"), 22, "Event 23 would undo something other than one whole command"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_an_edited_export_with_an_invalid_value_is_refused(exported_log, key_path, value, message):
    assert message in expect_restore_refusal(replace_value(exported_log, key_path, value))


def iter_key_paths(value, key_path=()):
    """Yield the key path of every value nested in `value`, except those inside a ruleset."""
    keys = value if isinstance(value, dict) else range(len(value)) if type(value) is list else ()
    for key in keys:
        yield (*key_path, key)
        if key != "ruleset":
            yield from iter_key_paths(value[key], (*key_path, key))


def test_random_edits_never_raise_during_or_after_restore(exported_log):
    rng, restored_count = random.Random(1), 0
    key_paths = list(iter_key_paths([json.loads(line) for line in exported_log.splitlines()]))
    values = [None, 0, -1, 1, 2, 3, 9, 0.3, 10**30, 10**400, "", "\x1b[2J", "body", True, [], {}]
    exports = ["export --format csv", "export --format script"]
    for iteration in range(400):
        text = replace_value(exported_log, rng.choice(key_paths), rng.choice(values))
        if invoke_cli(f"-c {iteration} restore -", stdin=text).exit_status == 0:
            restored_count += 1
            for line in [*QUERIES[:-1], *exports, "report r.md", "redo", "undo", "set Wren str=9"]:
                assert "\x1b" not in invoke_cli(f"-c {iteration} {line}").stdout
    assert restored_count > 20


def test_a_backup_is_a_campaign_with_the_same_log(exported_log):
    assert run_tracker("backup safe.backup") == "Copied original.campaign to safe.backup.\n"
    assert run_queries("safe.backup") == run_queries("original.campaign")
    run_tracker("-c safe.backup verify")


def test_a_backup_of_a_damaged_campaign_is_refused(campaign):
    # Opening a campaign does not read this column.
    [(timestamp,)] = execute_sql(campaign.path, "SELECT recorded_at FROM event WHERE number = 2")
    data = campaign.path.read_bytes()
    campaign.path.write_bytes(data.replace(timestamp.encode(), f"1{timestamp[1:]}".encode()))
    with assert_files_unchanged():
        message = expect_refusal("backup safe.backup")
    assert message.startswith("test.campaign is damaged: event ")
    assert "No backup was made." in message


def test_a_backup_excludes_an_uncommitted_transaction(campaign):
    with closing(open_connection(campaign.path)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        connection.execute("INSERT INTO event VALUES (4, 4, 4, '', NULL, '{}', 0, 0)")
        run_tracker("backup safe.backup")
    assert execute_sql("safe.backup", "SELECT count(*) FROM event") == [(3,)]


@pytest.mark.parametrize("line", ["backup {}", "-c {} init New", "-c {} restore -"])
@pytest.mark.parametrize("name", ["original.campaign", "notes", "dangling", "."])
def test_an_existing_path_is_never_overwritten(exported_log, line, name):
    Path("notes").write_text("existing")
    Path("dangling").symlink_to("nowhere")
    with assert_files_unchanged():
        assert f"{name} already exists." in expect_refusal(line.format(name), stdin=exported_log)


def test_a_new_file_is_refused_if_a_stale_journal_has_its_name(campaign):
    Path("old-journal").write_text("pages of another file")
    with assert_files_unchanged():
        assert "old-journal is left from another file." in expect_refusal("backup old")


def test_backup_works_on_a_file_system_without_hard_links(campaign, tmp_path, monkeypatch):
    def raise_permission_error(*_):
        raise PermissionError

    monkeypatch.setattr(Path, "hardlink_to", raise_permission_error)
    run_tracker("backup copy")
    run_tracker("-c copy verify")
    assert {path.name for path in tmp_path.iterdir()} == {"test.campaign", "copy"}
