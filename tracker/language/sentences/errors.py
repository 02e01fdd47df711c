"""The refusal of a line, with the nearest lines that would be accepted."""

from tracker.domain.errors import CommandSyntaxError
from tracker.language.sentences.tokens import Tokens, format_tokens

_WHOLE_LINE_COMMANDS = ("note ", "show ", "effect ", "change ", "session ")


class SentenceError(CommandSyntaxError):
    """A line has no reading, or more than one."""

    def __init__(self, cause: str, *suggestions: str) -> None:
        hint = f"Try: {'  or: '.join(suggestions)}" if suggestions else ""
        super().__init__(cause, hint)
        self.suggestions = suggestions

    def embed_suggestions(self, before: str, after: Tokens = ()) -> SentenceError:
        """Return this error with the rest of the line around each suggestion for one part of it."""
        prefix = f"{before}; " if before else ""
        suffix = format_tokens(after)
        suffix = f" {suffix}" if suffix and suffix[0] not in ",;" else suffix
        lines = (
            line if line.startswith(_WHOLE_LINE_COMMANDS) else f"{prefix}{line}{suffix}"
            for line in self.suggestions
        )
        return SentenceError(self.cause, *lines)
