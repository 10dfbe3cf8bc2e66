import pytest

from saidwhen import InputError
from tests.questions.calls import CALLS, add_calls, dialogue, heard
from tests.transcripts import garbled, speech, timed, untimed

TURNS = [f"{1 + number % 3}: {speech(40, number)}" for number in range(9)]
TEXT = " ".join(turn[3:] for turn in TURNS)


def speakers(archive, term):
    return [hit.speaker for hit in archive.search(term, sort="time").hits]


@pytest.mark.parametrize("choices", [{"selection": it} for it in ("auto", "none", "both")] + [{"unit": "word"}])
def test_every_hit_has_the_speaker_of_whichever_recognizer_tells_most_apart(archive, choices):
    diarized = dialogue("call", *(turn[:3] + garbled(turn[3:], 0.2, 1) for turn in TURNS), recognizer="poor")
    archive.index(
        diarized, dialogue("call", f"1: {TEXT}"), untimed(garbled(TEXT, 0.05), "c", recording="call"), **choices
    )
    hits = [hit for term in set(TEXT.split()) for hit in archive.search(term).hits if hit.kind == "exact"]
    assert len(hits) > 300
    assert [hit.speaker for hit in hits] == [str(1 + int((hit.start + hit.end) / 2 // 20) % 3) for hit in hits]


def test_speech_with_no_label_has_no_speaker(archive):
    archive.index(dialogue("a", "1: the harbor", ": the garden", "UU: the window"), timed("the harbor", recording="b"))
    assert speakers(archive, "harbor OR garden OR window") == ["1", None, None, None]
    assert [(it.value, it.hits) for it in archive.search("the", count_by="speaker").counts] == [("1", 1), (None, 3)]
    with pytest.raises(InputError, match="None of its transcripts"):
        archive.metadata.set("b", speakers={"1": "x"})


def test_a_name_filters_across_recordings(archive, client, saidwhen):
    add_calls(archive)
    assert saidwhen("speakers", "name", "south", "2", "CFO").status == 0
    client.patch("/recordings/west", json={"speakers": {"B": " cfo "}}).raise_for_status()
    assert heard(archive.search("dividend OR layoff", speaker="CFO")) == [("south", "dividend"), ("west", "dividend")]
    assert heard(archive.search("layoff AND dividend", speaker=["A", "nobody"])) == [("west", "layoff")]
    assert client.get("/search?q=the&speaker=CFO&speaker=A").json()["total"] == 3
    assert "'CFO'" in saidwhen("search", "the", "--speaker", "CF0").err
    assert "Its labels are '1', '2'" in saidwhen("speakers", "name", "south", "3", "x").err
    assert saidwhen("speakers", "list", "south", "--format", "tsv").out.splitlines()[2].split("\t") == [
        *("2", "CFO", "2", "2", "the dividend is safe")
    ]
    saidwhen("speakers", "name", "south", "2", "")
    assert speakers(archive, "dividend") == ["2", "cfo"]


def test_a_name_never_passes_to_another_recognizers_label(archive):
    add_calls(archive).metadata.set("north", speakers={"2": "CFO"})
    turns = [f"{label}{turn[1:]}" for label, turn in zip("213", CALLS["north"], strict=True)]
    archive.index(dialogue("north", *turns, recognizer="b", start=0.1))
    assert speakers(archive, "harbor OR expect") == ["1", "CFO"]
    archive.delete("north", recognizer="a")
    assert speakers(archive, "harbor OR expect") == ["2", "1"]
    archive.metadata.set("north", speakers={"2": "CEO"})
    archive.index(dialogue("north", f"2: {speech(60)}", recognizer="b"), replace=True)
    assert (archive.recordings.get("north").speakers, archive.recordings.get("north").metadata["staff"]) == ({}, "900")
