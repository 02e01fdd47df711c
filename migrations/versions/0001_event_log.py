"""The event log."""

import sqlalchemy as sa
from alembic import op

from tracker.store.connection import APPLICATION_ID

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    op.create_table(
        "event",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("batch", sa.Integer, nullable=False),
        sa.Column("recorded_at", sa.String, nullable=False),
        sa.Column("payload", sa.String, nullable=False),
    )
