"""Files as people have them, each with a trap, from `index` to the right hits with default settings."""

import csv
import json
from typing import NamedTuple

import pytest

from saidwhen.search.evaluation import evaluate, read_nist
from saidwhen.search.evaluation.nist import read_kwlist, read_kwslist
from tests.conftest import SHARED
from tests.formats import samples

CASES = SHARED / "cases"
ANN, RAY = "Ann Pellworth", "Ray Tindall"
TURNS = [(ANN, 5, "the choir sang twice last winter"), (RAY, 30, "our bus stopped near Kelmscott for lunch")]
TURNS += [(ANN, 60, "then it rained all the way home")]
FRENCH = [
    (ANN, 5, "la chorale a chanté deux fois cet hiver"),
    (RAY, 30, "nous sommes allés à Marnault avec les enfants"),
]
FRENCH += [(ANN, 60, "ensuite il a plu pendant tout le voyage")]


class Case(NamedTuple):
    files: dict[str, object]
    query: str = "Kelmscott"
    hits: int = 1
    earliest: float = 30
    latest: float = 33.5
    speaker: str | None = None


def words(turns=TURNS):
    """Each takes half a second, so Kelmscott starts at 32 s."""
    return [
        (word, start + at / 2, start + (at + 1) / 2) for _, start, text in turns for at, word in enumerate(text.split())
    ]


def each(layout, turns=TURNS):
    def clock(seconds):
        return f"{int(seconds) // 60:02}:{seconds % 60:06.3f}"

    return "".join(
        layout.format(who=who, text=text, s=s, e=s + 3.5, a=clock(s), b=clock(s + 3.5), short=f"{s // 60}:{s % 60:02}")
        for who, s, text in turns
    )


def srt(*texts):
    return each("1\n00:{a} --> 00:{b}\n{text}\n\n", [("", 30 * at, it) for at, it in enumerate(texts)]).replace(
        ".", ","
    )


def whisper(*texts):
    return {
        "language": "en",
        "segments": [{"text": it, "start": 4 * at, "end": 4 * at + 4} for at, it in enumerate(texts)],
    }


def sample(found, turns=TURNS):
    return samples.files(words(turns))[found][0]


def document(found, turns=TURNS):
    return json.loads(sample(found, turns))


def with_speaker(found, beside, key):
    """Each object that has the key `beside` gets one."""
    return json.loads(sample(found), object_hook=lambda it: {**it, key: "S2"} if beside in it else it)


def by_word(content, name="talk.json", **more):
    return Case({name: content}, earliest=31.9, latest=32.1, **more)


def highlighted():
    said = TURNS[1][2].split()
    return "".join(
        f"{at + 1}\n00:00:{a:06.3f} --> 00:00:{b:06.3f}\n"
        + " ".join([*said[:at], f'<font color="#00ff00">{word}</font>', *said[at + 1 :]])
        + "\n\n"
        for at, (word, a, b) in enumerate(words(TURNS[1:2]))
    )


def without_silences():
    pieces = document("whisper-cpp", [(RAY, 3, TURNS[1][2])])["transcription"][0]
    return {"systeminfo": "", "transcription": [{**pieces, "offsets": {"from": 30_000, "to": 33_500}}]}


def aws_in_french():
    reply = document("aws", FRENCH)
    reply["results"]["language_codes"] = [{"language_code": "fr-FR", "duration_in_seconds": 12}]
    return reply


