"""The triggers with which the database itself keeps the log append-only."""

_ABORT = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"

# INSERT OR REPLACE fires no DELETE trigger, so an insert must have the next number.
APPEND_ONLY_TRIGGERS = {
    name: f"CREATE TRIGGER {name} BEFORE {condition} {_ABORT}"
    for name, condition in {
        "event_no_update": "UPDATE ON event",
        "event_no_delete": "DELETE ON event",
        "event_only_next": (
            "INSERT ON event "
            "WHEN NEW.number IS NOT (SELECT coalesce(max(number), 0) + 1 FROM event)"
        ),
    }.items()
}
