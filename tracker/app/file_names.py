"""The default names of campaign files."""

import re
from pathlib import Path

from tracker.domain.normalization import normalize_name

DEMO_FILE_NAMES = {"hero": "demo.campaign", "age-of-magic": "demo-age-of-magic.campaign"}
_MAX_STEM_LENGTH = 50


def derive_campaign_path(title: str) -> Path:
    """Return `the-sunken-road.campaign` for 'The Sunken Road'."""
    words = re.findall(r"\w+", normalize_name(title.removesuffix(".campaign")).replace("'", ""))
    return Path(f"{'-'.join(words)[:_MAX_STEM_LENGTH] or 'untitled'}.campaign")


def is_demo_path(path: Path) -> bool:
    return path.name in DEMO_FILE_NAMES.values()
