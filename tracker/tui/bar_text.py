"""Parsing the command bar's text, which is one line or a pasted script."""

from msgspec.structs import replace

from tracker.domain.errors import Refusal
from tracker.language.parsed import ParsedLine, ParsedRun, Script
from tracker.language.parser import find_command, parse_words
from tracker.language.tokenizer import split_words

_PASTED_SCRIPT_NAME = "Pasted text"


def parse_bar_text(text: str, selected_id: int | None = None) -> ParsedLine:
    """Parse `text`. `selected_id` is the character who acts in a line that names nobody."""
    if "\n" in text:
        return ParsedLine(Script(_PASTED_SCRIPT_NAME, text), selected_id=selected_id)
    words = split_bar_words(text)
    if "-" in words and {"run", "import"} & {word.lower() for word in words}:
        raise Refusal("The TUI cannot read standard input.", "Name a file.")
    line = parse_words(words)
    # A script file must mean the same here as in the shell.
    is_file = isinstance(getattr(line.request, "request", line.request), ParsedRun)
    return line if is_file else replace(line, selected_id=selected_id)


def split_bar_words(text: str) -> list[str]:
    """Split `text`, ignoring a leading `:` or `tracker`."""
    words = split_words(text.lstrip(": "))
    return words[1:] if words[:1] == ["tracker"] else words


def split_wrappers(words: list[str]) -> tuple[list[list[str]], list[str]]:
    """Return each leading wrapper, such as `what-if` or `amend 57`, and the nested command."""
    wrappers = []
    while (command := find_command(words)) and command[0].has_nested_command:
        word_count = len(command[0].arguments)  # Plus the name, minus the nested command.
        if len(words) < word_count:
            break
        wrappers.append(words[:word_count])
        words = words[word_count:]
    return wrappers, words
