"""Splitting a line into words, and joining them again."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracker.domain.errors import CommandSyntaxError
from tracker.language.tokenizer import MAX_COMMAND_LENGTH, join_words, split_words


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("thieves' tools", ["thieves'", "tools"]),
        ('a "b c" d', ["a", "b c", "d"]),
        ("a “b c”", ["a", "b c"]),
        ('10" spike', ['10"', "spike"]),
        ('--note="b c"', ["--note=b c"]),
        ('sack/"gold idol"', ["sack/gold idol"]),
        ('"say ""hi"""', ['say "hi"']),
    ],
)
def test_only_double_quotes_group_words(line, words):
    assert split_words(line) == words


@given(st.lists(st.text("ab \"“”=/,#'-")))
def test_split_words_inverts_join_words(words):
    assert split_words(join_words(words)) == words


def test_the_length_limit_of_a_line_is_inclusive():
    line = "x" * MAX_COMMAND_LENGTH
    assert split_words(line) == [line]
    with pytest.raises(CommandSyntaxError, match="100,001 characters, and the limit is 100,000"):
        split_words(f"{line}x")
