import re
import shlex
from pathlib import Path

import pytest
import typer

from saidwhen.app.cli import cli

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLE = re.compile(r"^\$ saidwhen (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def commands(command, path=()):
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from commands(inner, (*path, name))
    else:
        yield path, command


@pytest.mark.parametrize("page", ["README.md", "docs/command-line.md", "docs/ranking.md"])
def test_the_examples_run_and_print_what_they_show(page, saidwhen, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = EXAMPLE.findall((ROOT / page).read_text(encoding="utf-8"))
    assert examples
    for arguments, shown in examples:
        ran = saidwhen(*shlex.split(arguments))
        assert ran.status == 0, ran.err
        assert shown in ran.out


def test_every_command_and_option_is_documented():
    listed = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    for path, command in commands(typer.main.get_command(cli)):
        assert f"`saidwhen {path[0]}`" in listed
        assert " ".join(path) in manual
        assert [name for it in command.params for name in it.opts if name.startswith("--") and name not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"]\(([^)]+)\)", page.read_text("utf-8"))):
        if "://" not in target:
            linked = page.parent / target if target else page
            assert linked.exists(), target
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]
