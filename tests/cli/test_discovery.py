"""The message for a directory that has several copies of one campaign."""

import shlex
import shutil
import sys
from pathlib import Path

import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tests.support.files import assert_files_unchanged
from tracker import Campaign

RELEASED_CAMPAIGN = Path(__file__).parents[1] / "released" / "0001" / "story.campaign"


@pytest.mark.skipif(sys.platform == "win32", reason="splits the command as a POSIX shell does")
@pytest.mark.parametrize("name", ["test (conflicted copy)", "test (Zoë's $copy)", "-test copy"])
def test_the_offered_command_merges_the_copy(campaign, name):
    Campaign.open(shutil.copy(campaign.path, f"{name}.campaign")).record("add-character Aldo")
    message = expect_refusal("replay")
    assert "They are copies of one campaign." in message
    program, *words = shlex.split(message.partition("To combine the copies: ")[2])
    assert (program, *words[:3]) == ("tracker", "-c", "test.campaign", "merge")
    run_tracker(words)
    assert get_json("-c test.campaign replay")["characters"][-1]["name"] == "Aldo"


@pytest.mark.parametrize("is_upgraded", [False, True])
def test_a_copy_in_format_1_is_recognized_without_an_upgrade(is_upgraded):
    shutil.copy(RELEASED_CAMPAIGN, "a.campaign")
    shutil.copy(RELEASED_CAMPAIGN, "a-2.campaign")
    if is_upgraded:
        Campaign.open("a.campaign")
    with assert_files_unchanged():
        assert expect_refusal("replay").endswith("tracker -c a.campaign merge a-2.campaign")


def test_unrelated_and_unreadable_files_are_not_copies(campaign):
    Campaign.create("same-title.campaign", "Test")
    Path("empty.campaign").touch()
    Path("empty-2.campaign").touch()
    assert "copies" not in expect_refusal("replay")
    shutil.copy(campaign.path, "test-2.campaign")
    message = expect_refusal("replay")
    assert ". test.campaign and test-2.campaign are copies of one campaign." in message
    assert message.count(" merge ") == 1
