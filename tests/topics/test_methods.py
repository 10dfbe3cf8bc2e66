"""Every method on planted topics, and what `auto` promises beyond them."""

from dataclasses import replace

import numpy as np
import pytest

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.network import ABSENT, DROPPED
from saidwhen.indexer.model.recipe import Unit
from saidwhen.indexer.model.transcript import Alternative, Token
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.topics.auto.regression import regress
from saidwhen.search.topics.labels import Labels
from saidwhen.search.topics.model import pack_arrays, train, unpack_arrays
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.reasons import reasons
from saidwhen.search.topics.speech import speeches_of
from saidwhen.search.topics.trials import run_trials
from tests.topics.talks import (
    KEYWORDS,
    accepted_topics,
    heard,
    labels_of,
    phonemes,
    speeches,
    strings,
    talk,
    talks,
    topic_of,
)
from tests.transcripts import WORD_SECONDS, network_of, timed

TOPICS = ["cooking", "sailing", "space"]
EXAMPLES, LATER = talks(TOPICS, range(8)), talks(TOPICS, range(8, 12))


@pytest.fixture(scope="module")
def archive():
    return speeches(EXAMPLES)


@pytest.fixture(scope="module", params=Method)
def model(request, archive):
    return train(archive, labels_of(EXAMPLES), request.param)


def test_new_recordings_get_their_topics_through_errors_and_in_any_unit(model):
    for unit in Unit:
        later = speeches(LATER, errors=0.2, unit=unit)
        best = [model.topics[column] for column in model.scores(list(later.values())).argmax(axis=1)]
        right = np.mean([topic == topic_of(name) for name, topic in zip(later, best, strict=True)])
        assert right >= (0.6 if model.method is Method.TREE else 1)


def test_a_model_is_the_same_after_packing(model):
    later = list(speeches(LATER).values())
    unpacked = replace(model, learned=unpack_arrays(pack_arrays(model.learned), model.learned.quotations))
    assert np.array_equal(unpacked.scores(later), model.scores(later))


def test_the_first_reason_is_a_planted_word_at_its_time(model, archive):
    found = [
        (topic, reasons(model.spotter, column, [it for it in archive.values() if topic_of(it.recording) == topic]))
        for column, topic in enumerate(model.topics)
    ]
    # A tree knows its last topic by what is absent.
    assert sum(bool(own) for _, own in found) >= 3 - (model.method is Method.TREE)
    for topic, own in found:
        for place in own[0].places if own else []:
            said = EXAMPLES[place.recording].split()
            assert said[int(place.start / WORD_SECONDS + 0.01)] == place.words.split()[0]
        assert not own or set(own[0].places[0].words.split()) & set(KEYWORDS[topic].split())


def test_a_recording_of_one_phoneme_gets_a_score(model):
    scores = model.scores(strings("B", "D|K"))
    assert ((scores >= 0) & (scores <= 1)).all()


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("texts", [["B"] * 6, ["BDKFGMNBDKFGMS"] * 6])
def test_examples_that_cannot_be_told_apart_give_no_topic(method, texts):
    examples = {speech.recording: speech for speech in strings(*texts)}
    labels = Labels.from_pairs(zip(examples, "aaabbb", strict=True))
    try:
        model = train(examples, labels, method)
    except InputError as error:
        assert "No phoneme sequence recurs" in str(error)
    else:
        assert (model.scores(strings("STLRVZ")) <= 0.5).all()


def test_the_best_path_is_the_majority_of_those_that_have_an_arc():
    network = network_of(*(phonemes(text, name) for name, text in zip("abc", ["BDKFS", "BDGFS", "BDGFS"], strict=True)))
    cells = network.cells.copy()
    cells[0, :2], cells[1, :2] = DROPPED, ABSENT
    (speech,) = speeches_of([Scope.whole(to_block([("r", replace(network, cells=cells))]))]).values()
    assert speech.spell(speech.best_path().codes) == list("BDGFS")


