"""Calling functions in child processes, to test concurrency, crashes and resource limits.

A fork server creates the children, because pytest's own process has threads and cannot fork
safely. They inherit its working directory but none of its monkeypatches, and each function and
argument must be picklable.
"""

import multiprocessing
import os
import sys
import traceback
from contextlib import chdir
from functools import cache
from tempfile import TemporaryDirectory

import pytest

from tests.support.cli import invoke_cli

BARRIER_TIMEOUT_SECONDS = 60
_NOBODY_USER_ID = 65534
# The fork server imports these once, so that no child has to.
_PRELOADED_MODULES = [
    "__main__",
    __name__,
    "bs4",
    "sqlalchemy.dialects.sqlite",
    "tracker.app.backups",
    "tracker.app.campaign",
    "tracker.app.command_handler",
    "tracker.store.migrator",
    "tracker.views.command_result",
]


@cache
def get_process_context():
    """Return the `multiprocessing` context, or skip the test if there is no fork server."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        pytest.skip("needs the forkserver start method")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED_MODULES)
    return context


class ChildProcess:
    def __init__(self, function, *arguments):
        """Start a process that calls `function(*arguments)`."""
        context = get_process_context()
        self._receiver, sender = context.Pipe(duplex=False)
        self.process = context.Process(
            target=_send_result, args=(sender, function, arguments), daemon=True
        )
        with sender:
            self.process.start()

    def wait_for_result(self):
        """Return the function's result, or None if a signal killed the process.

        An exception in the child fails the test, with the child's traceback.
        """
        with self._receiver:
            try:
                result, traceback_text = self._receiver.recv()
            except EOFError:
                self.process.join()
                assert self.process.exitcode < 0, f"Exit status {self.process.exitcode}"
                return None
        self.process.join()
        assert traceback_text is None, traceback_text
        return result


def _send_result(sender, function, arguments):
    sys.dont_write_bytecode = True  # A file size limit would also apply to bytecode files.
    try:
        sender.send((function(*arguments), None))
    except Exception:
        sender.send((None, traceback.format_exc()))


def run_concurrently(functions):
    """Call each of `functions` in its own process, after a barrier. Return their results."""
    barrier = get_process_context().Barrier(len(functions))
    children = [ChildProcess(_call_after_barrier, barrier, function) for function in functions]
    return [child.wait_for_result() for child in children]


def _call_after_barrier(barrier, function):
    barrier.wait(BARRIER_TIMEOUT_SECONDS)
    return function()


def invoke_with_file_size_limit(line, max_file_bytes, set_up=None):
    """Simulate a full disk: run `line` in a child whose files cannot exceed `max_file_bytes`.

    If `set_up` is given, the child calls it first.
    """
    pytest.importorskip("resource")
    return ChildProcess(_limit_file_size_and_invoke, line, max_file_bytes, set_up).wait_for_result()


def _limit_file_size_and_invoke(line, max_file_bytes, set_up):
    import resource  # Windows lacks it.

    if set_up is not None:
        set_up()
    resource.setrlimit(resource.RLIMIT_FSIZE, (max_file_bytes, max_file_bytes))
    return invoke_cli(line)


def invoke_unprivileged(line):
    """Run `line` in a child that is not root, so that file permissions apply to it."""
    return ChildProcess(_drop_privileges_and_invoke, line).wait_for_result()


def _drop_privileges_and_invoke(line):
    if os.geteuid() == 0:
        # Trigger the lazy imports of `line` now: `nobody` may be unable to read the modules.
        with TemporaryDirectory() as directory, chdir(directory):
            invoke_cli("init Imports")
            invoke_cli(line)
        os.setuid(_NOBODY_USER_ID)
    return invoke_cli(line)
