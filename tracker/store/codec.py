"""Decoding the JSON of one log entry or of its metadata."""

import msgspec

from tracker.domain.errors import Refusal
from tracker.domain.text import sanitize_text

DECODE_ERRORS = (msgspec.DecodeError, UnicodeError, RecursionError)


def decode_value[T](data: bytes, decoder: msgspec.json.Decoder[T]) -> T | None:
    """Return the decoded value, or None if `data` is invalid."""
    try:
        return decoder.decode(data)
    except DECODE_ERRORS:
        return None


def decode_checked_value[T](data: bytes, decoder: msgspec.json.Decoder[T], number: int) -> T:
    """Decode part of entry `number`. Its checksum is correct, so a failure is not damage."""
    try:
        return decoder.decode(data)
    except DECODE_ERRORS as error:
        raise Refusal(
            f"Event {number} is unknown to this release: {sanitize_text(str(error))}.",
            "If a newer release recorded it, upgrade tracker.",
        ) from None
