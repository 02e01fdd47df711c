"""An `amend` of a range has the effect of recording its lines in place of that range."""

from pathlib import Path

from hypothesis import given, settings

from tests.properties.command_generator import rngs
from tests.properties.query_results import dump_replay
from tests.properties.test_corrections import CorrectionOracle
from tests.support.in_memory_campaign import InMemoryCampaign
from tracker.formats.script import dump_script


def create_oracle(rng):
    oracle = CorrectionOracle(rng, "hero")
    while len(oracle.expected_lines) < 25:
        oracle.append_command()
    return oracle


def amend_lines(oracle, start, stop, lines):
    """Amend the events of `oracle.expected_lines[start:stop]`. Return None if it is refused."""
    Path("lines.txt").write_text("\n".join(lines), "utf-8")
    first_number, last_number = oracle.expected_lines[start][0], oracle.expected_lines[stop - 1][0]
    return oracle.try_command(f"amend {first_number}-{last_number} run lines.txt")


@settings(max_examples=25)
@given(rngs)
def test_amending_a_range_with_its_own_lines_changes_no_state(rng):
    oracle = create_oracle(rng)
    before, (start, stop) = oracle.model, sorted(rng.sample(range(26), 2))
    assert amend_lines(oracle, start, stop, [line for _, line in oracle.expected_lines[start:stop]])
    assert list(oracle.model.stream.numbers) == list(before.stream.numbers)
    for position in range(stop, len(before.stream) + 1):
        assert dump_replay(oracle.model, position) == dump_replay(before, position)


@settings(max_examples=25)
@given(rngs)
def test_an_amended_range_equals_its_lines_recorded_directly(rng):
    oracle, start = create_oracle(rng), rng.randrange(12, 24)
    lines = [line for _, line in oracle.expected_lines]
    direct = CorrectionOracle(rng, "hero")
    direct.campaign = InMemoryCampaign("\n".join(lines[:start]))
    candidates = lines[start:] + [direct.generate_command(direct.state) for _ in range(4)]
    # `wear` may look up a weight, which an amendment also finds in the events that it replaces.
    candidates = [line for line in candidates if not line.startswith("wear")]
    rng.shuffle(candidates)
    new_lines = [line for line in [*candidates, "note end"] if direct.try_command(line)]
    assert amend_lines(oracle, start, len(lines), new_lines)
    rebuilt = InMemoryCampaign()
    rebuilt.run_script("".join(dump_script(oracle.model.stream)))
    assert dump_replay(oracle.model) == dump_replay(direct.model) == dump_replay(rebuilt.model)
