"""The interface through which long operations report progress to a front end."""

from collections.abc import Iterable
from typing import Protocol


class ProgressReporter(Protocol):
    def __call__[T](self, steps: Iterable[T], step_count: int, step_size: int = 1) -> Iterable[T]:
        """Return `steps`, wrapped so that iterating them reports progress.

        `step_size` is the number of events in a step, from which a reporter can estimate the time.
        """


def skip_progress[T](steps: Iterable[T], step_count: int, step_size: int = 1) -> Iterable[T]:
    return steps
