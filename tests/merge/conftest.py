import shutil

import pytest

from tracker import Campaign

SHARED_SCRIPT = """\
add-character Brakka str=13
add-character Wren str=8
add-character Aldo
session --date 2026-09-03
pick-up Wren sword 2kg
pick-up Wren torch 500g
"""


@pytest.fixture(name="copies")
def create_copies():
    """Create `a.campaign` and `b.campaign`, which share events 1 to 7."""
    ours = Campaign.create("a.campaign", "Marsh", script=SHARED_SCRIPT)
    return ours, Campaign.open(shutil.copyfile("a.campaign", "b.campaign"))
