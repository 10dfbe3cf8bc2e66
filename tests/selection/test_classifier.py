import itertools
import json
import random
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.text_model import fit_text_model, write_text_model
from saidwhen.indexer import oov
from saidwhen.indexer.alignment.combine import align
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Alternative, Example, Kind, Token, Transcript
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.oov import Classifier, Evidence, Lineup, shipped_classifier
from saidwhen.indexer.oov.crf import Crf, Observations
from saidwhen.indexer.oov.features import features_of
from saidwhen.indexer.oov.regions import likely_regions
from saidwhen.indexer.oov.text_model import TextModel
from tests.selection.recordings import call, examples, lecture, plain
from tests.transcripts import network_of, timed, untimed


def evidence_of(*outputs, language="en"):
    return Evidence(align(outputs, get_language(language)), outputs)


def test_marginals_equal_those_of_summing_over_every_labelling():
    chance = np.random.default_rng(0)
    weights, transitions = chance.normal(size=(3, 3)), chance.normal(size=(2, 2))
    crf = Crf({"x": np.array([0.5])}, {"x": weights}, [{"b": 0.7}, {"a": -1.0}, {}], 0.3, 0.0, transitions)
    steps, words = [0, 1, 2, 1, 0], list("abcab")
    own = [0.3 + weights[1, step] - (word == "a") for step, word in zip(steps, words, strict=True)]
    for place in range(4):
        own[place + 1] += weights[0, steps[place]] + 0.7 * (words[place] == "b")
        own[place] += weights[2, steps[place + 1]]
    labellings = np.array(list(itertools.product([0, 1], repeat=5)))
    masses = np.exp(labellings @ own + transitions[labellings[:, :-1], labellings[:, 1:]].sum(axis=1))
    observed = Observations({"x": np.array([0, 1, np.nan, 1, 0])}, words)
    assert crf.chances(observed) == pytest.approx(masses @ labellings / masses.sum())


def test_the_papers_features():
    rivals = Alternative("cat", 0.25), Alternative("K_AH_T", 0.25)
    mixed = (Token("the", 0, 1, 1.0), Token("K_AE_T", 1, 2, 0.5, alternatives=rivals), Token("sat", 2, 3, 1.0))

    def scored(kind, texts, scores):
        tokens = (
            Token(text, n, n + 1, acoustic_score=it, lm_score=-it)
            for n, (text, it) in enumerate(zip(texts, scores, strict=True))
        )
        return Transcript(tuple(tokens), kind.value, kind)

    evidence = evidence_of(
        scored(Kind.WORD, ["the", "cat", "sat"], [-10, -90, -10]),
        scored(Kind.SYLLABLE, ["DH_AH", "K_AE_T", "S_AE_T"], [-10, -10, -10]),
        Transcript(mixed, "mixed", Kind.WORD_SYLLABLE),
    )
    features = features_of(evidence)
    assert set(features) == set(shipped_classifier().crfs[Lineup.SUBWORDS].edges)
    assert evidence.path.source.kind is Kind.WORD_SYLLABLE
    assert features["subword_existence"] == pytest.approx([0, 0.75, 0])
    assert features["word_entropy"] == pytest.approx([0, 0.25 * np.log(4), 0])
    assert features["mixed_entropy"] == pytest.approx([0, 1.5 * np.log(2), 0])
    assert (features["acoustic_score"].argmax(), features["lm_score"].argmin()) == (1, 1)


def test_the_misheard_name_is_the_one_likely_region():
    (region,) = likely_regions(network_of(*call()))
    start = len(f"{plain(8)} with".split()) / 2
    assert start <= region.start < region.end <= start + 1.5
    assert region.score > 0.3


def test_scores_do_not_depend_on_the_recognizers_names():
    renamed = [replace(output, recognizer=name) for output, name in zip(call(), "zyxw", strict=True)]
    assert network_of(*renamed).words.oov_scores.tolist() == network_of(*call()).words.oov_scores.tolist()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("outputs", "scores"),
    [
        ([untimed("hello")], [0.147]),
        ([untimed("a"), untimed("completely different words", "b")], [0.175, 0.161, 0.217]),
        ([timed("the rocket", rank=2), timed("the socket", rank=3)], [0.087, 0.142]),
        ([untimed("DH_AH R_AA K_AH_T", kind=Kind.SYLLABLE)], [1, 1, 1]),
        (
            [untimed("DH_AH R_AA K_AH_T", kind=Kind.SYLLABLE), timed("the rocket", "b"), timed("a", "b", rank=2)],
            [0.024, 0.067],
        ),
        (
            [
                timed("the rocket fell on the roof of the house"),
                timed("_ _ _ _ _ _ _ _ house", "b", kind=Kind.WORD_SYLLABLE),
            ],
            [0.0495] * 9,
        ),
    ],
)
def test_odd_lineups_get_the_released_score_for_each_word(outputs, scores):
    assert shipped_classifier().scores(evidence_of(*outputs)) == pytest.approx(scores, abs=0.001)


