"""The behaviour of Windows and of PowerShell 5.1, by simulation."""

import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import click
import pytest

from tests.support.cli import expect_refusal, get_json, run_tracker
from tests.support.files import assert_files_unchanged
from tracker.cli import run_cli
from tracker.store.connection import format_file_uri

RELEASED_EXPORT = Path(__file__).parents[1] / "released" / "0001" / "story.jsonl"


def redirect_like_powershell(text, file, code_page="cp437"):
    Path(file).write_text(text.encode().decode(code_page), "utf-16", newline="\r\n")


def read_format_1_export():
    return RELEASED_EXPORT.read_text("utf-8").replace('"Wren"', '"Éowyn"')


@pytest.mark.parametrize("note", ["~50 gp", "~", "$$$", "*", "$HOME", "%PATH%"])
def test_arguments_are_not_expanded(campaign, monkeypatch, note):
    monkeypatch.setattr(click.core, "os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["tracker", "pick-up", "Wren", "rope", "--note", note])
    assert run_cli() == 0
    assert campaign.load_model().stream.events[-1].note == note


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"\\nas\games\x.campaign", "file:////nas/games/x.campaign"),
        (r"C:\50% #1\x.campaign", "file:///C:/50%25 %231/x.campaign"),
    ],
)
def test_a_uri_has_no_authority(path, expected):
    assert format_file_uri(PureWindowsPath(path)) == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs // to mean /")
def test_sqlite_accepts_the_uri_of_a_unc_path(campaign):
    unc_path = PureWindowsPath(f"/{campaign.path}")
    assert unc_path.drive.startswith("\\\\")
    with closing(sqlite3.connect(f"{format_file_uri(unc_path)}?mode=ro", uri=True)) as database:
        assert database.execute("SELECT count(*) FROM event").fetchone() == (3,)


@pytest.mark.parametrize("code_page", ["cp437", "cp850", "cp852", "cp866"])
@pytest.mark.parametrize(
    ("file", "format_name", "command"),
    [("e.jsonl", "jsonl", "restore"), ("e.txt", "script", "run"), ("e.csv", "csv", "import")],
)
def test_a_redirected_export_is_read_whole(campaign, code_page, file, format_name, command):
    campaign.run("add-character Éowyn\npick-up Éowyn épée плащ 1kg")
    redirect_like_powershell(run_tracker(f"export --format {format_name}"), file, code_page)
    if command != "restore":
        run_tracker("-c new init New")
    run_tracker(f"-c new {command} {file}")
    character = get_json("-c new replay")["characters"][-1]
    assert (character["name"], character["items"][0]["name"]) == ("Éowyn", "épée плащ")
    run_tracker(f"export {file}")  # The garbled file is still recognized as an export.


def test_a_redirected_export_in_format_1_is_restored_whole():
    redirect_like_powershell(read_format_1_export(), "log.jsonl")
    run_tracker("-c new restore log.jsonl")
    assert "Éowyn" in [character["name"] for character in get_json("-c new replay")["characters"]]


def test_an_export_in_format_1_with_an_invalid_byte_is_refused():
    data = read_format_1_export().encode()
    line_number = data[: data.index(b"owyn")].count(b"\n") + 1
    Path("log.jsonl").write_bytes(data.replace(b"owyn", b"\xe9wyn", 1))
    with assert_files_unchanged():
        assert f"line {line_number}, is not valid UTF-8" in expect_refusal("restore log.jsonl")


@pytest.mark.parametrize("name", ["Íñigo", "сад", "Zoë ├ ─", "剣"])
def test_correct_utf_16_text_is_unchanged(campaign, name):
    Path("s.txt").write_text(f"note {name}", "utf-16")
    run_tracker("run s.txt")
    assert campaign.load_model().stream.events[-1].text == name


def test_garbled_text_with_two_possible_originals_is_refused(campaign):
    redirect_like_powershell("note Û", "s.txt")  # In code page 850, the same letters stand for ý.
    assert "has garbled letters" in expect_refusal("run s.txt")
