import pytest

from saidwhen.indexer.errors import InputError, TooLargeError
from saidwhen.indexer.model.recipe import Unit
from saidwhen.indexer.model.transcript import Alternative, Kind, Token, Transcript
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.query import Query
from tests.transcripts import engine_of, garbled, hits_of, network_of, speech, timed, untimed

FIGURE_2 = {
    Kind.WORD: "o N g a k u o t a m e n i",
    Kind.SYLLABLE: "a N n a k a t a n a i n i",
    Kind.WORD_SYLLABLE: "o N g a k u w a t a n e n i",
    Kind.FRAGMENT: "o N g a k u z a N n e N n i",
}


@pytest.mark.parametrize("path", [*FIGURE_2.values(), "o N g a k u o t a n e n i", "a N g a k u w a t a m e N n i"])
def test_the_papers_figure_2_holds_each_path_and_their_mixes(path):
    outputs = [
        Transcript((Token("x", phonemes=tuple(phonemes.split())),), kind.value, kind)
        for kind, phonemes in FIGURE_2.items()
    ]
    assert [hit.distance for hit in hits_of(engine_of(*outputs, language="ja"), f"/{path}/")] == [0]


def test_a_hit_has_times_context_and_the_papers_distance():
    engine = engine_of(timed("we sailed past the harbor master at dawn"))
    (hit,) = hits_of(engine, "barber master", weaker=True)
    assert (hit.recording, hit.end, hit.timed, hit.unit) == ("talk", 3.0, True, "phoneme")
    assert hit.start == pytest.approx(2.0, abs=0.11)
    assert (hit.distance, hit.score) == (0.1, 0.9)
    assert hit.context == "we sailed past the harbor master at dawn"
    assert hit.context[slice(*hit.match)] == "harbor master"


def test_a_phrase_that_no_recognizer_has_whole_is_a_path():
    engine = engine_of(timed("the silver socket fell"), timed("the sliver rocket fell", "b"))
    assert [hit.distance for hit in hits_of(engine, "silver rocket")] == [0]


@pytest.mark.parametrize("written", ["Q3", "q three", "Q 3"])
@pytest.mark.parametrize("asked", ["Q3", "q three", "Q 3"])
def test_queries_and_outputs_are_spoken_alike(written, asked):
    (hit,) = hits_of(engine_of(timed(f"sales in {written} fell")), asked)
    assert (hit.distance, hit.context[slice(*hit.match)]) == (0, written)


def test_repeats_are_separate_hits():
    assert [hit.start for hit in hits_of(engine_of(timed("never never never")), "never")] == [0, 0.5, 1]


def test_no_hit_spans_a_long_silence():
    def with_pause(seconds):
        return engine_of(Transcript((Token("silver", 0, 1), Token("rocket", 1 + seconds, 2 + seconds)), "a"))

    assert hits_of(with_pause(1.5), "silver rocket")
    assert not hits_of(with_pause(2.5), "silver rocket", weaker=True)


def test_no_hit_spans_two_channels_or_two_recordings():
    channels = engine_of(timed("a silver"), timed("rocket fell", start=1, channel="2"))
    networks = [("one", network_of(timed("a silver"))), ("two", network_of(timed("rocket fell", start=1)))]
    for engine in (channels, Engine([Scope.whole(to_block(networks))])):
        assert not hits_of(engine, "silver rocket", weaker=True)
    assert [hit.channel for hit in hits_of(channels, "rocket")] == ["2"]


def test_a_dropped_passage_is_no_free_bridge():
    words = speech(60).split()
    dropper = " ".join(words[:20] + ["_"] * 20 + words[40:])
    engine = engine_of(timed(" ".join(words)), timed(" ".join(words), "b"), timed(dropper, "c"))
    assert not hits_of(engine, " ".join(words[17:20] + words[40:43]))


def test_a_passage_that_the_pivot_dropped_is_found_in_another_recognizer():
    engine = engine_of(
        timed("good morning _ _ _ _ _ _ and welcome back"),
        timed("good morning this is the harbor master speaking and welcome back", "b", kind=Kind.WORD_SYLLABLE),
    )
    (hit,) = hits_of(engine, "harbor master")
    assert (hit.start, hit.end, hit.context[slice(*hit.match)]) == (2.5, 3.5, "harbor master")


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        (Kind.WORD, "the rocket fell"),
        (Kind.WORD_SYLLABLE, "the R_AA K_AH_T fell"),
        (Kind.FRAGMENT, "DH_AH_R_AA K_AH_T_F_EH_L"),
        (Kind.SYLLABLE, "DH_AH R_AA K_AH_T F_EH_L"),
        (Kind.PHONEME, "sil dh ah r aa1 k ah0 t f eh l"),
    ],
)
def test_every_kind_of_output_is_searched_alone(kind, text):
    assert [(hit.distance, hit.timed) for hit in hits_of(engine_of(untimed(text, kind=kind)), "rocket")] == [(0, False)]


def test_lower_ranks_and_alternatives_are_arcs():
    rivals = Token("socket", 0.5, 1, 0.6, alternatives=(Alternative("magnet", 0.1), Alternative("wagon", 0.3)))
    engine = engine_of(
        Transcript((Token("silver", 0, 0.5), rivals, Token("fell", 1, 1.5)), "a"), timed("silver socket melted", rank=2)
    )
    for phrase in ("silver magnet fell", "silver wagon fell", "socket melted"):
        assert [hit.distance for hit in hits_of(engine, phrase)] == [0]


def test_a_coarse_unit_counts_its_own_edits():
    outputs = timed("they found the silver pocket"), timed("they found a silver pocket", "b")
    for unit, distance in [(Unit.PHONEME, 1 / 12), (Unit.SYLLABLE, 1 / 5), (Unit.WORD, 1 / 3)]:
        (hit,) = hits_of(engine_of(*outputs, unit=unit), "the silver rocket", weaker=True)
        assert (hit.unit, hit.distance) == (unit, pytest.approx(distance, abs=1e-4))


def test_syllables_that_split_differently_still_match():
    assert [
        hit.distance
        for hit in hits_of(engine_of(timed("more night rate is needed"), unit=Unit.SYLLABLE), "/N AY T R EY T/")
    ] == [0]


def test_a_query_of_a_thousand_characters():
    text = speech(400)
    query = " ".join(text.split()[100:240])[:1000]
    (hit,) = hits_of(engine_of(timed(garbled(text, 0.05))), query)
    assert hit.start == pytest.approx(50, abs=1)


def test_the_order_of_hits_does_not_depend_on_the_blocks():
    networks = [(name, network_of(timed("the rocket and the rocket"))) for name in "cab"]
    together = Engine([Scope.whole(to_block(networks))])
    apart = Engine([Scope.whole(to_block([network])) for network in networks])
    assert hits_of(together, "rocket") == hits_of(apart, "rocket")
    assert [hit.recording for hit in hits_of(apart, "rocket")] == list("aabbcc")
    assert [hit.recording for hit in hits_of(together, "rocket", recordings=frozenset("b"))] == ["b", "b"]


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        (" ", InputError, "empty"),
        ("a" * 1001, TooLargeError, "1,000"),
        ("//", InputError, "no phonemes"),
        ("/K QQ T/", InputError, "QQ"),
        ("音楽", InputError, "script"),
    ],
)
def test_bad_queries_name_their_cause(text, error, cause):
    with pytest.raises(error, match=cause):
        Query.from_text(text, ["en"])
