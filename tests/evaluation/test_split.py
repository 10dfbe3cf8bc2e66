import json
import random
import subprocess
import sys

import pytest
from pytest import approx

from saidwhen.indexer.errors import InputError
from saidwhen.search.evaluation import Detection, evaluate, read_hits, read_split
from saidwhen.search.evaluation.truth import Occurrence
from tests.evaluation.files import split, write

HEADER = "term\trecording\tstart\tend"


def test_a_split_is_read(tmp_path):
    truth = read_split(split(tmp_path))
    assert truth.terms == {"Affimed": "oov", "thank you": "iv", "zebra": "iv"}
    assert (truth.spoken_terms, truth.seconds) == (["Affimed", "thank you"], 3600)
    assert truth.occurrences["Affimed"] == [Occurrence("call", 3, 4)]


def test_classes_are_optional(tmp_path):
    assert evaluate(read_split(split(tmp_path, terms="term\nAffimed\nthank you\n")), []).by_class == {}


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}\tscore\n-ism\tcall\t1.25\t2.5\t0.5\n",
        "term,recording,start,end,score,accepted,distance\n'-ism,call,1.25,2.5,0.5,true,0.1\n",
        "My hits\n\nTerm;Recording;Start;End;Score;Accepted\r\n-ism;call;1,250;2,5;0,5;TRUE\r\n;;;;;\r\n",
    ],
)
def test_hits_as_people_save_them(tmp_path, text):
    assert list(read_hits(write(tmp_path / "hits", text))) == [Detection("-ism", "call", 1.25, 2.5, 0.5, True)]


@pytest.mark.parametrize(
    "lengths",
    [
        ("3,600.5", "1,250"),
        ("3.600,5", "1.250"),
        ("3600,5", "1.250"),
        ("3\xa0600,5", "1\u202f250"),
        ("3'600.5", "1'250"),
        ("３６００．５", "1.250E+03"),
        ("3,6005E+03", "1250"),
    ],
)
def test_numbers_as_spreadsheets_show_them(tmp_path, lengths):
    recordings = "recording\tseconds\ncall\t{}\ntalk\t{}\n".format(*lengths)
    assert read_split(split(tmp_path, recordings=recordings)).seconds == 4850.5


@pytest.mark.parametrize(("last", "seconds"), [("Total\t30", 30), ("Summe\t30", 30), ("total\t5", 35), ("c\t30", 60)])
def test_a_total_row_is_no_recording(tmp_path, last, seconds):
    recordings = f"recording\tseconds\ncall\t10\ntalk\t20\n{last}\n"
    assert read_split(split(tmp_path, recordings=recordings)).seconds == seconds


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a\tcall\t1\t2\tnan\ttrue", "score must be a number"),
        ("a\tcall\t1,250\t1,251\t1\ttrue", "start must be a number such as 1234.5, not '1,250'"),
        ("a\tcall\t2\t1\t1\ttrue", "the end is before the start"),
        ("a\t\t1\t2\t1\ttrue", "the recording is empty"),
        ("a\tcall\t1\t2\t1\tperhaps", "accepted must be true or false"),
    ],
)
def test_bad_hits(tmp_path, row, message):
    with pytest.raises(InputError, match=f"hits.tsv, line 2: {message}"):
        list(read_hits(write(tmp_path / "hits.tsv", f"{HEADER}\tscore\taccepted\n{row}\n")))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("occurrences", f"{HEADER}\nyak\tcall\t1\t2\n", "line 2: the term is not in terms.tsv"),
        ("occurrences", f"{HEADER}\nzebra\ttalk\t1\t2\n", "line 2: the recording is not in recordings.tsv"),
        ("terms", "term\tclass\na\tiv\na\toov\n", "line 3: the term is listed above with another class"),
        ("recordings", "recording\tseconds\ncall\t1\ncall\t2\n", "line 3: the recording is listed above"),
        ("recordings", "recording\tseconds\ncall\t-1\n", "line 2: the length is negative"),
        ("recordings", "recording\ncall\n", "seconds"),
    ],
)
def test_bad_splits(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"{name}.tsv.*{message}"):
        read_split(split(tmp_path, **{name: text}))


def test_figures_agree_with_the_benchmarks_own_scorer(shared, tmp_path):
    folder = shared / "earnings21" / "dev"
    truth = read_split(folder)
    rng = random.Random(1)
    places = [(term, o, 0.2) for term, found in truth.occurrences.items() for o in found for _ in range(2)]
    places += [(term, rng.choice(places)[1], -0.3) for term in truth.terms for _ in range(3)]
    lines = [f"{HEADER}\tscore\taccepted"]
    for term, place, bonus in places:
        shift, score = rng.gauss(0, 0.8), round(rng.random() + bonus, 2)
        lines.append(f"{term}\t{place.recording}\t{place.start + shift}\t{place.end + shift}\t{score}\t{score > 0.6}")
    hits = write(tmp_path / "hits.tsv", "\n".join(lines))

    expected = json.loads(subprocess.check_output([sys.executable, shared / "score.py", folder, hits, "--json"]))
    report = evaluate(truth, read_hits(hits))
    assert round(report.absent, 1) == expected.pop("absent")
    for name, got in {"all": report.overall, **report.by_class}.items():
        ours = {"terms": got.terms, "F": got.f, "MAP": got.map, "MTWV": got.mtwv, "ATWV": got.atwv}
        assert ours == approx(expected[name], abs=5.1e-5)
