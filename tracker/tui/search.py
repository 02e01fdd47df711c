"""Full-text search of the events, for the timeline's filter."""

from tracker.domain.normalization import normalize_name
from tracker.history.corrected_stream import CorrectedStream
from tracker.views.event_text import EventFormatter
from tracker.views.log_lines import build_log_line


class EventSearchIndex:
    """Caches the text of each event, so that only the first search of a long stream is slow.

    Searches may run concurrently: they read only the stream, and replace the cache atomically.
    """

    def __init__(self) -> None:
        self._cache: tuple[CorrectedStream | None, list[str]] = (None, [])

    def find_positions(self, stream: CorrectedStream, search_text: str) -> list[int]:
        """Return the positions of the events whose text contains every word of `search_text`."""
        texts = self._get_event_texts(stream)
        positions = list(range(1, len(texts) + 1))
        for word in set(normalize_name(search_text).split()):
            positions = [position for position in positions if word in texts[position - 1]]
        return positions

    def _get_event_texts(self, stream: CorrectedStream) -> list[str]:
        cached_stream, texts = self._cache
        if cached_stream is stream:
            return texts
        if cached_stream and cached_stream.index.character_names == stream.index.character_names:
            texts = texts[: cached_stream.count_common_prefix(stream)]
        else:
            texts = []
        formatter = EventFormatter.create_for(stream)
        for position in range(len(texts) + 1, len(stream) + 1):
            line = build_log_line(stream, formatter, position, ())
            entry = line.entry
            texts.append(normalize_name(f"{line.text} {entry.command_name} {entry.note or ''}"))
        self._cache = stream, texts
        return texts
