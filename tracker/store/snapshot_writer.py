"""Writing the rows of the snapshot table."""

from collections.abc import Mapping

from sqlalchemy import Connection
from sqlmodel import col, delete, insert, or_

from tracker.store.snapshot_reader import MANIFEST_KEY
from tracker.store.tables import SnapshotRow


def replace_snapshots(
    connection: Connection,
    after_position: int,
    blobs: Mapping[tuple[int, int], bytes],
    manifest: bytes,
) -> None:
    """Replace the manifest, and the rows after `after_position` with `blobs`, by key."""
    position = col(SnapshotRow.position)
    is_replaced = or_(position > after_position, position == MANIFEST_KEY[0])
    connection.execute(delete(SnapshotRow).where(is_replaced))
    rows = [
        {"position": key[0], "part": int(key[1]), "data": data}
        for key, data in {MANIFEST_KEY: manifest, **blobs}.items()
    ]
    connection.execute(insert(SnapshotRow), rows)
