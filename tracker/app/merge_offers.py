"""The copies whose entries an open campaign lacks, including a log that a replacement removed."""

import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path
from time import monotonic

from msgspec import Struct
from msgspec.structs import replace

from tracker.domain.errors import Refusal
from tracker.history.corrected_stream import CorrectedStream
from tracker.history.replayer import Replayer
from tracker.projections.read_model import ReadModel
from tracker.store.connection import OutdatedFormatError
from tracker.store.event_reader import read_head
from tracker.store.lock_probe import is_locked_for_reading
from tracker.views.event_text import EventFormatter
lazy from tracker.app.log_writer import create_campaign_file
lazy from tracker.app.merge_handler import read_log_copy
lazy from tracker.history.merge.branches import Branch, count_common_entries
lazy from tracker.store.copies import group_copies

_SAVE_RETRY_SECONDS = 2.0
_COPY_NAME_PATTERN = re.compile(r"[^.].*\.(campaign|replaced-\d+\.backup)")


class MergeOffer(Struct, frozen=True, kw_only=True):
    id: int
    event_lines: tuple[str, ...]  # Each entry that the campaign lacks, with its number in the copy.
    is_same_campaign: bool = True
    is_replaced_log: bool = False  # False for a copy that was already in the directory.
    path: Path | None = None  # None until a replaced log has been saved.
    save_error: str = ""


class MergeOfferRegistry:
    """Finds, saves and resolves the offers for the campaign at `path`. One thread owns it."""

    def __init__(self, path: Path) -> None:
        self._path, self._ids = path, count(1)
        self._offers: dict[int, MergeOffer] = {}  # By id.
        self._unsaved_streams: dict[int, CorrectedStream] = {}  # By offer id.
        self._next_save_time = 0.0

    def list_offers(self) -> tuple[MergeOffer, ...]:
        """Return the offers, with replaced logs before other copies."""
        return tuple(sorted(self._offers.values(), key=lambda offer: not offer.is_replaced_log))

    def add_copies(self, current: CorrectedStream) -> None:
        """Offer each readable copy in the directory that has entries that `current` lacks."""
        offered_paths = {offer.path for offer in self._offers.values()}
        for path in self._list_copies():
            with suppress(Refusal):
                if path in offered_paths or self._contains_log(path):
                    continue
                copy = CorrectedStream(read_log_copy(path))
                if offer := _build_offer(next(self._ids), copy, current):
                    self._offers[offer.id] = replace(offer, path=path)

    def _list_copies(self) -> list[Path]:
        """Return the other campaigns and saved logs in the directory with the same first entry."""
        candidates = []
        with suppress(OSError):
            candidates = [
                path
                for path in sorted(self._path.parent.iterdir())
                if _COPY_NAME_PATTERN.fullmatch(path.name) and path.name != self._path.name
                if path.is_file() and not is_locked_for_reading(path)
            ]
        groups = group_copies([self._path, *candidates]) if candidates else []
        return next((group[1:] for group in groups if group[0] == self._path), [])

    def _contains_log(self, path: Path) -> bool:
        """Return whether the checksums alone show that the log at `path` is a prefix of ours."""
        try:
            return read_head(self._path, read_head(path)[0])[1]
        except OutdatedFormatError:
            return False

    def add_replaced_log(self, previous: CorrectedStream, current: CorrectedStream | None) -> None:
        """Save and offer `previous`, which is in memory, unless `current` has all its entries.

        `current` is None if the file is unreadable.
        """
        offer: MergeOffer | None
        if current is None:
            offer = MergeOffer(id=next(self._ids), event_lines=(), is_same_campaign=False)
        else:
            offer = _build_offer(next(self._ids), previous, current)
        if offer:
            self._offers[offer.id] = replace(offer, is_replaced_log=True)
            self._unsaved_streams[offer.id] = previous
            self.save_logs(self._path.parent)

    def update_offers(self, current: CorrectedStream) -> None:
        """Compare each copy with `current` again, and remove those that have been merged."""
        for offer in self.list_offers():
            with suppress(Refusal):  # The offer of an unreadable copy stays.
                stream = self._unsaved_streams.get(offer.id)
                if stream is None:
                    assert offer.path is not None
                    stream = CorrectedStream(read_log_copy(offer.path))
                if updated := _build_offer(offer.id, stream, current):
                    self._offers[offer.id] = replace(
                        offer,
                        event_lines=updated.event_lines,
                        is_same_campaign=updated.is_same_campaign,
                    )
                else:
                    del self._offers[offer.id]
                    self._unsaved_streams.pop(offer.id, None)

    def remove_offer(self, offer_id: int) -> None:
        """Remove an offer, unless its log exists only in memory."""
        if offer_id not in self._unsaved_streams:
            self._offers.pop(offer_id, None)

    def retry_saving(self) -> None:
        if monotonic() >= self._next_save_time:
            self.save_logs(self._path.parent)

    def save_logs(self, directory: Path) -> None:
        """Save each unsaved log in `directory`. A failure is stored in its offer's `save_error`."""
        for offer_id, stream in list(self._unsaved_streams.items()):
            offer, path = self._offers[offer_id], self._find_unused_path(directory)
            try:
                create_campaign_file(path, ReadModel(Replayer(stream)))
            except Refusal as refusal:
                self._offers[offer_id] = replace(offer, save_error=refusal.cause)
                self._next_save_time = monotonic() + _SAVE_RETRY_SECONDS
            else:
                with suppress(OSError):
                    path.chmod(self._path.stat().st_mode)
                self._offers[offer_id] = replace(offer, path=path, save_error="")
                del self._unsaved_streams[offer_id]

    def _find_unused_path(self, directory: Path) -> Path:
        """Return a name without the suffix `.campaign`, which would be a second default file."""
        paths = (directory / f"{self._path.stem}.replaced-{index}.backup" for index in count(1))
        return next(
            path
            for path in paths
            if not (os.path.lexists(path) or os.path.lexists(f"{path}-journal"))
        )


def _build_offer(
    offer_id: int, copy: CorrectedStream, current: CorrectedStream
) -> MergeOffer | None:
    """Return an offer of the entries of `copy` that `current` lacks, or None if there are none."""
    prefix_count = count_common_entries(current, copy)
    numbers = Branch(copy, prefix_count).list_unshared_numbers(Branch(current, prefix_count))
    if not numbers:
        return None
    formatter = EventFormatter.create_for(copy)
    lines = (f"{number} {formatter.format_entry(copy.entries[number - 1])}" for number in numbers)
    return MergeOffer(id=offer_id, event_lines=tuple(lines), is_same_campaign=prefix_count > 0)
