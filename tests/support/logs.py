"""Building logs and read models from bare entries."""

from tracker.domain.entries import EntryEnvelope, EntryMetadata
from tracker.projections.read_model import ReadModel

TIMESTAMP = "2000-01-01T00:00:00.000000+00:00"


def wrap_entries(entries):
    """Return an envelope for each entry, as a batch of its own."""
    return [
        EntryEnvelope(number, EntryMetadata(number, number, TIMESTAMP), entry)
        for number, entry in enumerate(entries, 1)
    ]


def create_model(entries):
    """Return a model without any cache or snapshot."""
    return ReadModel.create_from_envelopes(wrap_entries(entries))
