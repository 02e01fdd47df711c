"""Running the `tracker` command, in this process or in a subprocess.

Each `line` is a command line without the program name: a string, or a sequence of words.
"""

import json
import subprocess
import sys
from dataclasses import dataclass

from click.testing import CliRunner

from tracker.cli import run_cli
from tracker.language.tokenizer import split_words

TRACKER_COMMAND = [sys.executable, "-m", "tracker"]


@dataclass
class CliResult:
    exit_status: int
    stdout: str
    stderr: str


def _get_words(line):
    return split_words(line) if isinstance(line, str) else [str(word) for word in line]


def invoke_cli(line, stdin=None):
    """Run `line` in this process and return its `CliResult`. Unhandled exceptions propagate."""
    with CliRunner().isolation(input=stdin) as (stdout, stderr, _):
        exit_status = run_cli(_get_words(line))
        return CliResult(exit_status, stdout.getvalue().decode(), stderr.getvalue().decode())


def run_tracker(line, stdin=None):
    """Assert that `line` succeeds with nothing on stderr, and return its stdout."""
    result = invoke_cli(line, stdin)
    assert (result.exit_status, result.stderr) == (0, ""), result
    return result.stdout


def get_json(line):
    """Run `line` with `--json`, and return the decoded output."""
    return json.loads(run_tracker([*_get_words(line), "--json"]))


def expect_refusal(line, stdin=None):
    """Assert that `line` exits with status 1 or 2 and one line on stderr. Return that line."""
    return get_error_message(invoke_cli(line, stdin), exit_statuses=(1, 2))


def get_error_message(result, exit_statuses=(1,)):
    """Assert that `result` has one of `exit_statuses` and only one line of stderr. Return it."""
    assert result.exit_status in exit_statuses, result
    assert (result.stdout, result.stderr.count("\n")) == ("", 1), result
    return result.stderr.strip()


def run_subprocess(line, **options):
    """Run `line` in a new interpreter. `options` are passed to `subprocess.run`."""
    options = {"capture_output": True, "encoding": "utf-8", "timeout": 120} | options
    process = subprocess.run([*TRACKER_COMMAND, *_get_words(line)], **options)
    return CliResult(process.returncode, process.stdout, process.stderr)
