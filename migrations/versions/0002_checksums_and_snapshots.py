"""Commands, origins and checksums for each entry; the head; snapshots."""

from itertools import batched, starmap

import sqlalchemy as sa
from alembic import context, op

from tracker.domain.checksums import Checksum, encode_envelopes
from tracker.store.event_writer import build_event_row, build_head_row
from tracker.store.format_1 import SELECT_FORMAT_1_ROWS, decode_format_1_rows

revision = "0002"
down_revision = "0001"

_CHUNK_ROW_COUNT = 5_000


def upgrade() -> None:
    connection = op.get_bind()
    old_envelopes = decode_format_1_rows(connection.exec_driver_sql(SELECT_FORMAT_1_ROWS))
    op.drop_table("event")  # First, so that the new table reuses its pages.
    event_table = op.create_table(
        "event",
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("batch", sa.Integer, nullable=False),
        sa.Column("command", sa.Integer, nullable=False),
        sa.Column("recorded_at", sa.String, nullable=False),
        sa.Column("origin", sa.String),
        sa.Column("payload", sa.String, nullable=False),
        *_create_checksum_columns(),
    )
    head_table = op.create_table(
        "head", sa.Column("number", sa.Integer, primary_key=True), *_create_checksum_columns()
    )
    op.create_table(
        "snapshot",
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("part", sa.Integer, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
    envelopes = context.config.attributes["convert_log"](old_envelopes)
    chunk = None
    for chunk in batched(encode_envelopes(envelopes, Checksum()), _CHUNK_ROW_COUNT, strict=False):
        op.bulk_insert(event_table, list(starmap(build_event_row, chunk)))
    if chunk:
        last_envelope, _, checksum = chunk[-1]
        op.bulk_insert(head_table, [build_head_row(last_envelope.number, checksum)])


def _create_checksum_columns() -> list[sa.Column[int]]:
    names = ("payload_checksum", "metadata_checksum")
    return [sa.Column(name, sa.Integer, nullable=False) for name in names]
