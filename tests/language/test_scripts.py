"""Parsing scripts."""

from pathlib import Path

import pytest

from tests.support.in_memory_campaign import create_party_campaign
from tracker.domain.errors import Refusal


def test_a_script_ignores_a_byte_order_mark_blank_lines_and_comments():
    campaign = create_party_campaign()
    campaign.run_script("\ufeff# Kit\r\n\r\n  pick-up wren rope\r\ntracker pick-up wren torch")
    assert campaign.list_items("Wren") == ["rope", "torch"]


@pytest.mark.parametrize("line", ["undo", "redo", "replay", "run other.txt", "what-if note x"])
def test_a_forbidden_command_is_refused_with_its_line_number(line):
    with pytest.raises(Refusal, match=r"line 2: .* cannot go in a script"):
        create_party_campaign().run_script(f"note first\n{line}")


def test_a_script_cannot_insert_itself():
    Path("loop.txt").write_text("insert 2 run loop.txt")
    message = create_party_campaign().expect_refusal("insert 2 run loop.txt")
    assert "'insert' cannot go in a script" in message
