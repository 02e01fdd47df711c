"""Parsing and formatting scripts, which have one command on each line."""

import re
from collections.abc import Collection, Iterator

from tracker.domain.errors import Refusal
from tracker.language.parsed import (
    ParsedCommand,
    ParsedCorrection,
    ParsedRewrite,
    ParsedRulesChange,
    ParsedSentence,
    Script,
    ScriptRequest,
)
from tracker.language.parser import parse_words
from tracker.language.tokenizer import join_words, split_words

_HERE_DOCUMENT_PATTERN = re.compile(r"rules +use +<<(\w+)")
_FORBIDDEN_COMMANDS = ("run", "import", "merge", "undo", "redo", "what-if", "init")


def split_script_lines(script: Script) -> list[str]:
    return re.split(r"\r\n|\r|\n", script.text.removeprefix("\ufeff"))


def parse_script(
    script: Script, forbidden_commands: Collection[str] = ()
) -> Iterator[tuple[int, ScriptRequest]]:
    """Yield each request with its line number. `rules use <<END` takes the lines up to `END`."""
    forbidden_commands = {*forbidden_commands, *_FORBIDDEN_COMMANDS}
    lines = enumerate(split_script_lines(script), 1)
    request: ScriptRequest
    for line_number, raw_line in lines:
        line = raw_line.strip()
        if not line or line.startswith("#"):
            continue
        try:
            if match := _HERE_DOCUMENT_PATTERN.fullmatch(line):
                request = ParsedRulesChange(_read_here_document(lines, match[1]))
            else:
                request = _parse_script_line(line, forbidden_commands)
        except Refusal as refusal:
            raise add_line_context(refusal, script, line_number) from None
        yield line_number, request


def add_line_context(refusal: Refusal, script: Script, line_number: int) -> Refusal:
    cause = f"{script.name}, line {line_number}: {refusal.cause}"
    if refusal.hint.endswith((".", "?")) or not refusal.hint:
        return Refusal(cause, f"{refusal.hint} Nothing was recorded.".lstrip())
    return Refusal(f"{cause} Nothing was recorded.", refusal.hint)  # It ends with a command.


def _read_here_document(lines: Iterator[tuple[int, str]], delimiter: str) -> str:
    body: list[str] = []
    for _, line in lines:
        if line.strip() == delimiter:
            return "\n".join([*body, "\n"])
        body.append(line)
    raise Refusal(f"These rules have no {delimiter} line to end them.")


def _parse_script_line(line: str, forbidden_commands: Collection[str]) -> ScriptRequest:
    words = split_words(line)
    words = words[1:] if words[0] == "tracker" else words
    if words and words[0].lower() in forbidden_commands:
        raise Refusal(f"'{words[0].lower()}' cannot go in a script.", "Use it by itself.")
    request = parse_words(words).request
    if isinstance(
        request, (ParsedCommand, ParsedSentence, ParsedRulesChange, ParsedCorrection, ParsedRewrite)
    ):
        return request
    raise Refusal(f"'{words[0]}' records nothing, so it cannot go in a script.")


def format_script_line(words: list[str]) -> str:
    """Format one command with its newline. The text of a rules file becomes a here-document."""
    if words[:2] != ["rules", "use"] or "\n" not in words[2]:
        return join_words(words) + "\n"
    delimiter = "END"
    while delimiter in map(str.strip, words[2].split("\n")):
        delimiter += "_"
    return f"rules use <<{delimiter}\n{words[2]}{delimiter}\n"
