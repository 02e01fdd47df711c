"""Creating and upgrading campaign files, through Alembic."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import Connection

from tracker.domain.entries import EntryEnvelope
from tracker.domain.errors import Refusal
from tracker.store import event_writer
from tracker.store.connection import OutdatedFormatError, open_read_transaction
from tracker.store.event_reader import check_integrity
from tracker.store.files import copy_database, create_file_atomically
from tracker.store.journal import get_journal_path

# Converts the entries of format 0001. That takes a replay, which the store cannot do by itself.
type LogConverter = Callable[[list[EntryEnvelope]], Iterable[EntryEnvelope]]

_PACKAGE_DIRECTORY = Path(__file__).parent.parent
# A wheel carries the migrations inside the package; a checkout has them beside it.
MIGRATIONS_DIRECTORY = next(
    directory
    for directory in (_PACKAGE_DIRECTORY / "migrations", _PACKAGE_DIRECTORY.parent / "migrations")
    if directory.is_dir()
)


@contextmanager
def create_database(path: Path, mode: int) -> Iterator[Connection]:
    """Yield a transaction on empty tables. The file appears at `path` when the block succeeds."""
    with (
        create_file_atomically(path, mode) as unfinished,
        event_writer.open_write_transaction(unfinished) as connection,
    ):
        _run_migrations(connection, list)
        yield connection


@contextmanager
def upgrade_database(path: Path, revision: str, convert_log: LogConverter) -> Iterator[Connection]:
    """Upgrade a file from `revision`, after creating a backup in the same directory.

    The block runs in the same transaction, after the migrations.
    """
    try:
        with ExitStack() as on_failure:
            with event_writer.open_write_transaction(path) as connection:
                # Another process may have upgraded it while this one waited for the lock.
                if MigrationContext.configure(connection).get_current_revision() == revision:
                    with open_read_transaction(path, revision) as database:
                        check_integrity(database, path)  # A bad page could hide rows.
                    if backup := _create_backup(path, revision):
                        on_failure.callback(backup.unlink)
                    _run_migrations(connection, convert_log)
                yield connection
            on_failure.pop_all()
    except Exception as error:
        raise Refusal(
            f"{path} could not be upgraded from format {revision}, and is unchanged: {error}"
        ) from error


def _create_backup(path: Path, revision: str) -> Path | None:
    """Return the new backup, or None if an interrupted upgrade has already made one."""
    # The caller has the write lock, so a file with this name is left from a killed upgrade.
    temporary_path = path.with_name(f".{path.name}.upgrade.tmp")
    temporary_path.unlink(missing_ok=True)
    get_journal_path(temporary_path).unlink(missing_ok=True)
    for index in count():
        suffix = f"-{index}" if index else ""
        backup = path.with_name(f"{path.name}.format-{revision}{suffix}.backup")
        if not backup.exists():
            break
        with suppress(Refusal, OutdatedFormatError):
            if _read_event_rows(backup, revision) == _read_event_rows(path, revision):
                return None
    copy_database(path, backup, temporary_name=temporary_path.name)
    return backup


def _read_event_rows(path: Path, revision: str) -> list[tuple[object, ...]]:
    with open_read_transaction(path, revision) as database:
        return database.execute("SELECT * FROM event ORDER BY number").fetchall()


def _run_migrations(connection: Connection, convert_log: LogConverter) -> None:
    config = Config(attributes={"connection": connection, "convert_log": convert_log})
    config.set_main_option("script_location", str(MIGRATIONS_DIRECTORY).replace("%", "%%"))
    command.upgrade(config, "head")
