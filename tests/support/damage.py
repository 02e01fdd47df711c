"""Building a campaign with stored snapshots, and damaging campaign files."""

import random
from pathlib import Path

from tests.properties.command_generator import CommandGenerator
from tests.support.files import execute_sql
from tracker.app.log_writer import create_campaign_file
from tracker.domain.checksums import Checksum
from tracker.projections.read_model import ReadModel
from tracker.store.triggers import APPEND_ONLY_TRIGGERS

FORMAT_1_CAMPAIGN = Path(__file__).parents[1] / "released" / "0001" / "story.campaign"


def create_random_campaign(path, seed, attempt_count):
    """Write a campaign with corrections and containers to `path`, and return its envelopes."""
    generator = CommandGenerator(random.Random(seed)).record_commands(attempt_count, 0.15)
    envelopes = generator.model.stream.log.list_envelopes()
    create_campaign_file(Path(path), ReadModel.create_from_envelopes(envelopes))
    return envelopes


def append_raw_payload(path, payload):
    """Append an entry with correct checksums, as a faulty or newer release could."""
    [(last_number, *previous)] = execute_sql(path, "SELECT * FROM head")
    number = last_number + 1
    checksum = Checksum(*previous).extend_with(
        payload.encode(), b'[%d,%d,"",null]' % (number, number)
    )
    checksums = f"{checksum.payload}, {checksum.metadata}"
    execute_sql(
        path,
        f"INSERT INTO event VALUES ({number}, {number}, {number}, '', NULL,"
        f" '{payload}', {checksums})",
        "DELETE FROM head",
        f"INSERT INTO head VALUES ({number}, {checksums})",
    )


def flip_bit(data, bit_index):
    flipped = bytearray(data)
    flipped[bit_index // 8] ^= 1 << bit_index % 8
    return bytes(flipped)


def execute_unguarded_sql(path, *statements):
    """Execute `statements` while the append-only triggers are dropped."""
    drops = (f"DROP TRIGGER {name}" for name in APPEND_ONLY_TRIGGERS)
    execute_sql(path, *drops, *statements, *APPEND_ONLY_TRIGGERS.values())


def find_row_ranges(path):
    """Return the file offsets of each event's text columns, by number, unless they overflow."""
    query = "SELECT number, CAST(recorded_at || coalesce(origin, '') || payload AS BLOB) FROM event"
    # The text may also be in the unused space of a page that was split. The last copy is current.
    data = Path(path).read_bytes()
    starts = ((number, data.rfind(text), text) for number, text in execute_sql(path, query))
    return {number: range(start, start + len(text)) for number, start, text in starts if start > 0}
