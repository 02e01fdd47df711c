"""Query results as built-in types, for comparing two read models."""

import msgspec

from tracker.projections.audit import build_audit
from tracker.projections.positions import StreamPosition, StreamRange
from tracker.views.audit import AuditView
from tracker.views.replay import ReplayView


def dump_replay(model, position=None):
    """Return the `replay --json` data at `position`, or the end, without the event number."""
    stream_position = StreamPosition(model, len(model.stream) if position is None else position)
    data = msgspec.to_builtins(ReplayView(stream_position).build_data())
    del data["at"]["event"]
    return data


def dump_audit(model, map_event_number=lambda number: number):
    """Return the `audit --json` data, with `map_event_number` applied to each interval's bounds."""
    data = msgspec.to_builtins(AuditView(build_audit(StreamRange.cover_stream(model))).build_data())
    for interval in (*data["spells"], *data["water"]):
        for key in ("from_event", "until_event"):
            interval[key] = interval[key] and map_event_number(interval[key])
    return data
