"""Parsing table rows directly from the bytes of an SQLite file that SQLite may refuse to read.

It uses neither the schema nor interior pages. See https://www.sqlite.org/fileformat2.html.
"""

from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

type ColumnValue = int | bytes | None  # Text and blobs are both bytes.

_DEFAULT_PAGE_SIZE = 4096
_INTEGER_SIZES = {1: 1, 2: 2, 3: 3, 4: 4, 5: 6, 6: 8}  # In bytes, by serial type.
_CONSTANTS = {0: None, 8: 0, 9: 1}  # By serial type.
_MAX_RECORD_HEADER_SIZE = 32
_LEAF_HEADER_SIZE = 8
_CELL_PREFIX_SIZE = 24  # Covers an event's cell header, record header, `batch` and `command`.
_PAGE_NUMBER_SIZE = 4


class Cell(Struct, frozen=True, gc=False):
    offset: int  # In the file.
    end: int
    row_id: int = 0
    values: tuple[ColumnValue, ...] = ()  # Empty if the record is malformed.


class RawDatabase:
    def __init__(self, data: bytes) -> None:
        self._data = bytearray(data)
        page_size = self._read_integer(16, 2)
        page_size = 2**16 if page_size == 1 else page_size
        is_valid = page_size >= 512 and page_size.bit_count() == 1
        self._page_size = page_size if is_valid else _DEFAULT_PAGE_SIZE
        # The size before any truncation, if the header is intact.
        self.original_size = max(len(data), self._read_integer(28, 4) * self._page_size)

    def list_page_numbers(self) -> list[int]:
        """Omit page 1, which has the schema, and free pages, which may have uncommitted rows."""
        free_numbers, page_count = self._find_free_pages(), -(-len(self._data) // self._page_size)
        return [number for number in range(2, page_count + 1) if number not in free_numbers]

    def list_cells(self, page_number: int) -> list[Cell]:
        """Parse a page as a table leaf, and return its cells in the order of their insertion.

        Cells are located both by their pointers and by adjacency, as either may be damaged.
        """
        start = (page_number - 1) * self._page_size
        content_offset = self._read_integer(start + 5, 2)
        pointers_end = _LEAF_HEADER_SIZE + 2 * self._read_integer(start + 3, 2)
        pointer_offsets = range(_LEAF_HEADER_SIZE, min(pointers_end, self._page_size // 8), 2)
        pending = [start + self._read_integer(start + offset, 2) for offset in pointer_offsets]
        pending.append(start + content_offset)
        cells: dict[int, Cell] = {}
        while pending:
            offset = pending.pop()
            if start < offset < start + self._page_size and offset not in cells:
                cells[offset] = cell = self._parse_cell(offset)
                if cell.values:
                    pending.append(cell.end)
        return [cells[offset] for offset in sorted(cells, reverse=True)]

    def iter_bit_flips(self, cell: Cell) -> Iterator[Cell]:
        """Yield `cell` as parsed with each bit of its prefix, or its overflow pointer, flipped."""
        prefix = range(cell.offset, cell.offset + _CELL_PREFIX_SIZE)
        for offset in (*prefix, *range(cell.end - _PAGE_NUMBER_SIZE, cell.end)):
            for bit in range(8 if offset < len(self._data) else 0):
                self._data[offset] ^= 1 << bit
                flipped = self._parse_cell(cell.offset)
                self._data[offset] ^= 1 << bit
                yield flipped

    def _find_free_pages(self) -> set[int]:
        """Return the freelist, or an empty set if it disagrees with the header's count."""
        numbers: set[int] = set()
        trunk_number = self._read_integer(32, 4)
        while trunk_number and trunk_number not in numbers:
            start = (trunk_number - 1) * self._page_size
            leaf_count = min(self._read_integer(start + 4, 4), self._page_size // 4)
            numbers.add(trunk_number)
            numbers.update(self._read_integer(start + 8 + 4 * i, 4) for i in range(leaf_count))
            trunk_number = self._read_integer(start, 4)
        return numbers if len(numbers) == self._read_integer(36, 4) else set()

    def _parse_cell(self, offset: int) -> Cell:
        end = offset
        with suppress(IndexError, ValueError):
            size, start = _read_varint(self._data, offset)
            row_id, start = _read_varint(self._data, start)
            end = start + self._calculate_local_size(size)
            record = self._data[start:end]
            if end - start < size <= len(self._data):
                page_number, end = self._read_integer(end, 4), end + _PAGE_NUMBER_SIZE
                record += self._read_overflow(page_number, size - len(record))
            if len(record) == size:
                return Cell(offset, end, row_id, _parse_record(bytes(record)))
        return Cell(offset, end)

    def _calculate_local_size(self, size: int) -> int:
        """Return how many bytes of a record of `size` bytes are in its leaf page."""
        max_size, min_size = self._page_size - 35, (self._page_size - 12) * 32 // 255 - 23
        if size <= max_size:
            return size
        local_size = min_size + (size - min_size) % (self._page_size - _PAGE_NUMBER_SIZE)
        return local_size if local_size <= max_size else min_size

    def _read_overflow(self, page_number: int, size: int) -> bytearray:
        data, start = bytearray(), (page_number - 1) * self._page_size
        while len(data) < size and 0 < start < len(self._data) - _PAGE_NUMBER_SIZE:
            data += self._data[start + _PAGE_NUMBER_SIZE : start + self._page_size]
            start = (self._read_integer(start, 4) - 1) * self._page_size
        return data[:size]

    def _read_integer(self, offset: int, size: int) -> int:
        return int.from_bytes(self._data[offset : offset + size])


def _parse_record(record: bytes) -> tuple[ColumnValue, ...]:
    """Raise `ValueError` or `IndexError` unless the columns fill `record` exactly."""
    header_size, type_offset = _read_varint(record, 0)
    values: list[ColumnValue] = []
    offset = header_size
    while type_offset < min(header_size, _MAX_RECORD_HEADER_SIZE):
        serial_type, type_offset = _read_varint(record, type_offset)
        if serial_type in _CONSTANTS:
            values.append(_CONSTANTS[serial_type])
            continue
        size = _INTEGER_SIZES.get(serial_type, (serial_type - 12) // 2)
        if size < 0:
            raise ValueError(f"No column has serial type {serial_type}.")
        data, offset = record[offset : offset + size], offset + size
        values.append(data if serial_type >= 12 else int.from_bytes(data, signed=True))
    if (type_offset, offset) != (header_size, len(record)):
        raise ValueError("The record's header disagrees with its size.")
    return tuple(values)


def _read_varint(data: bytes | bytearray, offset: int) -> tuple[int, int]:
    """Return the value and the offset after it. No value in a campaign needs the ninth byte."""
    value = 0
    for index in range(offset, offset + 8):
        value = value << 7 | data[index] & 0x7F
        if data[index] < 0x80:
            return value, index + 1
    raise ValueError("The varint is too long.")
