"""The commands that correct the log, and `what-if`."""

from functools import partial
from typing import Literal

from tracker.domain.errors import CommandSyntaxError
from tracker.language.parsed import (
    ParsedCommand,
    ParsedCorrection,
    ParsedRewrite,
    ParsedRulesChange,
    ParsedRun,
    ParsedSentence,
    WriteRequest,
)
from tracker.language.queries import BaseQuery, Query
from tracker.language.specs import NOTE_OPTION, ArgumentSpec, CommandSpec, OptionSpec

NOT_AN_EVENT_MESSAGE = "'amend' and 'insert' take only commands that record events."

_COMMAND = ArgumentSpec("request", "COMMAND...", "command", is_variadic=True)


def _build_rewrite(
    verb: Literal["amend", "insert"],
    point: str,
    request: WriteRequest | Query,
    note: str | None = None,
) -> ParsedRewrite:
    if not isinstance(request, ParsedCommand | ParsedSentence | ParsedRulesChange | ParsedRun):
        raise CommandSyntaxError(NOT_AN_EVENT_MESSAGE)
    return ParsedRewrite(verb, point, request, note)


def _require_write_request(request: WriteRequest | Query) -> WriteRequest:
    if isinstance(request, BaseQuery):
        raise CommandSyntaxError("A query records nothing anyway.", "Leave out 'what-if'.")
    return request


# fmt: off
CORRECTION_SPECS = (
    CommandSpec(
        "undo", "Correcting", partial(ParsedCorrection, "undo"), [NOTE_OPTION],
        "Take back the last command.",
        "",
    ),
    CommandSpec(
        "redo", "Correcting", partial(ParsedCorrection, "redo"), [NOTE_OPTION],
        "Bring back what was just undone.",
        "",
    ),
    CommandSpec(
        "void", "Correcting", partial(ParsedCorrection, "void"),
        [ArgumentSpec("words", "EVENT...", is_variadic=True), NOTE_OPTION],
        "Say that an event, a range or a whole line never happened.",
        "57", "60 64", "60-64", "60:line",
    ),
    CommandSpec(
        "amend", "Correcting", partial(_build_rewrite, "amend"),
        [ArgumentSpec("point", "EVENT"), _COMMAND, NOTE_OPTION],
        "Replace an event, a range or a whole line with another command.",
        "57 pick-up Brakka gold idol 12kg", "56-57 find silver bell 2kg and gold idol 12kg",
        "60:line Wren takes the bell",
    ),
    CommandSpec(
        "insert", "Correcting", partial(_build_rewrite, "insert"),
        [ArgumentSpec("point", "POINT", "point"), _COMMAND, NOTE_OPTION],
        "Add a forgotten event, straight after a point.",
        "41 use all ration", "session2 run forgotten.txt",
    ),
    CommandSpec(
        "reweigh", "Correcting", partial(ParsedCorrection, "reweigh"),
        [
            ArgumentSpec("words", "ITEM WEIGHT", "item", is_variadic=True),
            OptionSpec(
                "previous_weight", ("--was",), "WEIGHT",
                "Which variant, if the name covers several.",
            ),
            NOTE_OPTION,
        ],
        "Say that a kind of item always weighed this.",
        "torch 500g", "gem 20g --was 10g",
    ),
    CommandSpec(
        "what-if", "Correcting", _require_write_request, [_COMMAND],
        "Show what a command would do, and record nothing.",
        "give Brakka Aldo idol",
    ),
)
