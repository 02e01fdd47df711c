"""The tables of a campaign file."""

from sqlmodel import Field, SQLModel


class EventRow(SQLModel, table=True):
    """One `EntryEnvelope`, with its `Checksum`."""

    __tablename__ = "event"

    number: int = Field(primary_key=True)
    batch: int
    command: int
    recorded_at: str
    origin: str | None  # An `Origin`, as JSON.
    payload: str  # A `LogEntry`, as JSON.
    payload_checksum: int
    metadata_checksum: int


class HeadRow(SQLModel, table=True):
    """A copy of the last event's key. Without it, a log that had lost its end would seem whole."""

    __tablename__ = "head"

    number: int = Field(primary_key=True)
    payload_checksum: int
    metadata_checksum: int


class SnapshotRow(SQLModel, table=True):
    """One part of a segment, or the manifest at position 0. Any row can be deleted."""

    __tablename__ = "snapshot"

    position: int = Field(primary_key=True)
    part: int = Field(primary_key=True)
    data: bytes
