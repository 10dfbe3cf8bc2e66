import pytest

from saidwhen.indexer.channels import by_channel
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from tests.store.test_storing import stored
from tests.transcripts import document, garbled, hits_of, speech, timed, untimed

TURNS = [f"{speech(5, 1)} helicopter", f"submarine {speech(14, 2)}", speech(6, 3), f"{speech(20, 4)} telescope"]
WHOLE = " ".join(TURNS)
PLACES = {"helicopter": [("1", 2)], "submarine": [("2", 3)], "telescope": [("2", 24)]}


def side(channel, recognizer="stereo"):
    words = [word if number % 2 == channel - 1 else "_" for number, turn in enumerate(TURNS) for word in turn.split()]
    return timed(" ".join(words), recognizer, channel=str(channel))


def one_cue(text, recognizer):
    return Transcript((Token(text, 0.0, len(text.split()) / 2),), recognizer, Kind.WORD)


def index(archive, *sendings):
    for sent in sendings:
        archive.index(*sent, recording="call")
    engine = archive.snapshots.current().engine
    return {term: [(hit.channel, round(hit.start)) for hit in hits_of(engine, term)] for term in PLACES}


@pytest.mark.parametrize("make", [timed, untimed, one_cue])
@pytest.mark.parametrize("order", ["together", "mono first", "stereo first"])
def test_a_mono_output_beside_a_stereo_one_gives_one_hit(archive, make, order):
    mono, stereo = [make(WHOLE, "mono")], [side(1), side(2)]
    sendings = {"together": [mono + stereo], "mono first": [mono, stereo], "stereo first": [stereo, mono]}[order]
    assert index(archive, *sendings) == PLACES
    assert mono[0] in stored(archive, "call").transcripts


def test_what_only_the_mono_output_got_right_is_found_on_its_channel(archive):
    misheard = timed(" ".join(token.text for token in side(2).tokens[:15]).replace("submarine", "some"), start=3)
    second = Transcript(misheard.tokens + side(2).tokens[15:], "stereo", Kind.WORD, channel="2")
    assert index(archive, [timed(WHOLE, "mono"), side(1), second]) == PLACES


@pytest.mark.parametrize("has_first", [True, False])
@pytest.mark.parametrize("missed", [1, 2, 3])
def test_a_turn_stays_whole_where_its_channel_missed_words(archive, has_first, missed):
    tokens = side(2).tokens
    second = Transcript(tokens[:6] + tokens[6 + missed :], "stereo", Kind.WORD, channel="2")
    noise = Transcript((*side(1).tokens[:6], tokens[6]._replace(text="a"), *side(1).tokens[6:]), "stereo", Kind.WORD)
    assert index(archive, [timed(WHOLE, "mono"), second, *[noise] * has_first]) == PLACES
    [hit] = hits_of(archive.snapshots.current().engine, " ".join(token.text for token in tokens[5 : 7 + missed]))
    assert (hit.channel, round(hit.start, 1)) == ("2", tokens[5].start)


def test_words_that_only_resemble_the_second_channels_stay_with_their_turn(archive):
    second = timed(f"{speech(12)} _ _ in ya tool", "stereo", channel="2")
    mono = timed(f"{speech(12)} _ _ on your telephone _ please be advised", "mono")
    index(archive, [mono, second])
    assert [hit.channel for hit in hits_of(archive.snapshots.current().engine, "telephone please be")] == ["1"]


def test_channels_may_come_from_recognizers_of_their_own(archive):
    assert index(archive, [timed(WHOLE, "mono"), side(1, "agent"), side(2, "caller")]) == PLACES


def test_a_recognizers_stereo_output_replaces_its_mono_one(archive):
    assert index(archive, [timed(WHOLE, "stereo")], [side(1), side(2)]) == PLACES
    assert index(archive, [side(1)]) == PLACES


@pytest.mark.parametrize("make", [timed, untimed])
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize("overheard", [TURNS[:3], [*TURNS[:3], speech(20, 4)]])
def test_the_first_channel_never_removes_another(archive, make, replace, overheard):
    first = make(" ".join(overheard), "stereo")
    index(archive, [side(2)])
    archive.index(first, *[side(2)] * (not replace), recording="call", replace=replace)
    assert set(stored(archive, "call").transcripts) == {first, side(2)}


@pytest.mark.parametrize("make", [timed, untimed])
@pytest.mark.parametrize("has_first", [True, False])
def test_an_output_of_the_first_channel_alone_stays_whole(make, has_first):
    text = speech(200)
    outputs = [timed(" ".join(text.split()[:6]), "stereo", start=100, channel="2"), make(garbled(text, 0.1), "agent")]
    outputs[:0] = [timed(text, "stereo")] * has_first
    assert by_channel(outputs, get_language("en")) == outputs


def test_words_that_both_sides_say_are_found_on_both(archive):
    stereo = [timed("good morning helicopter", "stereo"), timed("good morning helicopter", "stereo", 2, channel="2")]
    mono = timed("good morning helicopter _ good morning helicopter", "mono")
    assert sorted(index(archive, [mono, *stereo])["helicopter"]) == [("1", 1), ("2", 3)]


def test_a_mono_output_is_shown_on_each_channel_and_kept_whole(client):
    client.post("/index", json=document("call", untimed(WHOLE, "mono"), side(1), side(2))).raise_for_status()
    page = client.get("/page/words/call?channel=2&recognizer=mono").json()
    assert [word for word, *_ in page["words"]] == f"{TURNS[1]} {TURNS[3]}".split()
    assert (page["channels"], page["recognizers"]) == (["1", "2"], ["mono", "stereo"])
    late = client.get("/transcripts/call?start=20").json()["outputs"]
    assert [len(output["tokens"]) for output in late if output["recognizer"] == "mono"] == [len(WHOLE.split())]
