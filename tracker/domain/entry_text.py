"""Applying the rules for typed names and notes to an entry that was read from a file."""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from tracker.domain.ruleset import Ruleset
from tracker.domain.text import clean_name, clean_note, sanitize_text

type _Cleaners = dict[str, Callable[[str], str]]  # By field name.

_CLEANERS: _Cleaners = {
    "name": clean_name,
    "place": clean_name,
    "title": lambda title: title and clean_name(title),
    "note": clean_note,
    "text": clean_note,
    "file": clean_note,
}
_RULESET_CLEANERS: _Cleaners = {"name": sanitize_text, "title": sanitize_text}


def clean_text_fields[T: Struct](struct: T) -> T:
    """Return `struct` with every nested name and note cleaned, or itself if none changes."""
    cleaners = _RULESET_CLEANERS if type(struct) is Ruleset else _CLEANERS
    changes: dict[str, object] = {}
    for field_name in struct.__struct_fields__:
        value = getattr(struct, field_name)
        if type(value) is str:
            if field_name in cleaners and (text := cleaners[field_name](value)) != value:
                changes[field_name] = text
        elif isinstance(value, Struct) and (nested := clean_text_fields(value)) is not value:
            changes[field_name] = nested
    return replace(struct, **changes) if changes else struct
