"""Splitting a line into words. Only double quotes group, so `thieves' tools` needs no escaping."""

import re
from collections.abc import Iterable

from tracker.domain.errors import CommandSyntaxError
from tracker.domain.text import quote_word

MAX_COMMAND_LENGTH = 100_000

# A quote opens only at the start of a word, an option's value, a path segment or a list element:
# `10" spike` is two words. Groups: prefix, straight-quoted text and its closing quote, the same
# for curly quotes, and suffix.
_WORD_PATTERN = re.compile(r'(\S*?=|\S*?[/,])??(?:"((?:[^"]|"")*)("?)|“([^”]*)(”?))(\S*)|\S+')


def validate_command_length(length: int) -> None:
    if length > MAX_COMMAND_LENGTH:
        raise CommandSyntaxError(
            f"The command has {length:,} characters, and the limit is {MAX_COMMAND_LENGTH:,}."
        )


def split_words(line: str) -> list[str]:
    validate_command_length(len(line))
    if '"' not in line and "“" not in line:
        return line.split()
    return [_remove_quotes(match) for match in _WORD_PATTERN.finditer(line)]


def _remove_quotes(match: re.Match[str]) -> str:
    prefix, straight_text, straight_end, curly_text, curly_end, suffix = match.groups()
    if straight_text is None and curly_text is None:
        return match[0]
    if not (straight_end or curly_end):
        raise CommandSyntaxError(
            "A quote is opened and never closed.", 'Inside quotes, write "" for one.'
        )
    text = curly_text if straight_text is None else straight_text.replace('""', '"')
    return f"{prefix or ''}{text}{suffix}"


def join_words(words: Iterable[str]) -> str:
    """Return a line that `split_words` splits into `words`."""
    return " ".join(map(quote_word, words))


def build_command_words(name: str, arguments: list[str], options: list[str]) -> list[str]:
    """Order a command's words so that no argument is parsed as an option."""
    if any(argument.startswith("-") for argument in arguments):
        return [*name.split(), *options, "--", *arguments]
    return [*name.split(), *arguments, *options]
