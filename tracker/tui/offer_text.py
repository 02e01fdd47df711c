"""The text of a `MergeOffer`: on the screen, and after exit."""

from contextlib import suppress
from pathlib import Path

from tracker.app.merge_offers import MergeOffer
from tracker.domain.text import format_count, quote_word, sanitize_text

_MAX_PRINTED_EVENT_COUNT = 20


def build_merge_line(offer: MergeOffer) -> str | None:
    """Return the command that accepts `offer`, or None if it cannot be merged."""
    if offer.path is None or not offer.is_same_campaign:
        return None
    return f"merge {quote_word(_format_path(offer.path))}"


def summarize_offer(offer: MergeOffer, campaign_path: Path) -> str:
    if not offer.event_lines:
        return f"{campaign_path.name} is no longer readable."
    events = format_count(len(offer.event_lines), "event")
    if offer.path is not None and not offer.is_replaced_log:
        return f"Another copy, {offer.path.name}, has {events} that this campaign lacks:"
    replacement = "a copy" if offer.is_same_campaign else "another campaign"
    return f"{campaign_path.name} was replaced by {replacement} that lacks {events}:"


def describe_saved_log(offer: MergeOffer) -> str:
    """Return where a replaced log was saved, or why it was not."""
    if offer.path is None:
        return f"The previous log is NOT SAVED: {offer.save_error}"
    return f"The previous log is saved as {_format_path(offer.path)}."


def format_exit_message(offer: MergeOffer, campaign_path: Path) -> str:
    """Describe a pending offer. The events of an unsaved log are all listed, to be retyped."""
    event_lines = offer.event_lines[: _MAX_PRINTED_EVENT_COUNT if offer.path else None]
    lines = [summarize_offer(offer, campaign_path), *(f"  {line}" for line in event_lines)]
    if omitted_count := len(offer.event_lines) - len(event_lines):
        lines.append(f"  … and {omitted_count:,} more")
    if offer.is_replaced_log:
        lines.append(describe_saved_log(offer))
    if merge_line := build_merge_line(offer):
        campaign_word = quote_word(_format_path(campaign_path))
        lines.append(f"To record them: tracker -c {campaign_word} {merge_line}")
    return "\n".join(map(sanitize_text, lines))


def _format_path(path: Path) -> str:
    """Return `path` relative to the working directory if it is inside it."""
    with suppress(ValueError, OSError):
        path = path.relative_to(Path.cwd())
    return f"./{path}" if str(path).startswith(("-", "~")) else str(path)
