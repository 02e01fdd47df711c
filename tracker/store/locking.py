"""Waiting for SQLite's locks, within one timeout for each command.

SQLite's own busy handler is not used: it restarts for each lock, and a signal cannot interrupt it.
"""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, override

LOCK_TIMEOUT_SECONDS: float = 30
_MIN_RETRY_SECONDS, _MAX_RETRY_SECONDS = 0.001, 0.025


class _LockTimeout:
    def __init__(self) -> None:
        self.remaining_seconds = LOCK_TIMEOUT_SECONDS


_shared_timeout: ContextVar[_LockTimeout] = ContextVar("shared_timeout")


@contextmanager
def share_lock_timeout() -> Iterator[None]:
    """Limit the total of all waits in the block. A nested block shares the outer block's total."""
    with _shared_timeout.set(_shared_timeout.get(_LockTimeout())):
        yield


class RetryingConnection(sqlite3.Connection):
    """Retries `execute` and `commit` while the file is locked. Connect with `timeout=0`."""

    @override
    def execute(self, sql: str, parameters: Any = (), /) -> sqlite3.Cursor:
        return _retry_while_busy(super().execute, sql, parameters)

    @override
    def commit(self) -> None:
        _retry_while_busy(super().commit)


def _retry_while_busy[*Arguments, T](
    operation: Callable[[*Arguments], T], *arguments: *Arguments
) -> T:
    timeout, delay = _shared_timeout.get(_LockTimeout()), _MIN_RETRY_SECONDS
    while True:
        start_time = time.monotonic()
        try:
            return operation(*arguments)
        except sqlite3.OperationalError as error:
            is_busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            if not is_busy or timeout.remaining_seconds <= 0:
                raise
        time.sleep(delay)
        timeout.remaining_seconds -= time.monotonic() - start_time
        delay = min(2 * delay, _MAX_RETRY_SECONDS)
