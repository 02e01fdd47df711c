"""Parsing dates."""

import re
from contextlib import suppress
from datetime import date, datetime, timedelta

from tracker.domain.errors import Refusal
from tracker.domain.text import quote_input

_DAYS_AGO = {"today": 0, "yesterday": 1}
_FORMATS = ("%Y %m %d", "%d %m %Y", "%m %d %Y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")


def parse_date(text: str, today: date) -> date | None:
    """Return the date in `text`, or None. Refuse text that two formats read differently."""
    if text.lower() in _DAYS_AGO:
        return today - timedelta(_DAYS_AGO[text.lower()])
    if not re.search(r"\d{4}", text):
        return None
    fields = " ".join(re.findall(r"\w+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text)))
    candidates = set()
    for date_format in _FORMATS:
        if date_format == "%m %d %Y" and "." in text:
            continue  # Locales that separate with dots put the day first.
        with suppress(ValueError):
            candidates.add(datetime.strptime(fields, date_format).date())
    if len(candidates) > 1:
        earlier, later = sorted(candidates)
        raise Refusal(f"The date {quote_input(text)} is ambiguous.", f"Write {earlier} or {later}.")
    return candidates.pop() if candidates else None
