import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from saidwhen import InputError, Token, Transcript
from saidwhen import open as open_archive
from saidwhen.indexer.model.packing import pack_network, unpack_network
from saidwhen.indexer.model.posteriors import WELL_FORMED, to_text
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.query import Query
from saidwhen.search.ranking import load_ranker
from saidwhen.search.ranking.budget import Budget
from saidwhen.search.ranking.planning import make_plans
from saidwhen.search.ranking.posterior_matches import DOUBLE, EDGE, GAP, MISS, SYMBOLS, _to_symbols, _viterbi
from saidwhen.search.ranking.retrieval import find_candidates
from tests.transcripts import network_of, speech, timed

SENTENCE = "we drove all the way from {} to the coast"


def spelled(transcript, **doubts):
    """As a CTC model that is sure of all but some words."""
    tokens = (it._replace(posteriors=doubts.get(it.text, " ".join([*it.text, "|"]))) for it in transcript.tokens)
    return replace(transcript, tokens=tuple(tokens), recognizer="ctc")


def test_frames_that_only_draw_out_a_letter_are_left_out():
    rows = ["_", "a", "a", "a_", "_", "le", "_", "l", "_", "|", "|"]
    scores = np.array([[-3.0 * row.index(it) if it in row else -20 for it in "_|ael"] for row in rows])
    assert to_text(scores, np.array(list("_|ael"))) == "a le3 _ l |"


@settings(max_examples=50)
@given(st.lists(st.lists(st.floats(-12, 0), min_size=6, max_size=6), min_size=1, max_size=8))
def test_any_scores_give_text_that_can_be_read_back(rows):
    assert WELL_FORMED.fullmatch(to_text(np.array(rows), np.array(list("_|a1é'"))))


FRAMES = st.lists(st.dictionaries(st.sampled_from("ab_|"), st.integers(0, 7), min_size=1), min_size=1, max_size=8)


@settings(max_examples=150)
@given(FRAMES, st.text("abc", min_size=1, max_size=4))
def test_the_cost_is_the_least_of_all_alignments(frames, word):
    frames = [own | {next(iter(own)): 0} for own in frames]
    text = " ".join("".join(f"{it}{cost if at else ''}" for at, (it, cost) in enumerate(own.items())) for own in frames)
    table = to_block([("talk", network_of(Transcript((Token("word", 0.0, 1.0, posteriors=text),), "ctc")))]).frames

    def cost(frame, symbol):
        return frames[frame].get(symbol, MISS)

    @cache
    def rest(frame, done, is_inside):
        ways = []
        if done == len(word):
            ways.append(min(EDGE, cost(frame, "|")) if frame < len(frames) else 0)
        else:
            ways.append((DOUBLE if done and word[done] == word[done - 1] else MISS) + rest(frame, done + 1, False))
        if frame < len(frames):
            ways += [cost(frame, word[done]) + rest(frame + 1, done + 1, True)] if done < len(word) else []
            ways += [cost(frame, word[done - 1]) + rest(frame + 1, done, True)] if is_inside else []
            ways += [min(cost(frame, "_"), cost(frame, "|") + GAP) + rest(frame + 1, done, False)] if done else []
        return min(ways)

    def opening(frame):
        return min(EDGE, cost(frame - 1, "|"), opening(frame - 1) + cost(frame - 1, "_")) if frame else 0

    symbols, cells = np.empty(len(word), np.int64), np.full((3, SYMBOLS), MISS)
    _to_symbols(table, np.frombuffer(bytearray(word.encode()), np.uint8), symbols)
    expected = min(opening(frame) + rest(frame, 0, False) for frame in range(len(frames) + 1))
    assert _viterbi(table, 0, len(frames), symbols, cells)[0] == expected


def test_a_name_that_only_the_posteriors_spell_is_a_candidate():
    def candidates(**doubts):
        words = timed(SENTENCE.format("there"))
        budget = Budget([Scope.whole(to_block([("talk", network_of(words, spelled(words, **doubts)))]))])
        plans, _ = make_plans(Query.from_text("Inuvik", ["en"]), False, {"en": budget}, load_ranker().costs)
        return find_candidates(plans, budget.scopes[0]).fits[:, 1].tolist()

    assert (candidates(), candidates(there="ti1 hn1 eu1 rv1 ei1 _k1 |")) == ([], [6])


def test_posteriors_decide_between_two_places_that_are_written_alike(archive):
    words = timed(SENTENCE.format("dolman"))
    archive.index(words, spelled(words), recording="sure")
    archive.index(words, spelled(words, dolman="dt0 o l m ae0 n |"), recording="torn")
    scores = {hit.recording: hit.score for hit in archive.search("Tolmen", all=True).hits}
    assert scores["torn"] > scores["sure"] + 0.05


def test_they_are_kept_whole_and_counted_but_indexed_only_where_a_word_is_in_doubt(archive, saidwhen, tmp_path):
    words = timed(" ".join([SENTENCE.format("the city")] * 30))
    archive.index(words, heard := spelled(words), recording="talk")
    (network,) = archive.recordings.networks("talk")
    assert network.sources[0].recognizer != "ctc" and 0 in network.posteriors.frames
    sizes = json.loads(saidwhen("stats", "--format", "json").out)["bytes_by_content"]
    assert min(sizes.values()) > 0 and "posteriors" in saidwhen("stats").out
    archive.backups.export(tmp_path / "backup.zip")
    with open_archive(tmp_path / "restored.db", create=True) as restored:
        restored.backups.restore(tmp_path / "backup.zip")
        assert heard.tokens in [it.tokens for it in restored.recordings.transcripts("talk")]
        restored.reindex(selection="none")
        assert restored.recordings.networks("talk")[0].posteriors.frames.all()


def test_a_network_keeps_them_through_packing():
    words = timed(speech(50))
    network = network_of(spelled(words, **{words.tokens[3].text: "éa2_7 _|1 |"}))
    assert all(map(np.array_equal, unpack_network(pack_network(network)).posteriors, network.posteriors))


def test_a_recording_scores_alike_in_a_block_with_others_that_have_them(archive, tmp_path):
    words = timed(SENTENCE.format("dolman"))
    networks = [("a", network_of(words, spelled(words))), ("b", network_of(words)), ("c", network_of(spelled(words)))]
    budget = Budget([Scope.whole(to_block(networks))])
    for term in ("we", "coast"):
        plans, _ = make_plans(Query.from_text(term, ["en"]), False, {"en": budget}, load_ranker().costs)
        found = find_candidates(plans, budget.scopes[0])
        assert found.fits[found.text_matches > 0, 1].tolist() == [0, -1, 0]


@pytest.mark.parametrize("text", ["3a", "ab", "a  b", "a ", "a12", "a\nb", "a\x001"])
def test_ill_formed_posteriors_are_refused_with_their_place(archive, text):
    with pytest.raises(InputError, match="posteriors"):
        archive.index(Transcript((Token("word", posteriors=text),), "ctc"), recording="talk")
