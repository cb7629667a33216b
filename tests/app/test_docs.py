"""Runs the manual. A page's blocks run in order in one folder.

A Python block that starts with "# NAME.py" is saved under that name, as is a TOML block. In a shell block, the lines
that start with `storyplanner` run, unless they need the full corpora ($DATA) or a server.
"""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_the_links_lead_somewhere(page, cli, tmp_path):
    (tmp_path / "stories").symlink_to(ROOT / "stories")
    names = {}
    for language, code in blocks(page):
        if named := re.match(r"# ([\w-]+\.(?:py|toml))\n", code):
            (tmp_path / named[1]).write_text(code)
        elif language == "python":
            exec(code, names)
        elif language == "sh":
            for line in code.replace("\\\n", " ").splitlines():
                if line.startswith("storyplanner ") and not re.search(r"\$DATA|corpora/| serve", line):
                    run = cli(*shlex.split(line, comments=True)[1:])
                    assert run.returncode == 0, (line, run.stderr)
    for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
        assert (page.parent / target).exists(), target


def test_the_first_plugin_is_fifteen_lines_at_most():
    first = next(code for language, code in blocks(ROOT / "docs" / "plugins.md") if language == "python")
    assert "register_scorers" in first and len(first.splitlines()) <= 15
