"""The stored summary of a log, with which a campaign opens without reading its entries."""

import msgspec
from msgspec import Struct

from tracker.domain.checksums import Checksum
from tracker.domain.entries import Correction
from tracker.history.segments import SNAPSHOT_VERSION, SegmentInfo, compress_data, decompress_blob
from tracker.history.stream_index import StreamIndex
from tracker.version import __version__

_VERSION = f"{__version__}/{SNAPSHOT_VERSION}"


class Manifest(Struct, frozen=True):
    """It is valid only for a log whose entry `entry_count` has `checksum`."""

    entry_count: int
    checksum: Checksum
    corrections: dict[int, Correction]
    index: StreamIndex
    segments: tuple[SegmentInfo, ...]
    version: str = _VERSION


def encode_manifest(manifest: Manifest) -> bytes:
    return compress_data(msgspec.json.encode(manifest))


def decode_manifest(blob: bytes | None) -> Manifest | None:
    """Return the manifest, or None if it is absent, damaged or from another release."""
    try:
        manifest = msgspec.json.decode(decompress_blob(blob) or b"", type=Manifest)
    except msgspec.DecodeError:
        return None
    return manifest if manifest.version == _VERSION else None
