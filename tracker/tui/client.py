"""The UI thread's side of a `CampaignWorker`: its own read model, and the lines in progress."""

import asyncio
from concurrent.futures import Future

from msgspec import Struct

from tracker.app.campaign import Campaign
from tracker.app.merge_offers import MergeOffer
from tracker.app.worker import CampaignWorker, LineResult, ModelUpdate
from tracker.domain.errors import Refusal
from tracker.domain.text import sanitize_text
from tracker.language.parsed import ParsedLine
from tracker.language.queries import BaseQuery
from tracker.projections.read_model import ReadModel
from tracker.tui.offer_text import format_exit_message

_MAX_ECHOED_LENGTH = 200


class Submission(Struct, frozen=True, eq=False):
    text: str
    line: ParsedLine
    future: Future[LineResult]

    @property
    def is_query(self) -> bool:
        return isinstance(self.line.request, BaseQuery)


class ExitReport(Struct, frozen=True):
    message: str = ""
    exit_status: int = 0


class CampaignClient:
    def __init__(self, campaign: Campaign) -> None:
        self._worker = CampaignWorker(campaign)
        self.path = self._worker.path
        self.model = self._worker.initial_model
        self.unloaded_event_count = self._worker.unloaded_event_count  # 0 after any update.
        self.offers: list[MergeOffer] = []
        self._dismissed_offer_ids: set[int] = set()  # An update in transit may still have them.
        self._sequence_number = 0
        # The lines whose result or error has not been displayed, oldest first.
        self.submissions: list[Submission] = []

    async def warm_up(self) -> None:
        """Import what the first command needs, and search the directory for copies."""
        self._worker.preload_writer()
        await asyncio.wrap_future(self._worker.find_copies())

    def dismiss_offer(self, offer: MergeOffer) -> None:
        self.offers.remove(offer)
        self._dismissed_offer_ids.add(offer.id)
        self._worker.dismiss_offer(offer)

    async def poll_file(self) -> ModelUpdate | None:
        return await asyncio.wrap_future(self._worker.poll_file())

    def submit_line(self, text: str, line: ParsedLine) -> Submission:
        """Queue `line`. The caller removes it from `submissions` on displaying its result."""
        submission = Submission(text, line, self._worker.execute_line(line, self.model.stream))
        self.submissions.append(submission)
        return submission

    def apply_update(self, update: ModelUpdate) -> ReadModel:
        """Advance `model` to `update`, keeping the loads and snapshots that are still valid."""
        if update.sequence_number < self._sequence_number:
            return self.model
        self._sequence_number, received = update.sequence_number, update.model
        self.unloaded_event_count = 0
        self.offers = [
            offer for offer in update.offers if offer.id not in self._dismissed_offer_ids
        ]
        if received.stream is self.model.stream:
            self.model.catalog = received.catalog
        elif received.stream.log.is_related_to(self.model.stream.log):
            self.model = self.model.copy_for_stream(
                received.stream, received.current_state, received.catalog
            )
            self.model.replayer.segments = received.replayer.segments
        else:  # The file was replaced, so even the initial state may differ.
            self.model = received
        self.model.replayer.enable_snapshots()
        return self.model

    def list_unfinished_futures(self) -> list[Future[LineResult]]:
        futures = (submission.future for submission in self.submissions)
        return [future for future in futures if not future.done()]

    def finish_submissions(self) -> ExitReport:
        """Block until every line has finished, and return what the user has yet to be told."""
        offers = self._worker.finish_calls().result()
        errors = [
            _format_failure(submission, error)
            for submission in self.submissions
            if (error := submission.future.exception()) is not None
        ]
        notices = [format_exit_message(offer, self.path) for offer in offers]
        has_lost_log = any(offer.path is None for offer in offers)
        return ExitReport("\n".join([*errors, *notices]), int(bool(errors) or has_lost_log))


def truncate_line(text: str) -> str:
    """Shorten a command line for use in a message."""
    return text if len(text) <= _MAX_ECHOED_LENGTH else text[: _MAX_ECHOED_LENGTH - 1] + "…"


def _format_failure(submission: Submission, error: BaseException) -> str:
    is_refusal = isinstance(error, Refusal)
    status = "Not recorded" if is_refusal and not submission.is_query else "Failed"
    reason = str(error) if is_refusal else f"{type(error).__name__}: {error}"
    return f"{status}: {sanitize_text(truncate_line(submission.text))}\n  {sanitize_text(reason)}"
