"""A party in mid-play, and the events of a line as short text."""

from functools import cache

from tests.support.in_memory_campaign import InMemoryCampaign
from tracker.domain.decide.context import DecisionContext
from tracker.language.printer import format_event_as_commands

PARTY_LINES = """
add Torvald str 18
add Mira
add Pip str 8 body 30kg
add Brother Anselm str 13
add Kestrel str 12
add Dobbin the mule str 20
"""


@cache
def _build_model(setup):
    return InMemoryCampaign(PARTY_LINES + setup).model


def create_campaign(setup=""):
    """Return the party after the lines of `setup`."""
    return InMemoryCampaign.create_from_model(_build_model(setup))


def describe_line(campaign, line):
    """Record `line`, and return its events as commands, without weights or a count of 1."""
    start = len(campaign.model.stream)
    campaign.record_command(line)
    model, commands = campaign.model, []
    context = DecisionContext(model.catalog, None, len(model.stream.entries) + 1)
    for position in range(start, len(model.stream)):
        state, event = model.replayer.get_state(position), model.stream.events[position]
        commands += map(_shorten_command, format_event_as_commands(state, event, context))
    return "; ".join(commands)


def _shorten_command(words):
    kept, remaining = [], iter(words)
    for word in remaining:
        if word in ("-w", "--date"):
            next(remaining)
        elif word == "-n":
            kept += [f"x{count}"] if (count := next(remaining)) != "1" else []
        else:
            kept.append(word.removeprefix("Brother "))
    return " ".join(kept)


def parse_table(*tables):
    """Return the rows of `tables`, whose lines have cells separated by ` | `."""
    return [line.split(" | ") for table in tables for line in table.strip().splitlines()]