def test_scores_do_not_depend_on_letter_case():
    def in_case(output):
        tokens = (it._replace(text=it.text.title()) if n % 5 == 2 else it for n, it in enumerate(output.tokens))
        return replace(output, tokens=tuple(tokens))

    assert network_of(*map(in_case, call())).words.oov_scores.tolist() == network_of(*call()).words.oov_scores.tolist()


def test_the_text_model_learns_the_sounds_of_rare_words_and_what_leads_to_them(tmp_path):
    chance = random.Random(0)
    text = " ".join(f"{plain(1, n)} mister z{''.join(chance.choices('aeiou', k=4))}zh" for n in range(200))
    english = get_language("en")
    words = [word for reading in english.speak(text.split()) for word in reading]
    write_text_model(fit_text_model("en", words), tmp_path / "m.npz")
    model = TextModel.from_file(tmp_path / "m.npz")
    rare, common = (
        model.log_odds(model.numbers(english.speak([word])[0][0].phonemes)).mean() for word in ("zaeiozh", "market")
    )
    assert rare > common
    assert model.leads["mister"] > 1 > 0 > model.leads["the"]


def test_a_feature_that_is_no_longer_observed_counts_as_untold():
    section = shipped_classifier().to_json()
    section["subwords"] = section["words"]
    before = Classifier.from_json(section)
    for crf in section.values():
        crf["edges"]["capitals"], crf["weights"]["capitals"] = [0.5], [[-3, 3, 0]] * 3
    for evidence in evidence_of(*call()), evidence_of(*lecture(list(Kind)[:4])):
        assert Classifier.from_json(section).scores(evidence) == pytest.approx(before.scores(evidence))


def test_features_are_picked_by_name_so_a_model_may_have_fewer_in_any_order():
    section, fewer = shipped_classifier().to_json(), shipped_classifier().to_json()
    section["words"]["weights"]["pace"] = np.zeros_like(section["words"]["weights"]["pace"]).tolist()
    for table in ("edges", "weights"):
        fewer["words"][table] = {name: it for name, it in reversed(fewer["words"][table].items()) if name != "pace"}
    evidence = evidence_of(*call())
    assert Classifier.from_json(fewer).scores(evidence) == pytest.approx(Classifier.from_json(section).scores(evidence))


def test_a_language_without_word_frequencies_is_not_all_unknown():
    text = "habari za asubuhi leo tunazungumza kuhusu soko la mji wetu " * 12
    assert likely_regions(network_of(timed(text), timed(text, "b"), language="sw")) == []


def test_fitting_learns_what_the_shipped_classifier_cannot_know():
    steps = []
    section = oov.fit(examples(), on_progress=lambda done, total: steps.append((done, total)))
    fitted = Classifier.from_json(json.loads(json.dumps(section)))
    (unseen,) = examples(9)[-1].outputs
    evidence, is_name = evidence_of(unseen), np.array([token.text == "people" for token in unseen.tokens])
    assert shipped_classifier().scores(evidence)[is_name].max() < 0.1 < 0.5 < fitted.scores(evidence)[is_name].mean()
    assert fitted.scores(evidence)[~is_name].max() < 0.3
    assert steps[-1][0] == steps[-1][1]
    assert section[Lineup.WORDS] == shipped_classifier().to_json()[Lineup.WORDS]


def test_too_little_data_keeps_the_shipped_classifier():
    odd = [Example("a", "en", (timed("hello"),), untimed("...")), Example("b", "en", (timed("..."),), untimed("hi"))]
    for few in ([], odd, examples(1)):
        assert Classifier.from_json(oov.fit(few)).digest == shipped_classifier().digest


@pytest.mark.parametrize(
    "damage",
    [
        lambda crf: crf.pop("bias"),
        lambda crf: crf.update(bias="nan"),
        lambda crf: crf.update(transitions=[[1e9, 0], [0, 0]]),
        lambda crf: crf.update(words=[{}]),
        lambda crf: crf.update(edges=7),
        lambda crf: crf["edges"].pop("pace"),
        lambda crf: crf["weights"]["pace"].pop(),
        lambda crf: crf["weights"]["pace"][0].__setitem__(0, None),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    section = shipped_classifier().to_json()
    damage(section["words"])
    write_model(tmp_path / "model.json", {oov.SECTION: section})
    with pytest.raises(InputError, match=r"model\.json: the file is damaged"):
        Classifier.from_file(tmp_path / "model.json")