ZOOM = {"talk.vtt": "WEBVTT\n\n" + each("{a} --> {b}\n{who}: {text}\n\n")}
OTTER = {"talk.txt": each("{who}  {short}\n{text}\n\n")}
BATCH = {"results": {"gs://bucket/talk.wav": {"inlineResult": {"transcript": document("google")}}}}
VOICES = f"WEBVTT\n\n00:29.000 --> 00:33.500\n<v {ANN}>and then</v>\n<v {RAY}>{TURNS[1][2]}</v>\n"
ASS = sample("ass").replace("Default,,", f"Default,{RAY},")
RUSSIAN = ("Мы долго жили на севере страны.", "Потом вся семья переехала в Волгоград.")
GERMAN = ("Guten Abend, meine Damen und Herren", "der Zug fährt um 22 Uhr ab", "wir wünschen eine gute Reise")
OWN = {
    "zoom-label": Case(ZOOM, "Pellworth", 0),
    "zoom": Case(ZOOM, speaker=RAY),
    "teams-text": Case({"talk.txt": each("0:0:{s}.0 --> 0:0:{e}00\n{who}\n{text}\n")}, "Pellworth", 0),
    "teams-docx": Case(
        {"talk.docx": samples.docx(*each("{who}   {short}\n{text}|").split("|"))}, latest=60, speaker=RAY
    ),
    "otter-label": Case(OTTER, "Pellworth", 0),
    "otter": Case(OTTER, latest=60, speaker=RAY),
    "two-voices": Case({"talk.vtt": VOICES}, speaker=RAY),
    "highlighted": by_word(highlighted(), "talk.srt"),
    "whisper-cpp-vad": by_word(without_silences()),
    "tier-name": Case(
        {"a.TextGrid": samples.textgrid({"Ann": [("and then", 5, 6)], "Persephone": [(TURNS[1][2], 30, 33.5)]})},
        speaker="Persephone",
    ),
    "tier-overlap": by_word(
        samples.textgrid({"Ann": [(TURNS[0][2], 25, 40)], "Ray": words(TURNS[1:2])}), "a.TextGrid", speaker="Ray"
    ),
    "assemblyai-words": by_word(document("assemblyai")["words"]),
    "whisperx-french": by_word({**document("whisper", FRENCH), "language": "en"}, query="Marnaud"),
    "aws-language-codes": by_word(aws_in_french(), query="Marnaud"),
    "google-batch": by_word({"done": True, "response": BATCH}),
    "one-bad-cue": Case({"talk.vtt": "WEBVTT\n\n00:01.000 -->\nlost\n\n" + each("{a} --> {b}\n{text}\n\n")}),
    "bracket-times": Case({"talk.txt": each("[00:0{short}] {text}\n")}, latest=60),
    "seconds-only": Case({"talk.vtt": "WEBVTT\n\n" + each("{s}.000 --> {e}00\n{text}\n\n")}),
    "loop": Case(
        {"talk.json": whisper("We set out early.", *["We stopped near Kelmscott."] * 20)}, earliest=4, latest=8
    ),
    "hearing-impaired": Case({"teil2.de.hi.srt": srt(*GERMAN)}, "zweiundzwanzig Uhr"),
    "language-switch": Case({"talk.json": whisper(TURNS[0][2], TURNS[2][2], *RUSSIAN)}, "Волгоград", 1, 12, 16),
    "furigana": Case({"a.ja.srt": srt("（田中(たなか)）こんにちは", "今日は病院(びょういん)に行きます")}, "病院"),
    "same-name": Case({f"{it}/captions.srt": srt(f"a talk on {it}", TURNS[1][2]) for it in ("owls", "rivers")}, hits=2),
    **{it: by_word(sample(it)) for it in ("ibm", "gladia", "nemo", "youtube-transcript-api")},
    **{it: by_word(sample(it), f"talk.{it}") for it in ("ttml", "sbv")},
    "json3": by_word(sample("youtube-json3"), "talk.json3"),
    "ass": by_word(ASS, "talk.ass", speaker=RAY),
    "stm": by_word(sample("stm"), "talk.stm", speaker="ann"),
    "elan": by_word(sample("elan").replace("<TIER ", f'<TIER PARTICIPANT="{RAY}" '), "talk.eaf", speaker=RAY),
    "elevenlabs": by_word(with_speaker("elevenlabs", "type", "speaker_id"), speaker="S2"),
    "speechmatics": by_word(with_speaker("speechmatics", "content", "speaker"), speaker="S2"),
    "podcast": by_word(with_speaker("podcast", "body", "speaker"), speaker="S2"),
    "call-analytics": by_word(with_speaker("aws-call-analytics", "Items", "ParticipantRole"), speaker="S2"),
}


def check(archive, path, case):
    if "japanese" in str(path) or ".ja." in path.name:
        pytest.importorskip("pyopenjtalk", reason="needs the `ja` extra")
    archive.index(path)
    hits = [hit for hit in archive.search(case.query).hits if hit.accepted]
    assert len(hits) == case.hits
    assert [hit.start for hit in hits if not case.earliest <= hit.start <= case.latest] == []
    assert not case.speaker or {hit.speaker for hit in hits} == {case.speaker}


@pytest.mark.parametrize("name", OWN)
def test_own_case(name, archive, tmp_path):
    for file, content in OWN[name].files.items():
        (path := tmp_path / "in" / file).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, bytes | str) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
    check(archive, path if len(OWN[name].files) == 1 else tmp_path / "in", OWN[name])


def shared_rows():
    if not (table := CASES / "CASES.tsv").exists():
        return [pytest.param({}, marks=pytest.mark.skip(reason="../shared/cases is absent"))]
    rows = csv.DictReader(table.read_text(encoding="utf-8").splitlines(), delimiter="\t")
    return [pytest.param(row, id=f"{row['path']}-{row['hits']}") for row in rows if row["path"].startswith("files/")]


@pytest.mark.parametrize("row", shared_rows())
def test_shared_case(row, archive):
    times = (float(row[it] or 0) for it in ("earliest", "latest"))
    check(archive, CASES / row["path"], Case({}, row["query"], int(row["hits"]), *times, row["speaker"]))


@pytest.mark.skipif(not (CASES / "nist").is_dir(), reason="../shared/cases is absent")
def test_shared_nist_cases():
    folder = CASES / "nist"
    truth = read_nist(folder / "t.ecf.xml", folder / "t.kwlist.xml", folder / "filler.rttm")
    output = read_kwslist(folder / "t.kwslist.xml", read_kwlist(folder / "t.kwlist.xml"))
    figures = evaluate(truth, output.detections).overall
    assert (figures.occurrences, figures.atwv) == (1, 1)
    assert read_kwlist(folder / "std2006.tlist.xml").terms == ["Zelbrook"]
