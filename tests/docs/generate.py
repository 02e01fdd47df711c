"""Regenerates the command reference, the key reference and the screenshot from the code."""

import asyncio
import re
import tempfile
from pathlib import Path

import click

from tracker import Campaign
from tracker.cli import run_root_command
from tracker.tui import TrackerApp, keys

ROOT = Path(__file__).parents[2]
GENERATED_MARKER = "<!-- Below here is made by `python -m tests.docs.generate`. -->\n"
COMMON_OPTIONS = {"--json", "--note", "--help"}  # Documented once, above the marker.


def format_command_reference():
    lines = []
    for section, commands in run_root_command.get_sections().items():
        lines.append(f"\n## {section}")
        for command in commands:
            if isinstance(command, click.Group):
                for name, subcommand in sorted(command.commands.items()):
                    lines += format_command(f"{command.name} {name}", subcommand)
            else:
                lines += format_command(command.name, command)
    return "\n".join(lines) + "\n"


def format_command(name, command):
    """Return the Markdown lines of one command's usage, summary, options and examples."""
    context = click.Context(command)
    usage = " ".join([name, *command.collect_usage_pieces(context)[1:]])
    summary = " ".join(command.help.partition("\n\nA POINT")[0].split())
    help_records = [
        parameter.get_help_record(context)
        for parameter in command.get_params(context)
        if isinstance(parameter, click.Option) and COMMON_OPTIONS.isdisjoint(parameter.opts)
    ]
    rows = [f"| `{names}` | {description} |" for names, description in help_records]
    rows = [re.sub(r"(?<=\w)\|(?=\w)", r"\\|", row) for row in rows]
    table = ["", "| Option | Meaning |", "|---|---|", *rows] if rows else []
    examples = [line.strip() for line in command.epilog.splitlines()[2:]]
    return ["", f"### `{usage}`", "", summary, *table, "", "```sh", *examples, "```"]


def format_key_reference():
    lines = ["", "| Key | Action |", "|---|---|"]
    lines += [f"| `{binding.key_display}` | {binding.tooltip} |" for binding in keys.KEY_BINDINGS]
    lines += ["", "| Symbol | Meaning |", "|---|---|"]
    lines += [f"| `{symbol}` | {meaning} |" for symbol, meaning in keys.SYMBOL_LEGEND.items()]
    return "\n".join(lines) + "\n"


def generate_pages():
    """Return the text of each page by path, with everything after the marker regenerated."""
    references = {
        ROOT / "docs/commands.md": format_command_reference(),
        ROOT / "docs/tui.md": format_key_reference(),
    }
    return {
        path: path.read_text("utf-8").partition(GENERATED_MARKER)[0] + GENERATED_MARKER + reference
        for path, reference in references.items()
    }


async def render_screenshot():
    """Return an SVG of the demo at the end of session 3, with the preview of a `drop`."""
    demo_script = (ROOT / "tracker/app/demos/hero.txt").read_text("utf-8")
    script = demo_script.partition('session "What the River Keeps"')[0]
    with tempfile.TemporaryDirectory() as directory:
        app = TrackerApp(Campaign.create(Path(directory, "c"), "The Sunken Road", script=script))
        async with app.run_test(size=(120, 34)) as pilot:
            await _wait_until_idle(pilot)
            await pilot.press(*":drop bra idol")
            await _wait_until_idle(pilot)
            return re.sub(r"@font-face \{.*?\}\s*", "", app.export_screenshot(), flags=re.S)


async def _wait_until_idle(pilot):
    await pilot.pause()
    while any(not worker.is_finished for worker in pilot.app.workers):
        await pilot.pause(0.01)
    await pilot.pause()


if __name__ == "__main__":
    for page, text in generate_pages().items():
        page.write_text(text, "utf-8")
    (ROOT / "docs/screenshot.svg").write_text(asyncio.run(render_screenshot()), "utf-8")
