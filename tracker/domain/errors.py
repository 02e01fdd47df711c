"""The exceptions that reject a command or a query."""


class Refusal(Exception):
    """Raised when a command or query is rejected.

    `cause` states the failed condition, and `hint` suggests a fix.
    """

    def __init__(self, cause: str, hint: str = "") -> None:
        super().__init__(f"{cause} {hint}".rstrip())
        self.cause = cause
        self.hint = hint

    def add_context(self, context: str) -> Refusal:
        """Return a plain `Refusal` whose cause is prefixed with `context`, such as a file name."""
        return Refusal(f"{context}: {self.cause}", self.hint)


class NoOpError(Refusal):
    """The command is already satisfied. A command for `all` skips this character."""


class CommandSyntaxError(Refusal):
    """The command does not parse. The shell exits with status 2."""


class StaleLogError(Refusal):
    """A command was entered against a log that another has since replaced."""

    def __init__(self) -> None:
        super().__init__(
            "The file was replaced after this line was begun.",
            "Check its event numbers and names, then enter it again.",
        )
