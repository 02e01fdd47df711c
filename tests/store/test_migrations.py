"""The migrations, the models, and upgrading a file to a simulated future release."""

import shutil
import sqlite3
from functools import partial
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

from tests.support.child_processes import invoke_with_file_size_limit
from tests.support.cli import expect_refusal, get_error_message, get_json, run_tracker
from tests.support.files import assert_files_unchanged, execute_sql, read_working_directory
from tracker.app.log_writer import upgrade_campaign_file
from tracker.app.progress import skip_progress
from tracker.store import connection, event_writer, migrator
from tracker.store.connection import REVISIONS

CURRENT_REVISION = REVISIONS[-1]
BACKUP_NAME = f"demo.campaign.format-{CURRENT_REVISION}.backup"
REBUILD_EVENT_TABLE = """
    with op.batch_alter_table("event", recreate="always") as table:
        table.add_column(sa.Column("author", sa.String))
"""


def patch_migrations(directory, set_attribute=setattr):
    """Make the store use the migrations in `directory`, whose last revision is 'next'."""
    set_attribute(migrator, "MIGRATIONS_DIRECTORY", directory)
    set_attribute(connection, "REVISIONS", (*REVISIONS, "next"))


@pytest.fixture(name="add_migration")
def get_migration_installer(tmp_path_factory, monkeypatch):
    def add_migration(upgrade_body):
        """Install a revision whose `upgrade` runs `upgrade_body`, and return its directory."""
        directory = shutil.copytree(
            migrator.MIGRATIONS_DIRECTORY, tmp_path_factory.mktemp("next") / "100%"
        )
        (directory / "versions" / "next.py").write_text(
            "import sqlalchemy as sa\nfrom alembic import op\n"
            f"revision, down_revision = 'next', {CURRENT_REVISION!r}\ndef upgrade():{upgrade_body}"
        )
        patch_migrations(directory, monkeypatch.setattr)
        return directory

    return add_migration


def read_revision(path):
    return execute_sql(path, "SELECT version_num FROM alembic_version")[0][0]


def test_revisions_lists_the_migrations_in_order():
    newest_first = ScriptDirectory(str(migrator.MIGRATIONS_DIRECTORY)).walk_revisions()
    assert tuple(script.revision for script in newest_first) == REVISIONS[::-1]


def test_the_models_match_the_migrations(campaign):
    with event_writer.open_write_transaction(campaign.path) as transaction:
        assert compare_metadata(MigrationContext.configure(transaction), SQLModel.metadata) == []


def test_an_older_file_is_backed_up_and_upgraded_on_opening(demo, add_migration):
    replay, rows = get_json("replay"), execute_sql(demo.path, "SELECT * FROM event")
    add_migration(REBUILD_EVENT_TABLE)
    assert get_json("replay") == replay
    assert read_working_directory().keys() == {"demo.campaign", BACKUP_NAME}
    assert (read_revision(BACKUP_NAME), execute_sql(BACKUP_NAME, "SELECT * FROM event")) == (
        CURRENT_REVISION,
        rows,
    )
    assert read_revision(demo.path) == "next"
    assert execute_sql(demo.path, "SELECT * FROM event") == [(*row, None) for row in rows]
    with assert_files_unchanged():
        get_json("replay")


def test_the_triggers_survive_a_migration_that_rebuilds_the_table(demo, add_migration):
    add_migration(REBUILD_EVENT_TABLE)
    run_tracker("note hello")
    run_tracker("verify")
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        execute_sql(demo.path, "DELETE FROM event")


def test_an_upgrade_keeps_an_earlier_backup(demo, add_migration):
    Path(BACKUP_NAME).write_text("existing")
    add_migration(REBUILD_EVENT_TABLE)
    run_tracker("replay")
    assert Path(BACKUP_NAME).read_text() == "existing"
    assert read_revision(f"demo.campaign.format-{CURRENT_REVISION}-1.backup") == CURRENT_REVISION


def test_upgrading_an_already_upgraded_file_changes_nothing(demo, add_migration):
    add_migration(REBUILD_EVENT_TABLE)
    upgrade_campaign_file(demo.path, CURRENT_REVISION, skip_progress)
    assert read_revision(demo.path) == "next"
    with assert_files_unchanged():
        upgrade_campaign_file(demo.path, CURRENT_REVISION, skip_progress)


@pytest.mark.parametrize(
    "failing_statement", ["op.execute('SELECT nonsense')", "raise KeyError('bug')"]
)
def test_a_failed_migration_rolls_back(demo, add_migration, failing_statement):
    add_migration(
        f"{REBUILD_EVENT_TABLE}    op.execute('DELETE FROM event')\n    {failing_statement}"
    )
    with assert_files_unchanged():
        assert (
            f"could not be upgraded from format {CURRENT_REVISION}, and is unchanged"
            in expect_refusal("replay")
        )


@pytest.mark.parametrize("extra_bytes", [-5000, 0], ids=["for the backup", "for the migration"])
def test_an_upgrade_on_a_full_disk_changes_nothing(demo, add_migration, extra_bytes):
    set_up = partial(patch_migrations, add_migration(REBUILD_EVENT_TABLE))
    with assert_files_unchanged():
        result = invoke_with_file_size_limit(
            "replay", demo.path.stat().st_size + extra_bytes, set_up
        )
    assert "is full" in get_error_message(result)


def test_a_failed_migration_of_a_new_file_creates_no_file(add_migration):
    add_migration(" op.execute('SELECT nonsense')")
    with assert_files_unchanged():
        assert "new.campaign" in expect_refusal("init New")
