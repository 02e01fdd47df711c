"""Rendering a report as one HTML page, with no scripts or external resources."""

from functools import partial

lazy from jinja2 import Environment, PackageLoader, StrictUndefined  # Unused for Markdown.

from tracker.domain.text import sanitize_text
from tracker.formats.report import chart
from tracker.formats.report.content import Report, get_cell_depth
from tracker.views.document import Heading, Paragraph, Table


def render_html(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("tracker.formats.report"),
        autoescape=True,
        finalize=lambda value: sanitize_text(value) if type(value) is str else value,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.tests["instance_of"] = isinstance
    environment.globals.update(
        Heading=Heading, Paragraph=Paragraph, Table=Table, get_cell_depth=get_cell_depth
    )
    environment.globals.update(WIDTH=chart.WIDTH, HEIGHT=chart.HEIGHT)
    build_load_chart = partial(chart.build_load_chart, report.stream_range, units=report.units)
    return environment.get_template("page.html").render(
        report=report, build_load_chart=build_load_chart
    )
