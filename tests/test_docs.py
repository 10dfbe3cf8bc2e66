import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
import typer

from saidwhen.app.cli import program
from tests.page.driving import serving

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WALKTHROUGH = ROOT / "docs" / "walkthrough.md"
EXAMPLE = re.compile(r"^\$ (.*)\n((?:(?!\$ |```).*\n)*)", re.MULTILINE)


def text_of(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def links(page):
    return [link for link in re.findall(r"]\(([^)]+)\)", text_of(page)) if "://" not in link]


def commands(command, path=()):
    if hasattr(command, "commands"):
        for name, inner in command.commands.items():
            yield from commands(inner, (*path, name))
    else:
        yield path, command


@pytest.mark.parametrize(
    "page", [it for it in MANUAL if it != WALKTHROUGH and blocks(it, "console")], ids=lambda page: page.name
)
def test_the_examples_run_and_print_what_they_show(page, saidwhen, monkeypatch):
    monkeypatch.chdir(ROOT)
    examples = EXAMPLE.findall(text_of(page))
    assert examples
    for line, shown in examples:
        program, *arguments = shlex.split(line)
        ran = saidwhen(*arguments)
        assert (program, ran.status) == ("saidwhen", 0), ran.err
        assert shown in ran.out


def test_the_walkthrough_prints_exactly_what_it_shows(saidwhen, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SAIDWHEN_DB")
    (setup,) = blocks(WALKTHROUGH, "sh")
    subprocess.run(["sh", "-ec", setup], check=True)
    with ExitStack() as stack:
        for line, shown in EXAMPLE.findall(text_of(WALKTHROUGH)):
            match shlex.split(line):
                case ["saidwhen", "serve"]:  # on a free port
                    client, printed = stack.enter_context(serving("saidwhen.db")), ""
                    assert "<title>saidwhen" in client.get("/").text
                case ["curl", url]:
                    printed = client.get(
                        url.removeprefix("localhost:8000"), headers={"Host": "localhost:8000"}
                    ).content.decode("utf-8-sig")
                case ["saidwhen", *arguments]:
                    ran = saidwhen(*arguments)
                    assert ran.status == 0, ran.err
                    printed = ran.out + ran.err
                case words:
                    printed = subprocess.run(words, check=True, capture_output=True, text=True).stdout
            lines = [it for it in printed.splitlines() if it and not it.startswith("Warning: Compiling")]
            assert lines == shown.splitlines(), line
    assert (tmp_path / "restored.db").exists()


def test_the_evaluation_example_scores_its_one_hit(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (split := tmp_path / "dev").mkdir()
    (split / "terms.tsv").write_text("term\tclass\naffimed\toov\nquarter\tiv\nunsaid\toov\n")
    (split / "recordings.tsv").write_text("recording\tseconds\n4367535\t3600\n")
    (split / "occurrences.tsv").write_text(
        "term\trecording\tstart\tend\naffimed\t4367535\t12.4\t13.1\nquarter\t4367535\t20\t20.5\n"
    )
    (example,) = blocks(ROOT / "docs" / "evaluation.md", "python")
    exec(example, {})
    assert capsys.readouterr().out == "0.5 1.0 0.0\n"


def test_every_command_and_option_is_documented_and_no_other_option():
    listed, manual = text_of(ROOT / "docs" / "command-line.md"), "".join(map(text_of, MANUAL))
    options = set()
    for path, command in commands(typer.main.get_command(program())):
        assert f"`saidwhen {path[0]}`" in listed
        assert " ".join(path) in manual
        options |= {name for it in command.params for name in it.opts + it.secondary_opts if name.startswith("--")}
    assert options - set(re.findall(r"--[a-z-]+", manual)) == set()
    assert set(re.findall(r"`(--[a-z-]+)", listed)) - options == set()


def test_the_readme_links_to_every_page_and_repeats_only_figures_of_the_results():
    readme = ROOT / "README.md"
    assert set(MANUAL) - {ROOT / link for link in links(readme)} == {readme}
    headlines = text_of(readme).partition("## Results")[2].partition("\n## ")[0]
    figures, results = (
        set(re.findall(r"\d+(?:[.,]\d+)*", it)) for it in (headlines, text_of(ROOT / "docs" / "results.md"))
    )
    assert figures and figures - results == set()


@pytest.mark.parametrize("page", [*MANUAL, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, _, anchor in (link.partition("#") for link in links(page)):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(linked), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings]


def test_the_files_and_benchmarks_that_the_manual_names_exist():
    manual = "".join(map(text_of, MANUAL))
    paths = re.findall(r"`((?:app|indexer|search|migrations|tests)/[\w./]*)`", manual)
    paths += [f"{it.replace('.', '/')}.py" for it in re.findall(r"\bbenchmarks(?:\.[a-z_]+)+\b(?!\.[A-Z])", manual)]
    assert paths and [it for it in paths if not (ROOT / it).exists()] == []
