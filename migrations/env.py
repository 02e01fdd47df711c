"""Runs the migrations inside the transaction that `tracker.store.migrator` has begun."""

from alembic import context
from sqlmodel import SQLModel

from tracker.store.triggers import APPEND_ONLY_TRIGGERS

connection = context.config.attributes["connection"]
context.configure(connection=connection, target_metadata=SQLModel.metadata, render_as_batch=True)

# Batch mode silently drops triggers, so they are recreated after every migration.
for name in APPEND_ONLY_TRIGGERS:
    connection.exec_driver_sql(f"DROP TRIGGER IF EXISTS {name}")
context.run_migrations()
for statement in APPEND_ONLY_TRIGGERS.values():
    connection.exec_driver_sql(statement)
