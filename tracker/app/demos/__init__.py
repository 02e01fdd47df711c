"""Demo campaigns, each recorded from a script."""

from pathlib import Path

from tracker.app.campaign import Campaign

_TITLES = {"hero": "The Sunken Road", "age-of-magic": "The Salt Pilgrims"}


def create_demo(path: Path, rules: str) -> Campaign:
    script = Path(__file__).with_name(f"{rules}.txt").read_text(encoding="utf-8")
    return Campaign.create(path, _TITLES[rules], rules, script=script)
