"""Recovering the entries of a damaged campaign file, in format 0001 or 0002."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from zlib import crc32

from msgspec import Struct

from tracker.domain.errors import Refusal
from tracker.store.bit_errors import correct_bit_error
from tracker.store.connection import format_file_uri, open_connection, translate_storage_errors
from tracker.store.format_1 import build_metadata_json
from tracker.store.journal import get_journal_path
from tracker.store.raw_pages import Cell, ColumnValue, RawDatabase

type _StepReporter = Callable[[Iterable[int], int, int], Iterable[int]]

_FORMAT_1_COLUMN_COUNT = 4
_MIN_ROW_SIZE = 50
_ROWS_PER_PAGE = 20  # An estimate, for the progress bar.


class SalvagedField(Struct, gc=False):
    """The JSON that one half of a `Checksum` covers."""

    data: bytes | None = None  # None if the row is missing.
    stored_crcs: tuple[int, ...] = ()  # From the row, and from the head.
    verified_crc: int | None = None  # Set if `data` is known to be correct.
    is_corrected: bool = False
    is_unverifiable: bool = False  # The checksum that it continues is lost, or never existed.

    @property
    def is_usable(self) -> bool:
        return self.verified_crc is not None or self.is_unverifiable

    @property
    def known_crcs(self) -> tuple[int, ...]:
        return self.stored_crcs if self.verified_crc is None else (self.verified_crc,)


type SalvagedRow = tuple[SalvagedField, SalvagedField]  # The payload and the metadata.


class SalvagedLog(Struct, frozen=True):
    rows: list[SalvagedRow]  # Indexed by number - 1.
    is_format_1: bool
    is_end_known: bool  # False if entries after the last row may be missing.


def salvage_log(path: Path, progress: _StepReporter) -> SalvagedLog:
    """Return a row for every number up to the end of the log. The file is never modified."""
    with translate_storage_errors(path):
        database = RawDatabase(_read_committed_bytes(path))
    page_numbers = database.list_page_numbers()
    cells = [
        cell
        for page_number in progress(page_numbers, len(page_numbers), _ROWS_PER_PAGE)
        for cell in database.list_cells(page_number)
    ]
    max_number = database.original_size // _MIN_ROW_SIZE
    if any(_parse_row(cell.values) for cell in cells):
        return _ChainChecker(database, cells, max_number).build_log()
    return _salvage_format_1_log(cells, max_number)


def _read_committed_bytes(path: Path) -> bytes:
    """Read the file between two transactions. A hot journal is rolled back in a temporary copy."""
    uri = f"{format_file_uri(path.absolute())}?mode=ro"
    with path.open("rb") as file, closing(sqlite3.connect(uri, uri=True)) as database:
        with suppress(sqlite3.Error, UnicodeError):
            database.execute("BEGIN")
            database.execute("PRAGMA schema_version")  # Takes a shared lock.
            return file.read()
        data = file.read()
    with suppress(FileNotFoundError), TemporaryDirectory() as directory:
        copy_path = Path(directory, "copy")
        get_journal_path(copy_path).write_bytes(get_journal_path(path).read_bytes())
        copy_path.write_bytes(data)
        # `open_connection` refuses another file's journal, which must not be applied.
        with (
            suppress(Refusal, sqlite3.Error, UnicodeError),
            closing(open_connection(copy_path)) as copy,
        ):
            copy.execute("PRAGMA schema_version")
        data = copy_path.read_bytes()
    return data


def _salvage_format_1_log(cells: list[Cell], max_number: int) -> SalvagedLog:
    rows: dict[int, SalvagedRow] = {}
    cells = [cell for cell in cells if len(cell.values) == _FORMAT_1_COLUMN_COUNT]
    for index, cell in enumerate(cells):
        number = cell.row_id
        if 0 < index < len(cells) - 1 and cells[index - 1].row_id + 2 == cells[index + 1].row_id:
            number = cells[index - 1].row_id + 1  # Its own row id may be damaged.
        match cell.values:
            case (None, int(batch), bytes(time), bytes(payload)) if number <= max_number:
                metadata = build_metadata_json(number, batch, time)
                rows[number] = (
                    SalvagedField(payload, is_unverifiable=True),
                    SalvagedField(metadata, is_unverifiable=True),
                )
    numbers = range(1, max(rows, default=0) + 1)
    all_rows = [rows.get(number) or _create_missing_row() for number in numbers]
    return SalvagedLog(all_rows, is_format_1=True, is_end_known=False)


class _ChainChecker:
    """Checks the rows of format 0002 against their checksums, and corrects single-bit errors."""

    def __init__(self, database: RawDatabase, cells: list[Cell], max_number: int) -> None:
        self._database, self._cells = database, cells
        self._cell_indexes: defaultdict[int, list[int]] = defaultdict(list)  # By row id.
        self._head: tuple[int, int, int] | None = None
        rows: dict[int, SalvagedRow] = {}
        for index, cell in enumerate(cells):
            if (row := _parse_row(cell.values)) and 1 <= cell.row_id <= max_number:
                rows.setdefault(cell.row_id, row)
                self._cell_indexes[cell.row_id].append(index)
            match cell.values:
                case (None, int(payload_crc), int(metadata_crc)):
                    self._head = cell.row_id, payload_crc, metadata_crc
        head_number = self._head[0] if self._head and self._head[0] <= max_number else 0
        # One more than the last, in case that row has a damaged row id. Index 0 starts the chain.
        numbers = range(max(head_number, *rows, 0) + 2)
        self._rows = [rows.get(number) or _create_missing_row() for number in numbers]
        self._rows[0] = SalvagedField(verified_crc=0), SalvagedField(verified_crc=0)
        if self._head and head_number:
            for field, crc in zip(self._rows[head_number], self._head[1:], strict=True):
                field.stored_crcs += (crc,)

    def build_log(self) -> SalvagedLog:
        rows = self._rows
        for fields in zip(*rows, strict=True):
            _verify_chain(fields)
        for number in range(1, len(rows)):
            if _count_verified_fields(rows[number]) < 2:
                self._correct_row(number)
        for previous, row in pairwise(rows):
            if not _count_verified_fields(previous) and not _count_verified_fields(row):
                for field in row:
                    field.is_unverifiable = field.data is not None and previous[0].data is None
        count, is_end_known = self._find_end()
        return SalvagedLog(rows[1 : count + 1], is_format_1=False, is_end_known=is_end_known)

    def _correct_row(self, number: int) -> None:
        previous, row = self._rows[number - 1], self._rows[number]
        for previous_field, field in zip(previous, row, strict=True):
            _correct_field(previous_field, field)
        if _count_verified_fields(row) == 2 or not _count_verified_fields(previous):
            return
        # The flipped bit may be in the row id, a length or a binary integer, outside the JSON.
        indexes = [index + 1 for index in self._cell_indexes[number - 1]]
        indexes += [index - 1 for index in self._cell_indexes[number + 1]]
        for index in dict.fromkeys([*self._cell_indexes[number], *indexes]):
            for cell in self._cells[index : index + 1]:
                for variant in (cell, *self._database.iter_bit_flips(cell)):
                    candidate = _parse_row(variant.values)
                    if candidate and all(map(_verify_field, previous, candidate, strict=True)):
                        candidate[0].is_corrected = variant is not cell or cell.row_id != number
                        self._rows[number] = candidate
                        return

    def _find_end(self) -> tuple[int, bool]:
        """Return the number of entries, and whether the head confirms it."""
        rows, head = self._rows, self._head
        last_number = next(n for n in reversed(range(len(rows))) if _count_verified_fields(rows[n]))
        if head and any(
            field.verified_crc == crc
            for field, crc in zip(rows[last_number], head[1:], strict=True)
        ):
            return last_number, True
        while last_number + 1 < len(rows) and rows[last_number + 1][0].data is not None:
            last_number += 1
        if head and last_number <= head[0] < len(rows):
            return head[0], True
        return last_number, False


def _parse_row(values: tuple[ColumnValue, ...]) -> SalvagedRow | None:
    match values:
        case (None, batch, command, time, origin, bytes(payload), payload_crc, metadata_crc):
            columns = (
                b"%d" % value if isinstance(value, int) else b"null" if value is None else value
                for value in (batch, command, time, origin)
            )
            return (
                _create_field(payload, payload_crc),
                _create_field(b'[%b,%b,"%b",%b]' % tuple(columns), metadata_crc),
            )
    return None


def _create_field(data: bytes, crc: ColumnValue) -> SalvagedField:
    return SalvagedField(data, (crc & 0xFFFFFFFF,) if isinstance(crc, int) else ())


def _create_missing_row() -> SalvagedRow:
    return SalvagedField(), SalvagedField()


def _count_verified_fields(row: SalvagedRow) -> int:
    return (row[0].verified_crc is not None) + (row[1].verified_crc is not None)


def _verify_chain(fields: tuple[SalvagedField, ...]) -> None:
    """Verify one field of every row. A later match also verifies rows with damaged checksums."""
    running_crc: int | None = 0
    pending: list[tuple[SalvagedField, int]] = []
    for previous, field in pairwise(fields):
        if field.data is None or running_crc is None:
            running_crc = None
        else:
            running_crc = crc32(field.data + b",", running_crc)
            pending.append((field, running_crc))
        if running_crc in field.stored_crcs:
            for pending_field, crc in pending:
                pending_field.verified_crc = crc
        elif not _verify_field(previous, field):
            continue
        running_crc, pending = field.verified_crc, []


def _verify_field(previous: SalvagedField, field: SalvagedField) -> bool:
    if field.data is not None and field.verified_crc is None:
        for initial_crc in previous.known_crcs:
            if (crc := crc32(field.data + b",", initial_crc)) in field.stored_crcs:
                field.verified_crc = crc
    return field.verified_crc is not None


def _correct_field(previous: SalvagedField, field: SalvagedField) -> None:
    if field.data is None or _verify_field(previous, field):
        return
    for initial_crc in previous.known_crcs:
        for crc in field.stored_crcs:
            data = correct_bit_error(field.data + b",", initial_crc, crc)
            if data is not None and data.endswith(b","):
                field.data, field.verified_crc, field.is_corrected = data[:-1], crc, True
                return
