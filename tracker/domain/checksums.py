"""The stored form of an entry, and the checksum that chains it to the entries before it.

FILE FORMAT: the checksummed bytes are permanent, and so is the order of the fields in them.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple
from zlib import crc32

import msgspec

from tracker.domain.entries import EntryEnvelope

_encode = msgspec.json.Encoder().encode


class Checksum(NamedTuple):
    """Two running CRC-32 values, over the JSON of every payload and of all metadata so far.

    Each JSON value is followed by a comma. A reader can therefore check any range of rows, and
    decode it, as one array, and a replay does not have to read the metadata.
    """

    payload: int = 0
    metadata: int = 0

    def format_hex(self) -> str:
        return f"{self.payload:08x}{self.metadata:08x}"

    def extend_with(self, payload: bytes, metadata: bytes) -> Checksum:
        """Return the checksum of the next entry, given the JSON of its parts."""
        return Checksum(crc32(payload + b",", self.payload), crc32(metadata + b",", self.metadata))


def encode_envelopes(
    envelopes: Iterable[EntryEnvelope], previous: Checksum
) -> Iterator[tuple[EntryEnvelope, bytes, Checksum]]:
    """Yield each envelope with its payload and checksum, continuing the chain from `previous`."""
    for envelope in envelopes:
        payload = _encode(envelope.entry)
        previous = previous.extend_with(payload, _encode(envelope.metadata))
        yield envelope, payload, previous
