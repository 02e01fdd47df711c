"""Correcting a single flipped bit from a CRC-32."""

from functools import lru_cache
from zlib import crc32

_ALL_ONES = 0xFFFFFFFF
_MAX_DATA_SIZE = 2**17  # Bounds the table, and the chance of a false correction.


def correct_bit_error(data: bytes, initial_crc: int, expected_crc: int) -> bytes | None:
    """Return `data` with one bit flipped so that its CRC is `expected_crc`, or else None."""
    table = _build_syndrome_table(min(_MAX_DATA_SIZE, 1 << len(data).bit_length()))
    bit_index = table.get(crc32(data, initial_crc) ^ expected_crc)
    if bit_index is None or bit_index >= 8 * len(data):
        return None
    return (int.from_bytes(data) ^ 1 << bit_index).to_bytes(len(data))


@lru_cache(maxsize=8)
def _build_syndrome_table(byte_count: int) -> dict[int, int]:
    """Map each change of the CRC to the index, from the end, of the bit that causes it.

    A CRC is linear, so the change depends on neither the data nor the initial value.
    """
    table = {}
    for bit in range(8):
        crc = crc32(bytes([1 << bit]), _ALL_ONES)
        for byte_index in range(byte_count):
            table[crc ^ _ALL_ONES] = 8 * byte_index + bit
            crc = crc32(b"\0", crc)
    return table
