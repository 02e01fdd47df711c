"""How commands scale on campaigns that concentrate their events on one name, bag or character.

Commands run in this process, so that the constant cost of imports does not mask their growth.
"""

import gc
import shutil
import tempfile
import tracemalloc
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from time import process_time
from typing import NamedTuple

from tests.benchmarks.results import ResultRow, build_slowdown_row
from tests.support.cli import run_tracker
from tracker import Campaign
from tracker.rules.capacity import calculate_capacity

MAX_GROWTH_RATIO = 12
_PARTY_SCRIPT = "add-character Wren str=8\nadd-character Aldo\n"


class Shape(NamedTuple):
    title: str
    size: int
    build_lines: Callable[[int], list[str]]  # The script after `_PARTY_SCRIPT`, for a size.
    commands: list[str]


def build_variant_lines(size):
    return [f"pick-up Wren gem {1000 + index}g" for index in range(size)]


def build_effect_lines(size):
    return [f"effect Wren hex{index} lift=+{index + 1}g" for index in range(size)]


def build_bag_lines(size):
    """Each `give` changes both characters' bands."""
    return [
        "pick-up Wren bag 1kg",
        *(f"pick-up Wren trinket{index} 100g --in bag" for index in range(size)),
        *["give Wren Aldo bag", "give Aldo Wren bag"] * (size // 8),
    ]


def write_sack_rows(size):
    """Write `rows.csv`, in which every fifth row is a sack that holds the next four."""
    rows = [f"trinket{index},100g,sack" if index % 5 else "sack,500g," for index in range(size)]
    Path("rows.csv").write_text("\n".join(["name,weight,container", *rows]), encoding="utf-8")
    return []


SHAPES = [
    Shape(
        "weights under one name",
        300,
        build_variant_lines,
        ["replay Wren", "report recap.html", "lighten Wren"],
    ),
    Shape("running effects", 300, build_effect_lines, ["audit"]),
    Shape("things in a bag", 800, build_bag_lines, ["amend 4 pick-up Wren bag 2kg"]),
    Shape("rows with sacks", 1000, write_sack_rows, ["import rows.csv --to Wren"]),
]


def measure_shapes(round_count, shapes=SHAPES):
    for shape in shapes:
        with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
            for directory, size in ((small, shape.size), (large, 10 * shape.size)):
                with chdir(directory):
                    script = _PARTY_SCRIPT + "\n".join(shape.build_lines(size))
                    Campaign.create("original", "Shape", script=script)
            for command in shape.commands:
                yield from _measure_growth(shape, command, (small, large), round_count)


def _measure_growth(shape, command, directories, round_count):
    title = f"`{command.split()[0]}`, {10 * shape.size:,} {shape.title}"
    baseline_name = f"at {shape.size:,}:"
    rounds = [
        [_run_on_copy(directory, command, _measure_cpu_seconds) for directory in directories]
        for _ in range(round_count)
    ]
    small_seconds, large_seconds = map(min, zip(*rounds, strict=True))
    yield build_slowdown_row(title, large_seconds, small_seconds, baseline_name, MAX_GROWTH_RATIO)
    small_peak, large_peak = (
        _run_on_copy(directory, command, _measure_peak_megabytes) for directory in directories
    )
    yield ResultRow(
        title,
        f"{large_peak:,.1f} MB",
        f"{baseline_name} {small_peak:,.1f} MB",
        f"{large_peak / small_peak:.2f}× the memory",
        f"≤ {MAX_GROWTH_RATIO}×",
        large_peak <= MAX_GROWTH_RATIO * small_peak,
    )


def _run_on_copy(directory, command, measure_command):
    with chdir(directory):
        shutil.copyfile("original", "copy.campaign")
        calculate_capacity.cache_clear()  # Only the smaller campaign would fit in it.
        gc.collect()
        gc.disable()  # As `tracker.__main__` does.
        try:
            return measure_command(command)
        finally:
            gc.enable()


def _measure_cpu_seconds(command):
    start_time = process_time()
    run_tracker(command)
    return process_time() - start_time


def _measure_peak_megabytes(command):
    tracemalloc.start()
    try:
        run_tracker(command)
        return tracemalloc.get_traced_memory()[1] / 2**20
    finally:
        tracemalloc.stop()
