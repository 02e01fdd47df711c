"""Each read model is used by one thread, and the UI thread's caches survive a command."""

import threading
from collections import defaultdict

import pytest

from tests.support.cli import run_tracker
from tracker import Campaign, Refusal
from tracker.app.worker import CampaignWorker
from tracker.history.replayer import Replayer
from tracker.language.parser import parse_line
from tracker.projections.loads import LoadProjection
from tracker.tui.client import CampaignClient, ExitReport
from tracker.views.layout import render_plain_text


def create_long_campaign(event_count):
    cycle = ["pick-up Wren anvil 30kg", *["mark step"] * 98, "use Wren anvil"]
    script = "\n".join(["add-character Wren str=8", *cycle * (event_count // len(cycle))])
    return Campaign.create("long.campaign", "Long", script=script)


def record_threads(monkeypatch, *methods):
    """Return a live mapping from each receiver of `methods` to the threads that called them."""
    threads_by_receiver = defaultdict(set)

    def wrap_method(method):
        def call_method(receiver, *arguments):
            threads_by_receiver[receiver].add(threading.current_thread())
            return method(receiver, *arguments)

        return call_method

    for owner_type, name in methods:
        monkeypatch.setattr(owner_type, name, wrap_method(getattr(owner_type, name)))
    return threads_by_receiver


async def test_an_audit_during_the_load_projection_equals_the_shells(run_tui):
    campaign = create_long_campaign(50_000)
    async with run_tui(campaign, waits_until_idle=False) as driver:
        model = driver.app.screen.view_state.model
        driver.app.screen.execute_line("audit", is_typed=True)
        assert model.cached_loads.position < len(model.stream)
        await driver.wait_until_idle()
        actual = render_plain_text(driver.app.screen.document_pane.document)
    assert actual.count("Wren became overloaded") == 500
    assert actual == run_tracker("audit").rstrip("\n")
    expected_loads = Campaign.open(campaign.path).model.get_loads()
    assert model.cached_loads.transitions == expected_loads.transitions


async def test_no_cache_is_used_by_two_threads(run_tui, demo, monkeypatch):
    async with run_tui(demo) as driver:
        methods = (LoadProjection, "advance_to"), (Replayer, "get_state")
        threads_by_receiver = record_threads(monkeypatch, *methods)
        await driver.press_keys("N<end>")
        await driver.record_lines("audit", "mark ford", "insert 51 pick-up wren pot 5kg", "undo")
        await driver.press_keys("<home>nimark bank")
    assert len(set.union(*threads_by_receiver.values())) >= 3  # UI, worker and preview.
    assert all(len(threads) == 1 for threads in threads_by_receiver.values())


def test_an_update_keeps_the_loads_and_snapshots():
    client = CampaignClient(create_long_campaign(2_000))
    projected_position = client.model.get_loads().position
    result = client.submit_line("mark end", parse_line("mark end")).future.result()
    model = client.apply_update(result.update)
    assert model.cached_loads.position == projected_position == len(model.stream) - 1
    assert model.replayer._snapshots.get_nearest(1_000).position > 900
    assert client.finish_submissions() == ExitReport()


def test_an_older_update_does_not_replace_a_newer_one(campaign):
    client = CampaignClient(campaign)
    older, newer = (client.submit_line(text, parse_line(text)) for text in ("mark a", "mark b"))
    model = client.apply_update(newer.future.result().update)
    assert client.apply_update(older.future.result().update) is model
    assert client.finish_submissions() == ExitReport()


def test_a_queued_line_cannot_be_cancelled(campaign, hold_lock):
    with hold_lock(campaign.path):
        worker = CampaignWorker(campaign)
        lines = map(parse_line, ("mark a", "mark b", "undo"))
        futures = [worker.execute_line(line, worker.initial_model.stream) for line in lines]
        worker.finish_calls()
        assert not any(future.cancel() for future in futures)
    assert futures[-1].result().update.model.stream.index.marks == ((4, "a"),)


def test_undo_is_refused_for_an_entry_that_only_a_queued_query_has_read(campaign):
    worker = CampaignWorker(campaign)
    shown_stream = worker.initial_model.stream
    Campaign.open(worker.path).record("mark external")
    worker.execute_line(parse_line("log"), shown_stream)
    with pytest.raises(Refusal, match="The log changed after it was displayed"):
        worker.execute_line(parse_line("undo"), shown_stream).result()
    worker.finish_calls()
