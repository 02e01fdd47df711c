"""`audit` names the items of unknown weight that were carried in its range."""

import pytest

from tests.support.cli import get_json, run_tracker
from tracker.history import replayer

SCRIPT = """
session
pick-up Wren anvil -w ?
session
pick-up Brakka sack 1kg
pick-up Brakka relic -w ? --in sack
drop Wren anvil
session
give Brakka Wren sack
use Wren relic
session
find idol -w ?
"""


def get_unknown_weights(arguments=""):
    rows = get_json(f"audit {arguments}")["unknown_weights"]
    return {row["character"]: row["items"] for row in rows}


def test_audit_names_an_unknown_weight_until_it_is_reweighed(campaign):
    run_tracker("pick-up Wren anvil -w ?")
    assert "Wren carried anvil of unknown weight" in run_tracker("audit")
    run_tracker("reweigh anvil 1kg")
    _, _, details = run_tracker("audit").partition("\n\n")
    assert (details, get_unknown_weights()) == ("Nobody was overloaded.\n", {})


@pytest.mark.parametrize("note_count", [0, 300], ids=["without snapshots", "with snapshots"])
def test_audit_names_only_what_its_characters_carried_in_its_range(campaign, note_count):
    campaign.run(SCRIPT.replace("session\n", "session\n" + "note text\n" * note_count))
    assert bool(campaign.load_model().replayer.segments) == bool(note_count)
    expected_by_arguments = {
        "": {"Brakka": ["relic"], "Wren": ["anvil", "relic"]},
        "Brakka": {"Brakka": ["relic"]},
        "--session 1": {"Wren": ["anvil"]},
        "--session 2": {"Brakka": ["relic"], "Wren": ["anvil"]},
        "Wren --session 3": {"Wren": ["relic"]},
        "--session 4": {},
    }
    for arguments, expected in expected_by_arguments.items():
        assert get_unknown_weights(arguments) == expected, arguments


def test_audit_names_the_unknown_weights_of_passengers_and_of_copied_characters(campaign):
    campaign.run("set Wren body=50kg\npick-up Wren anvil -w ?\nadd-character Twin --like Wren")
    campaign.record("carry Brakka Wren")
    assert get_unknown_weights() == {name: ["anvil"] for name in ("Brakka", "Wren", "Twin")}


def test_audit_reads_unknown_weights_from_snapshots(campaign, monkeypatch):
    campaign.run(SCRIPT + "note text\n" * 1_000)
    replayed_numbers, evolve_state = [], replayer.evolve_state

    def record_replayed_event(state, event, number):
        replayed_numbers.append(number)
        return evolve_state(state, event, number)

    monkeypatch.setattr(replayer, "evolve_state", record_replayed_event)
    assert get_unknown_weights("Wren") == {"Wren": ["anvil", "relic"]}
    assert min(replayed_numbers) > 1_000
