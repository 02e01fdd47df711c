"""The combined result of several effects, as they start, restart and end."""

import pytest

from tests.support.cli import run_tracker
from tracker import Campaign
from tracker.rules.encumbrance import get_capacity


@pytest.mark.parametrize("note_count", [0, 500], ids=["without snapshots", "with snapshots"])
def test_the_newest_replacement_applies_and_additions_are_summed(campaign, note_count):
    campaign.run(
        "effect Wren belt str:=20\neffect Wren curse str:=5\neffect Wren ale str=+2\n"
        "effect Wren flu str=-1\n" + "note text\n" * note_count
    )
    for line, expected_strength in [
        ("note text", 6),
        ("effect Wren Belt str:=18", 19),
        ("effect Wren ale str=+4", 21),
        ("end-effect Wren belt", 8),
        ("end-effect Wren flu", 9),
        ("end-effect Wren curse", 12),
        ("undo", 9),
    ]:
        run_tracker(line)
        state = Campaign.open(campaign.path).state()
        assert get_capacity(state.characters[3], state.ruleset).stats["str"] == expected_strength
    assert campaign.replay(who="Wren").characters[0].effects == ["curse", "ale"]
