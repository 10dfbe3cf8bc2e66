import json

import pytest
import typer
from typer.testing import CliRunner

from saidwhen.app.cli.evaluate import evaluate
from saidwhen.app.cli.index import index
from saidwhen.app.cli.search import search
from saidwhen.indexer.errors import InputError
from tests.evaluation.files import ecf, kwlist, rttm, split, write

cli = typer.Typer()
for command in (evaluate, index, search):
    cli.command()(command)

HITS = "term,recording,start,end,score\nAffimed,call,3,4,0.8\nAffimed,call,90,91,0.2\nzebra,call,5,6,0.5\n"


def run(*arguments):
    result = CliRunner().invoke(cli, [str(argument) for argument in arguments], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def figures(*arguments):
    return json.loads(run("evaluate", *arguments, "--format", "json").stdout)


@pytest.fixture(scope="module")
def db(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    words = ["thank", "you", "from", "affimed", "today"]
    lines = [f"{name} A {second} 1 {word}\n" for name in ("call", "other") for second, word in enumerate(words)]
    run("index", write(folder / "words.ctm", "".join(lines)), "--db", folder / "calls.db")
    return folder / "calls.db"


def test_a_table_of_hits_is_scored_without_a_database(tmp_path):
    output = run("evaluate", split(tmp_path), "--hits", write(tmp_path / "h.csv", HITS), "--plot", tmp_path / "det.svg")
    rows = [" ".join(line.split()) for line in output.stdout.splitlines()]
    assert rows[1] == "all 2 2 0.5000 0.5000 0.5000 0.3611 0.8 0.8"
    assert rows[2] == "iv 1 1 0.0000 0.0000 0.0000 0.0000 - -"
    assert rows[5].startswith("absent 100.0")
    assert "0.4 to 0.6 1 0.50 0.00 0 -" in rows
    assert rows[-2:] == ["thank you iv 1 0 0 0 0.00 0.00", "Affimed oov 1 1 1 1 1.00 0.72"]
    assert "all: MTWV 0.500, ATWV 0.361" in (tmp_path / "det.svg").read_text()


def test_hits_that_are_left_out_are_named(tmp_path):
    hits = write(tmp_path / "h.csv", HITS + "yak,call,1,2,1\nzebra,talk,1,2,1\n")
    messages = run("evaluate", split(tmp_path), "--hits", hits).stderr
    assert "outside the scored speech: 1, in 'talk'" in messages
    assert "not listed: 1, for 'yak'" in messages


def test_a_search_ignores_other_recordings(tmp_path, db):
    assert figures(split(tmp_path), "--db", db)["all"]["atwv"] == 1
    assert run("evaluate", tmp_path, "--db", db).stderr == ""


@pytest.mark.parametrize(("format", "option"), [("tsv", "--hits"), ("csv", "--hits"), ("kwslist", "--kwslist")])
def test_what_search_prints_scores_the_same(tmp_path, db, format, option):
    printed = run("search", "--terms", split(tmp_path) / "terms.tsv", "--db", db, "--all", "--format", format).stdout
    assert figures(tmp_path, option, write(tmp_path / "hits", printed))["all"]["atwv"] == 1


@pytest.mark.parametrize("channel", [0, 1])
def test_a_search_against_nist_files(tmp_path, db, channel):
    words = rttm(tmp_path, f"call {channel} 3 1 Affimed lex x", f"call {channel} 50 1 Affimed lex x")
    excerpts = ecf(tmp_path, ("call.sph", channel, 0, 3600))
    files = "--ecf", excerpts, "--kwlist", kwlist(tmp_path, "affimed"), "--rttm", words
    assert figures(*files, "--db", db)["all"]["atwv"] == 0.5


def test_missing_recordings_and_unspeakable_terms_are_named(tmp_path, db):
    split(tmp_path, recordings="recording\tseconds\ncall\t99\ntalk\t99\n", terms="term\nAffimed\nthank you\n//\n")
    messages = run("evaluate", tmp_path, "--db", db).stderr
    assert "lacks 1 of the reference's 2 recordings, so all that is said in them counts as missed: 'talk'" in messages
    assert "The term '//' counts as not found" in messages


def test_a_database_of_other_recordings_is_refused(tmp_path, db):
    split(tmp_path, recordings="recording\tseconds\ntalk\t99\n", occurrences="term\trecording\tstart\tend\n")
    with pytest.raises(InputError, match=r"none of the reference's recordings \('talk'\)"):
        run("evaluate", tmp_path, "--db", db)


def test_a_kwslist_for_another_list_is_refused(tmp_path, db):
    other = write(tmp_path / "hits.xml", run("search", "zebra", "--db", db, "--format", "kwslist").stdout)
    with pytest.raises(InputError, match="its keywords are not those of terms"):
        run("evaluate", split(tmp_path), "--kwslist", other)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either as SPLIT_DIR"),
        (["--ecf", "e", "--rttm", "r"], "all three"),
        (["dev", "--kwlist", "k"], "either as SPLIT_DIR"),
        (["dev", "--db", "d", "--hits", "h"], "only one of"),
        (["nowhere"], "nowhere: no such folder"),
    ],
)
def test_wrong_arguments(arguments, message):
    with pytest.raises(InputError, match=message):
        run("evaluate", *arguments)
