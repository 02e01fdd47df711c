"""No flipped bit changes a query's result, and no write to a damaged file loses more."""

import os
import random
from pathlib import Path

import pytest

from tests.support.cli import expect_refusal, get_error_message, invoke_cli, run_tracker
from tests.support.damage import (
    append_raw_payload,
    create_random_campaign,
    execute_unguarded_sql,
    find_row_ranges,
    flip_bit,
)
from tests.support.files import assert_files_unchanged, execute_sql
from tracker.app.progress import skip_progress
from tracker.projections import segment_builder
from tracker.store.salvage import salvage_log

PATH = Path("test.campaign")
PAGE_SIZE = 4096
FLIP_COUNT = int(os.environ.get("TRACKER_TEST_FLIP_COUNT", "80"))
QUERIES = [
    "replay --json",
    "replay --at 70",
    "replay --at 100 --as-recorded",
    "audit --json",
    "log --all",
    "diff 40 100",
    "where gem",
    "lighten Wren",
    "export",
]


@pytest.fixture(name="data")
def create_campaign_with_snapshots(monkeypatch):
    monkeypatch.setattr(segment_builder, "MIN_SEGMENT_LENGTH", 20)
    create_random_campaign(PATH, seed=3, attempt_count=220)
    assert execute_sql(PATH, "SELECT count(*) FROM snapshot")[0][0] > 8
    return PATH.read_bytes()


def test_no_flipped_bit_changes_a_result(data):
    expected_results = {query: invoke_cli(query) for query in QUERIES}
    assert sum(result.exit_status == 0 for result in expected_results.values()) >= len(QUERIES) - 1
    row_ranges = find_row_ranges(PATH)
    for bit_index in random.Random(1).sample(range(8 * len(data)), FLIP_COUNT):
        PATH.write_bytes(flip_bit(data, bit_index))
        with assert_files_unchanged():
            for query, expected in expected_results.items():
                if (result := invoke_cli(query)) != expected:
                    get_error_message(result)
            result = invoke_cli("verify")
        for number, offsets in row_ranges.items():
            if bit_index // 8 in offsets:
                assert f"event {number} is missing or fails" in get_error_message(result), bit_index
                assert "'repair FILE'" in result.stderr


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE event SET payload = '{oops' WHERE number IN ({first}, {last})",
        "UPDATE event SET recorded_at = x'00' WHERE number IN ({first}, {last})",
        "UPDATE event SET metadata_checksum = 0 WHERE number IN ({first}, {last})",
        "DELETE FROM event WHERE number IN ({first}, {last})",
    ],
)
@pytest.mark.parametrize("is_only_last", [False, True])
def test_verify_names_the_first_damaged_entry(data, statement, is_only_last):
    [(last,)] = execute_sql(PATH, "SELECT number FROM head")
    first = last if is_only_last else 9
    execute_unguarded_sql(PATH, statement.replace("{first}, {last}", f"{first}, {last}"))
    assert f"is damaged: event {first} is missing or fails" in expect_refusal("verify")


def test_verify_names_the_first_entry_of_an_unreadable_page(data):
    row_ranges = find_row_ranges(PATH)
    start = row_ranges[80].start // PAGE_SIZE * PAGE_SIZE
    PATH.write_bytes(data[:start] + bytes(PAGE_SIZE) + data[start + PAGE_SIZE :])
    first = min(n for n, offsets in row_ranges.items() if 0 <= offsets.start - start < PAGE_SIZE)
    assert f"event {first} is missing or fails" in expect_refusal("verify")


def test_an_entry_of_a_newer_release_is_not_treated_as_damage(campaign):
    append_raw_payload(PATH, '{"type":"teleport"}')
    with assert_files_unchanged():
        for line in ("replay", "repair rescued.copy"):
            assert "Event 4 is unknown to this release" in expect_refusal(line)


def read_salvaged_payloads():
    return [payload.data for payload, _ in salvage_log(PATH, skip_progress).rows]


def assert_write_loses_nothing(script):
    """Run `script` on the damaged file, and return whether it was refused."""
    data, payloads = PATH.read_bytes(), read_salvaged_payloads()
    result = invoke_cli("run -", script)
    if result.exit_status:
        get_error_message(result)
        assert PATH.read_bytes() == data
    assert read_salvaged_payloads()[: len(payloads)] == payloads
    return bool(result.exit_status)


def test_a_write_does_not_trust_the_free_space_of_a_damaged_page(data, monkeypatch):
    monkeypatch.setattr(segment_builder, "MIN_SEGMENT_LENGTH", 500)
    row_ranges = find_row_ranges(PATH)
    content_offset = row_ranges[max(row_ranges)].start // PAGE_SIZE * PAGE_SIZE + 5
    refusal_count = 0
    for bit_index in range(8 * content_offset, 8 * content_offset + 16):
        PATH.write_bytes(flip_bit(data, bit_index))
        refusal_count += assert_write_loses_nothing("note hello")
    assert refusal_count


def test_a_write_does_not_reuse_a_page_that_a_damaged_freelist_names(data, monkeypatch):
    monkeypatch.setattr(segment_builder, "MIN_SEGMENT_LENGTH", 500)
    execute_sql(PATH, "CREATE TABLE spare AS SELECT zeroblob(6000)", "DROP TABLE spare")
    damaged = bytearray(PATH.read_bytes())
    leaf_offset = (int.from_bytes(damaged[32:36]) - 1) * PAGE_SIZE + 8
    event_page_number = find_row_ranges(PATH)[30].start // PAGE_SIZE + 1
    damaged[leaf_offset : leaf_offset + 4] = event_page_number.to_bytes(4)
    PATH.write_bytes(damaged)
    run_tracker("replay")
    data = PATH.read_bytes()
    assert "'repair FILE'" in expect_refusal("run -", f"note {'x' * 400}\n" * 10)
    assert PATH.read_bytes() == data


def test_a_write_after_any_flipped_bit_loses_nothing(data):
    for bit_index in random.Random(2).sample(range(8 * len(data)), FLIP_COUNT // 2):
        PATH.write_bytes(flip_bit(data, bit_index))
        assert_write_loses_nothing("pick-up Wren anvil 1kg\ninsert 60 note late")
