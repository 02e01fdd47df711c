"""Inspecting and modifying files without going through the tracker."""

import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path


def execute_sql(path, *statements):
    """Execute `statements` in autocommit mode, and return the rows of the last one."""
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        return [database.execute(statement).fetchall() for statement in statements][-1]


def read_working_directory():
    """Return the bytes of each entry by name, or False for one that is not a regular file."""
    return {path.name: path.is_file() and path.read_bytes() for path in Path().iterdir()}


@contextmanager
def assert_files_unchanged():
    """Assert that the block creates, modifies and removes no file in the working directory."""
    files_before = read_working_directory()
    yield
    assert read_working_directory() == files_before
