import re

import pytest
from syrupy.extensions.image import SVGImageSnapshotExtension

from tracker.app.demos import create_demo


@pytest.mark.parametrize("size", [(80, 24), (120, 40)], ids=["80x24", "120x40"])
@pytest.mark.parametrize("rules", ["hero", "age-of-magic"])
async def test_the_river_crossing(snapshot, run_tui, tmp_path, rules, size):
    async with run_tui(create_demo(tmp_path / "demo.campaign", rules), size) as driver:
        await driver.press_keys("[[k")
        screenshot = driver.app.export_screenshot(simplify=True)
    # Rich derives the digits in the CSS class names from a hash of the content.
    normalized = re.sub(r"\bterminal-\d+-", "terminal-", screenshot)
    assert normalized == snapshot(extension_class=SVGImageSnapshotExtension)
