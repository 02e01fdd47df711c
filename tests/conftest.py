import pytest
from hypothesis import HealthCheck, settings

from tracker import Campaign
from tracker.app.demos import create_demo

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def isolate_working_directory(tmp_path, monkeypatch):
    """Run every test in `tmp_path`, with no campaign selected by the environment."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRACKER_CAMPAIGN", raising=False)
    monkeypatch.setenv("TRACKER_CONFIG_DIR", str(tmp_path / ".config"))  # Not the user's own.


@pytest.fixture(name="campaign")
def create_campaign_file(tmp_path):
    """Create `test.campaign` in the working directory, with Brakka (event 2) and Wren (event 3)."""
    script = "add-character Brakka str=13\nadd-character Wren str=8"
    return Campaign.create(tmp_path / "test.campaign", "Test", script=script)


@pytest.fixture(name="demo")
def create_demo_file(tmp_path):
    return create_demo(tmp_path / "demo.campaign", "hero")
