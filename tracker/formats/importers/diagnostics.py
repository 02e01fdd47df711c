"""The remarks and the error locations that an import reports."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tracker.domain.errors import CommandSyntaxError, Refusal
from tracker.domain.text import format_list

_MAX_SUBJECT_COUNT = 6


class RemarkCollector:
    """Groups remarks by message, so that one that applies to many rows is reported once."""

    def __init__(self) -> None:
        self._subjects_by_message: dict[str, list[str]] = {}

    def add_remark(self, message: str, subject: str) -> None:
        self._subjects_by_message.setdefault(message, []).append(subject)

    def format_remarks(self) -> list[str]:
        """Return 'message: subjects.' for each message, in order of first occurrence."""
        return [
            f"{message}: {format_subjects(subjects)}."
            for message, subjects in self._subjects_by_message.items()
        ]


def format_subjects(subjects: Iterable[str], conjunction: str = "and") -> str:
    """Format the distinct `subjects` as a truncated list."""
    return format_list(dict.fromkeys(subjects), conjunction, _MAX_SUBJECT_COUNT)


@contextmanager
def add_refusal_context(context: str) -> Iterator[None]:
    """Prefix the cause of any `Refusal` with `context`, such as a file name or 'row 7'."""
    try:
        yield
    except CommandSyntaxError as error:  # Its type determines the exit status.
        raise CommandSyntaxError(f"{context}: {error.cause}", error.hint) from None
    except Refusal as refusal:
        raise refusal.add_context(context) from None
