"""The HTML page, and its charts."""

import re
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.support.cli import run_tracker
from tests.support.in_memory_campaign import InMemoryCampaign
from tracker.formats.report.chart import HEIGHT, WIDTH, build_load_chart
from tracker.projections.positions import StreamRange

BRAKKA_ID = 2


def build_chart(campaign, start=0):
    return build_load_chart(
        StreamRange(campaign.model, start, len(campaign.model.stream)), BRAKKA_ID, "kg"
    )


def read_path_weights(chart, path):
    """Return the weights in kg that `path` passes through, using the chart's weight axis."""
    axis_max = float(chart.weight_ticks[-1].label)
    rows = re.findall(r"[ V](-?\d+)", path)
    return pytest.approx(
        [axis_max * (HEIGHT - int(row)) / HEIGHT for row in rows], abs=axis_max / HEIGHT
    )


def read_overload_edge(chart):
    return read_path_weights(chart, next(edge.path for edge in chart.edges if edge.severity == 1))


def test_the_page_is_self_contained_with_a_chart_for_each_character(demo):
    run_tracker("report recap.html")
    text = Path("recap.html").read_text(encoding="utf-8")
    page = BeautifulSoup(text, "html.parser")
    assert not re.search(r"<script|<link|src=|url\(|@import|https?:", text)
    assert all(page.find(id=link["href"].removeprefix("#")) for link in page("a"))
    chart_names = [svg["aria-label"].partition("'s load")[0] for svg in page.select("svg.chart")]
    assert chart_names == [character.name for character in demo.replay().characters]


def test_the_line_follows_the_load():
    campaign = InMemoryCampaign(
        "add-character Brakka str=13\npick-up bra axe 4kg\npick-up bra idol 22kg"
    )
    campaign.record_command("drop bra axe")
    chart = build_chart(campaign)
    assert read_path_weights(chart, chart.load_path) == [0, 4, 26, 22]
    assert chart.peak == "26 kg"
    assert chart.bands == [(0, "unencumbered"), (1, "burdened")]


def test_a_later_range_starts_from_the_load_at_its_start():
    campaign = InMemoryCampaign(
        "add-character Brakka\npick-up bra idol 22kg\nuse bra idol\npick-up bra axe 4kg"
    )
    campaign.record_command("pick-up bra rope 3kg")
    chart = build_chart(campaign, start=5)
    assert (chart.left, read_path_weights(chart, chart.load_path)) == (0, [4, 7])


def test_edges_step_with_strength():
    campaign = InMemoryCampaign(
        "add-character Brakka str=13\npick-up bra axe 16kg\neffect bra drain str=-5"
    )
    campaign.record_command("end-effect bra drain")
    assert read_overload_edge(build_chart(campaign)) == [15, 7.5, 15]


def test_edges_step_in_the_water_which_is_marked():
    script = "add-character Brakka\npick-up bra idol 40kg\nenter-water bra\nleave-water bra"
    chart = build_chart(InMemoryCampaign(script, rules="age-of-magic"))
    land_edge, water_edge, final_edge = read_overload_edge(chart).expected
    assert water_edge < land_edge == final_edge
    assert chart.water_ranges == [(WIDTH * 4 // 6, WIDTH * 5 // 6)]


def test_edges_step_with_the_rules_and_the_legend_names_the_bands_of_both():
    campaign = InMemoryCampaign(
        "add-character Brakka str=10\npick-up bra idol 140lb", rules="dnd5e"
    )
    initial_band = campaign.get_character("Brakka").band
    campaign.record_command("rules use dnd5e-variant")
    chart = build_chart(campaign)
    assert read_overload_edge(chart) == [68.04, 22.68]
    assert {initial_band, campaign.get_character("Brakka").band} < {name for _, name in chart.bands}


def test_the_line_runs_from_joining_to_retirement():
    chart = build_chart(InMemoryCampaign("add-character Brakka\nretire Brakka\nmark later"))
    assert (chart.left, chart.right) == (WIDTH * 2 // 5, WIDTH * 3 // 5)


def test_sessions_are_marked_where_they_start():
    chart = build_chart(InMemoryCampaign("add-character Brakka\nsession --number 23\nsession"))
    assert [(tick.percent, tick.label) for tick in chart.session_ticks] == [(60, "23"), (80, "24")]


def test_a_long_stream_gives_a_small_chart_that_keeps_its_peak(campaign):
    sessions_script = ("session\n" + "pick-up bra gem 1kg\nuse bra gem\n" * 10) * 150
    campaign.run(f"{sessions_script}pick-up bra idol 90kg\nuse bra idol\n{sessions_script}")
    chart = build_chart(InMemoryCampaign.create_from_model(campaign.model))
    path_weights = read_path_weights(chart, chart.load_path).expected
    assert len(path_weights) <= 3 * WIDTH
    assert max(path_weights) == 90
    assert [tick.label for tick in chart.session_ticks] == ["50", "100", "150", "200", "250", "300"]
