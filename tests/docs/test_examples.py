"""Runs each page's examples in order, in one working directory per page.

A `console` block has commands and their output, where `...` matches anything. A `pycon` block is a
doctest. A block with a `title` is written to that file or, if it is a `diff`, applied to it.
"""

import doctest
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.generate import ROOT, generate_pages

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
CODE_BLOCK_PATTERN = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.M | re.S)


def run_commands(block):
    search_path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        command, _, expected = example.partition("\n")
        process = subprocess.run(
            command,
            shell=True,
            env=os.environ | {"PATH": search_path},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        pattern = ".*".join(map(re.escape, re.split(r"\n?\.\.\.\n?", expected.strip())))
        assert re.fullmatch(pattern, process.stdout.strip(), re.S), f"$ {command}\n{process.stdout}"


def apply_diff(path, block):
    text = path.read_text("utf-8")
    for hunk in block.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        old, new = ("".join(line[1:] for line in lines if line[0] != sign) for sign in "+-")
        assert old in text
        text = text.replace(old, new, 1)
    path.write_text(text, "utf-8")


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))],
    ids=lambda page: page.name,
)
def test_examples_produce_their_documented_output(page):
    doctest_globals = {}
    for language, title, block in CODE_BLOCK_PATTERN.findall(page.read_text("utf-8")):
        if title and language == "diff":
            apply_diff(Path(title), block)
        elif title:
            Path(title).write_text(block, "utf-8")
        elif language == "console":
            run_commands(block)
        elif language == "pycon":
            test = doctest.DocTestParser().get_doctest(block, doctest_globals, page.name, None, 0)
            assert not doctest.DocTestRunner().run(test, clear_globs=False).failed
            doctest_globals = test.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    links = re.findall(r"]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_generated_pages_are_up_to_date():
    stale_pages = [
        path.name for path, text in generate_pages().items() if path.read_text("utf-8") != text
    ]
    assert not stale_pages, "Run: python -m tests.docs.generate"
