"""Snapshots are a cache, and never change a query's result."""

from random import Random

import pytest

from tests.properties.command_generator import CommandGenerator
from tests.properties.query_results import dump_replay
from tests.support.logs import create_model


@pytest.mark.parametrize("seed", range(2))
def test_positions_in_random_order_match_a_replay_without_snapshots(seed):
    rng = Random(seed)
    generator = CommandGenerator(rng).record_commands(600, correction_probability=0.05)
    entries = generator.model.stream.entries
    cached_model = create_model(entries)
    cached_model.replayer.enable_snapshots()
    positions = range(1, len(cached_model.stream) + 1)
    assert len(positions) > 200
    for position in (len(cached_model.stream), *rng.sample(positions, 25)):
        uncached_model = create_model(entries)
        assert dump_replay(cached_model, position) == dump_replay(uncached_model, position)


def test_recording_does_not_modify_an_earlier_read_model(create_campaign):
    campaign = create_campaign(
        "pick-up bra sack; pick-up bra rope --in sack; find chest; find 1 gp --in chest"
    )
    earlier_model, before = campaign.model, dump_replay(campaign.model)
    campaign.run_script(
        "use bra rope\npick-up wren 1 gp\ndrop bra sack\ncarry bra wren\narrive Inn"
    )
    assert dump_replay(earlier_model) == before
