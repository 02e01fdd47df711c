import json
import stat

import pytest

from tracker import Campaign
from tracker.tui import TrackerApp
from tracker.tui.preferences import MAX_HISTORY_COUNT, MAX_HISTORY_LENGTH, PreferenceStore


@pytest.fixture(name="config_directory")
def get_config_directory(tmp_path, monkeypatch):
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    return tmp_path / "config" / "tracker"


@pytest.fixture(name="create_app")
def create_app_factory(campaign, config_directory):
    return lambda: TrackerApp(Campaign.open(campaign.path), config_directory=config_directory)


async def test_the_theme_and_the_history_are_restored(run_tui, create_app, config_directory):
    async with run_tui(create_app()) as driver:
        driver.app.theme = "nord"
        await driver.record_lines("mark one", "mark two")
    async with run_tui(create_app()) as driver:
        assert driver.app.theme == "nord"
        await driver.press_keys(":<up><up>")
        assert driver.bar_text == "mark one"
    [path] = config_directory.iterdir()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert stat.S_IMODE(config_directory.stat().st_mode) == 0o700


def test_the_environment_overrides_the_saved_theme(create_app, config_directory, monkeypatch):
    store = PreferenceStore(config_directory)
    store.save_theme("nord")
    store.finish_writes()
    assert create_app().theme == "nord"
    monkeypatch.setenv("TEXTUAL_THEME", "textual-dark")
    assert create_app().theme != "nord"


@pytest.mark.parametrize(
    "content",
    [b"\xff\x00", b'{"history": [1]}', b'{"theme": "missing"}', b'{"a":' + b"[" * 500_000],
    ids=["binary", "wrong type", "unknown theme", "deep nesting"],
)
async def test_a_malformed_file_is_replaced(run_tui, create_app, config_directory, content):
    config_directory.mkdir(parents=True)
    (config_directory / "tui.json").write_bytes(content)
    async with run_tui(create_app()) as driver:
        await driver.record_lines("mark ford")
    assert PreferenceStore(config_directory).initial.history == ("mark ford",)


async def test_an_unusable_directory_does_not_stop_the_tui(run_tui, create_app, config_directory):
    config_directory.parent.write_text("A file, not a directory")
    async with run_tui(create_app()) as driver:
        await driver.record_lines("mark ford")
        await driver.press_keys(":<up>")
        assert driver.bar_text == "mark ford"


@pytest.mark.parametrize("length", [10, 10_000])
def test_the_history_keeps_the_latest_entries_within_its_limits(config_directory, length):
    entries = [str(index).ljust(length, "x") for index in range(MAX_HISTORY_COUNT + 1)]
    entries = entries[: 2 * MAX_HISTORY_LENGTH // length]
    config_directory.mkdir(parents=True)
    path = config_directory / "tui.json"
    path.write_text(json.dumps({"history": entries[:-1]}))
    store = PreferenceStore(config_directory)
    store.append_history(entries[-1])
    store.finish_writes()
    expected_count = min(MAX_HISTORY_COUNT, MAX_HISTORY_LENGTH // length)
    assert json.loads(path.read_text())["history"] == entries[-expected_count:]


def test_two_stores_keep_each_others_history(config_directory):
    stores = {text: PreferenceStore(config_directory) for text in ("first", "second")}
    for text, store in stores.items():
        store.append_history(text)
        store.finish_writes()
    assert PreferenceStore(config_directory).initial.history == ("first", "second")