@pytest.mark.parametrize("indexed_first", [True, False])
@pytest.mark.parametrize("topics", [TOPICS, TOPICS[:2], ["cooking", "none"]])
def test_auto_works_from_three_examples_and_gives_strangers_no_topic(topics, indexed_first):
    examples, later = talks(topics, range(3)), talks({*topics, "law", "none"}, range(3, 9))
    archive = speeches(examples | later, errors=0.1)
    model = train(archive if indexed_first else {it: archive[it] for it in examples}, labels_of(examples))
    wrong = [
        it for it in later if accepted_topics(model, archive[it]) != [t for t in model.topics if t == topic_of(it)]
    ]
    assert len(wrong) <= 2, wrong


def test_auto_spots_recordings_far_longer_and_shorter_than_its_examples(archive):
    model = train(archive, labels_of(EXAMPLES))
    later = speeches(talks([*TOPICS, "law", "none"], [20], words=4000) | {"space1": "the telescope found a nebula"})
    for name, speech in later.items():
        assert accepted_topics(model, speech) == [topic for topic in TOPICS if topic == topic_of(name)]


def test_auto_gives_a_recording_two_topics_if_examples_have_them():
    both = {f"both{n}": f"{talk('space', 50 + n)} {talk('cooking', 50 + n)}" for n in range(7)}
    examples = talks([*KEYWORDS, "none"], range(8))
    archive = speeches(examples | both)
    pairs = [(f"both{n}", topic) for n in range(6) for topic in ("space", "cooking")]
    model = train(archive, Labels.from_pairs(labels_of(examples).pairs() + pairs))
    assert accepted_topics(model, archive["both6"]) == ["cooking", "space"]


def test_auto_hears_rival_arcs_and_every_channel(archive):
    model = train(archive, labels_of(EXAMPLES))
    said = talk("space", 30).split()
    plain = timed(" ".join("window" if word in KEYWORDS["space"] else word for word in said))
    tokens = [
        Token(*token[:3], alternatives=(Alternative(word),) * (word != token.text))
        for token, word in zip(plain.tokens, said, strict=True)
    ]
    scores = model.scores(list(heard({"plain": [plain], "rivals": [replace(plain, tokens=tuple(tokens))]}).values()))
    assert scores[0, 2] < 0.1 and scores[1, 2] > 3 * scores[0, 2]
    channels = [("r", network_of(plain)), ("r", network_of(timed(" ".join(said), channel="2")))]
    (speech,) = speeches_of([Scope.whole(to_block(channels))]).values()
    assert accepted_topics(model, speech) == ["space"]
    assert {place.channel for place in reasons(model.spotter, 2, [speech])[0].places} == {"2"}


def test_a_language_without_examples_scores_nothing(model):
    spanish = speeches({"charla": "el telescopio del cosmonauta"}, language="es")
    assert not model.scores(list(spanish.values())).any()


def test_held_out_outputs_are_those_of_a_refit():
    chance = np.random.default_rng(0)
    vectors, targets, ridges = chance.normal(size=(9, 20)), np.eye(3)[np.arange(9) % 3], chance.random(9)
    kernel = vectors @ vectors.T
    fit = regress(kernel, targets, ridges)
    found = fit.held_out + fit.origin
    for row in range(9):
        rest = np.arange(9) != row
        system = np.block([[kernel[rest][:, rest] + np.diag(ridges[rest]), np.ones((8, 1))], [np.ones(8), 0]])
        coefficients = np.linalg.solve(system, np.vstack([targets[rest], np.zeros(3)]))[:8]
        assert found[row] == pytest.approx(kernel[row, rest] @ coefficients)


@pytest.mark.parametrize("method", [Method.AUTO, Method.ENWN])
def test_trials_never_score_a_recording_with_its_own_label(archive, method):
    options, shuffled = Options.of(method), Labels.from_pairs(zip(EXAMPLES, "abcd" * 6, strict=True))
    closed, opened = run_trials(archive, labels_of(EXAMPLES), method, options, 4)
    assert (closed.curve.equal_error_rate, closed.accuracy) == (0, 1)
    assert opened.curve.area > 0.95
    assert all(trial.curve.area < 0.7 for trial in run_trials(archive, shuffled, method, options, 3))
