"""The `export` command: its formats, and which file each of them may replace."""

from collections.abc import Callable, Iterable
from datetime import date
from pathlib import Path

from msgspec import Struct

from tracker.app.campaign import Campaign
from tracker.domain.errors import CommandSyntaxError, Refusal
from tracker.domain.text import quote_input
from tracker.formats import jsonl
from tracker.formats.output_files import write_output_file
from tracker.formats.text_files import read_first_line
from tracker.store.files import get_copy_mode
lazy from tracker.formats import export_point, inventory_csv, script
lazy from tracker.language.resolver.positions import resolve_position


class ExportFormat(Struct, frozen=True):
    content: str  # What it holds, for messages.
    extensions: tuple[str, ...]
    dump_campaign: Callable[[Campaign, str], Iterable[str]]  # The second argument is the point.
    is_header: Callable[[str], bool]


def _dump_log(campaign: Campaign, point: str) -> Iterable[str]:
    envelopes = campaign.model.stream.log.list_envelopes()
    return jsonl.dump_log(campaign.progress(envelopes, len(envelopes)))


def _dump_script(campaign: Campaign, point: str) -> Iterable[str]:
    stream = campaign.model.stream
    return campaign.progress(script.dump_script(stream), len(stream) + 1)


def _dump_inventory(campaign: Campaign, point: str) -> Iterable[str]:
    resolved = resolve_position(campaign.load_model(), point, date.today())
    state = resolved.get_state()
    text = export_point.format_export_point(resolved.model, resolved.position, state)
    return [inventory_csv.dump_inventory(state, text)]


EXPORT_FORMATS = {
    "jsonl": ExportFormat("log", (".jsonl", ".ndjson", ".json"), _dump_log, jsonl.is_header),
    "script": ExportFormat(
        "script", (".txt",), _dump_script, lambda line: line.startswith(script.HEADER_PREFIX)
    ),
    "csv": ExportFormat(
        "inventory",
        (".csv",),
        _dump_inventory,
        lambda line: inventory_csv.is_header(line),
    ),
}


def infer_format_name(path: Path | None) -> str:
    """Return the format that the extension of `path` implies. None is standard output."""
    if path is None:
        return "jsonl"
    _refuse_campaign_extension(path)
    for name, export_format in EXPORT_FORMATS.items():
        if path.suffix.lower() in export_format.extensions:
            return name
    raise CommandSyntaxError(
        f"The extension of {quote_input(str(path))} implies no export format.",
        "End its name with .jsonl, .txt or .csv, or add --format.",
    )


def write_export(campaign: Campaign, path: Path, export_format: ExportFormat, point: str) -> str:
    _refuse_campaign_extension(path)
    write_output_file(
        path,
        export_format.dump_campaign(campaign, point),
        f"an exported {export_format.content}",
        lambda existing: export_format.is_header(read_first_line(existing)),
        get_copy_mode(campaign.path),
    )
    return f"Exported the {export_format.content} of {campaign.path} to {path}."


def _refuse_campaign_extension(path: Path) -> None:
    if path.suffix.lower() == ".campaign":
        raise Refusal(
            f"{path} is the name of a campaign, and an export is not one.",
            "Choose another name. 'backup FILE' copies a campaign.",
        )
