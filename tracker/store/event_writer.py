"""Appending to a campaign file, one transaction for each batch."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import batched, starmap
from pathlib import Path
from typing import cast

import msgspec
from sqlalchemy import Connection, Engine, NullPool, event
from sqlmodel import create_engine, delete, insert, select

from tracker.domain.checksums import Checksum, encode_envelopes
from tracker.domain.entries import EntryEnvelope
from tracker.store.connection import open_connection, translate_storage_errors
from tracker.store.event_reader import LogHead
from tracker.store.tables import EventRow, HeadRow

_CHUNK_ROW_COUNT = 5_000
_INSERT_EVENT, _INSERT_HEAD, _DELETE_HEAD = insert(EventRow), insert(HeadRow), delete(HeadRow)


@contextmanager
def open_write_transaction(path: Path) -> Iterator[Connection]:
    """Take the write lock. The transaction commits on success and rolls back on an exception."""
    with translate_storage_errors(path), _get_engine(path.absolute()).begin() as connection:
        yield connection


def append_entries(
    connection: Connection, head: LogHead, envelopes: Iterable[EntryEnvelope]
) -> LogHead:
    """Append `envelopes` to the log that ends at `head`, and return its new head."""
    encoded = encode_envelopes(envelopes, head.checksum)
    for chunk in batched(encoded, _CHUNK_ROW_COUNT, strict=False):
        connection.execute(_INSERT_EVENT, list(starmap(build_event_row, chunk)))
        last_envelope, _, checksum = chunk[-1]
        head = LogHead(last_envelope.number, checksum)
    connection.execute(_DELETE_HEAD)
    connection.execute(_INSERT_HEAD, build_head_row(head.number, head.checksum))
    return head


def select_head(connection: Connection) -> LogHead:
    columns = HeadRow.number, HeadRow.payload_checksum, HeadRow.metadata_checksum
    number, payload_checksum, metadata_checksum = connection.execute(select(*columns)).one()
    return LogHead(number, Checksum(payload_checksum, metadata_checksum))


def build_event_row(
    envelope: EntryEnvelope, payload: bytes, checksum: Checksum
) -> dict[str, object]:
    metadata = envelope.metadata
    return {
        "number": envelope.number,
        "batch": metadata.batch,
        "command": metadata.command,
        "recorded_at": metadata.recorded_at,
        "origin": metadata.origin and msgspec.json.encode(metadata.origin).decode(),
        "payload": payload.decode(),
        "payload_checksum": checksum.payload,
        "metadata_checksum": checksum.metadata,
    }


def build_head_row(number: int, checksum: Checksum) -> dict[str, object]:
    return {
        "number": number,
        "payload_checksum": checksum.payload,
        "metadata_checksum": checksum.metadata,
    }


@lru_cache(maxsize=8)
def _get_engine(path: Path) -> Engine:
    """The engine has no pool, so that it follows a file that a sync service has replaced."""

    def connect_durably() -> sqlite3.Connection:
        # Keep the rollback journal: under WAL, a copy of the file would lack recent commits.
        database = open_connection(path)
        try:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("PRAGMA fullfsync = ON")
            # Write no page before the commit, so that readers are locked out only during it.
            database.execute("PRAGMA cache_spill = OFF")
        except BaseException:
            database.close()
            raise
        return database

    engine = create_engine("sqlite://", creator=connect_durably, poolclass=NullPool)
    # A deferred transaction would fail on meeting another writer, instead of waiting for the lock.
    event.listen(engine, "begin", _begin_write_transaction)
    return engine


def _begin_write_transaction(connection: Connection) -> None:
    # SQLAlchemy's cursors would bypass `RetryingConnection.execute`.
    cast("sqlite3.Connection", connection.connection.driver_connection).execute("BEGIN IMMEDIATE")
