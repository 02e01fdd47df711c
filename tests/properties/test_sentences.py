"""Printed commands parse back to their events, and no line makes the grammar fail."""

import sys
from contextlib import suppress
from random import Random

import pytest
from hypothesis import given

from tests.properties.command_generator import CommandGenerator, rngs
from tests.sentences.scenario import create_campaign
from tests.support.in_memory_campaign import InMemoryCampaign
from tracker.domain.errors import Refusal
from tracker.formats import script
from tracker.language.sentences import lexicon

ITEM_NAMES = [
    "and", "to", "the rest", "everything", "salt and pepper", "ship in a bottle", "a", "it", "two",
    "3 keys", "x3", "12gp", "Sword, great", "1,000 cuts", "half", "rope for Wren", "not", "boots",
    "weighing", "Wren", "let go of", "a; b", "why?",
]  # fmt: skip
CHARACTER_NAMES = [
    "Mark",
    "to",
    "everyone",
    "The Mule",
    "Salt and Pepper",
    "Bo, Jr",
    "R2",
    "7",
    "a",
]
SETUP = """
equip Mira a backpack, 20 arrows, a cloak 1kg, 30 gp and 3 torches
Pip gets a sack; Pip puts a rope in it; find an idol 9kg and 8 ingots 5kg
"""
SUBJECTS = ["Mira", "pip", "everyone", "the mule", "Mira and Pip", "the guard", "Mira's torch", ""]
NOUNS = [
    "Mira", "Pip", "Pip's", "backpack", "sack", "arrows", "torch", "idol", "ingots", "gp", "rope",
    "river", "bank", "widget", "sack/rope", "gem#2", "explorer's pack", "3", "0", "1,000", "x2",
    "2kg", "(5 lb)", "12gp", ";", '""', "?", "--worn", "--split", "--new", "-n 2", "--in sack",
    "each", "but", "all", "back", "who", "himself", "weighing", "up", "down", "rest", "'s",
]  # fmt: skip


@given(rngs)
def test_printed_commands_parse_back_to_the_same_events(rng):
    generator = CommandGenerator(rng)
    generator.item_variants |= {name: ["-w 1kg"] for name in rng.sample(ITEM_NAMES, 12)}
    generator.character_names = rng.sample(CHARACTER_NAMES, 3)
    generator.place_names = ["start", "at sea", "2", *rng.sample(ITEM_NAMES, 2)]
    for name in generator.character_names:
        generator.campaign.record_command(["add-character", name, "body=40kg"])
    stream = generator.record_commands(60).model.stream
    rebuilt = InMemoryCampaign()
    _, _, *event_scripts = script.dump_script(stream)
    for event_script in event_scripts:
        rebuilt.run_script(event_script)
    assert list(script.dump_script(rebuilt.model.stream))[2:] == event_scripts
    assert rebuilt.get_replay() == generator.campaign.get_replay()


@pytest.mark.parametrize("seed", range(4))
def test_a_random_line_is_recorded_or_refused(seed):
    rng, verbs = Random(seed), sorted(" ".join(phrase) for phrase in lexicon.ACTIONS_BY_PHRASE)
    vocabularies = [NOUNS, NOUNS, sorted(lexicon.RESERVED_WORDS), verbs]
    recorded_count = 0
    for _ in range(1500):
        words = [rng.choice(rng.choice(vocabularies)) for _ in range(rng.randrange(7))]
        with suppress(Refusal):
            line = " ".join([rng.choice(SUBJECTS), rng.choice(verbs), *words])
            create_campaign(SETUP).record_command(line)
            recorded_count += 1
    assert recorded_count > 10


def count_calls(line):
    """Return the number of Python calls that `line` takes, which unlike a time is repeatable."""
    campaign, call_count = create_campaign(SETUP), 0

    def record_call(*_):
        nonlocal call_count
        call_count += 1

    sys.setprofile(record_call)
    try:
        with suppress(Refusal):
            campaign.record_command(line)
    finally:
        sys.setprofile(None)
    return call_count


@pytest.mark.parametrize(
    ("start", "repeated_text"),
    [
        ("Mira gets", " a torch,"),
        ("Mira gets", " x and"),
        ("Mira gets", " gem 1kg"),
        ("Mira gets", " the"),
        ("Mira gets a", " in"),
        ("Mira drops", " widget,"),
        ("Mira", " and Pip"),
        ("", "Mira gets a torch; "),
        ("Mira gives a torch", " to Pip and"),
        ("Mira", " lets wraps feeds"),
    ],
)
def test_the_cost_of_a_line_is_linear_in_its_length(start, repeated_text):
    count_calls(start + repeated_text)  # Loads whatever is lazy.
    short_count, long_count = (count_calls(start + repeated_text * n) for n in (200, 1600))
    assert long_count < 9 * short_count
