"""Fit the two models that find unknown words, on Earnings-21 train, and write the shipped file.

python -m benchmarks.unknown_words_model
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import orjson
from sklearn.linear_model import LogisticRegression

from benchmarks.common import EARNINGS, THE_FOUR, print_table
from benchmarks.unknown_words import FIRST_GROUPS, indexed
from benchmarks.unknown_words_truth import Reference, misspelled_word
from saidwhen.indexer.arrays import Bools, Floats, Ints
from saidwhen.search.blocks import BlockSet
from saidwhen.search.ranking.perceptron import Perceptrons
from saidwhen.search.training.fitting import _fit
from saidwhen.search.unknown_words.finding import SHIPPED_MODEL
from saidwhen.search.unknown_words.grouping import Group, best_groups, possible_groups
from saidwhen.search.unknown_words.sounds import sounds_in
from saidwhen.search.unknown_words.spans import Spans, doubtful_spans
from saidwhen.search.unknown_words.suspects import suspects_among

# The recognizers of each archive, and its weight. amazon counts most, since it is what the benchmark is run on.
ARCHIVES = {("amazon",): 3, **{(it,): 1 for it in ("google", "speechmatics", "rev-kaldi", "microsoft")}, THE_FOUR: 1}
FOLDS = 3
WRONG_SHARE = 0.15


class Labelled(NamedTuple):
    blocks: BlockSet
    reference: Reference
    spans: Spans
    right: Bools
    folds: Ints
    weights: Floats


def label(recognizers: Sequence[str], weight: float) -> Labelled:
    blocks = indexed("train", recognizers).snapshots.current().engine.blocks
    [block], reference = blocks.blocks, Reference(EARNINGS / "train", blocks)
    spans = doubtful_spans(block)
    assert spans
    right = np.array([it.is_misspelled for it in reference.at(spans.firsts, spans.lasts)])
    folds = blocks.recordings_of(spans.firsts) % FOLDS
    return Labelled(blocks, reference, spans, right, folds, np.full(len(right), float(weight)))


def fit_places(archives: Sequence[Labelled], without_fold: int | None, networks: int) -> Perceptrons:
    parts = [[own[it.folds != without_fold] for own in (it.spans.features, it.right, it.weights)] for it in archives]
    inputs, right, weights = map(np.concatenate, zip(*parts, strict=True))
    return _fit(inputs, right, weights, np.where(right, 1, WRONG_SHARE * weights), (32, 8), networks)


def held_out_groups(archive: Labelled, models: Sequence[Perceptrons]) -> list[Group]:
    """Each place is judged by the model that did not see its call, as those of a user's archive are."""
    chances = np.choose(archive.folds, [it.probabilities(archive.spans.features) for it in models])
    suspects = suspects_among(archive.blocks.blocks[0], archive.spans, chances)
    sounds = sounds_in(archive.blocks, archive.blocks.wanted, "en", lambda _: suspects)
    assert sounds
    return list(possible_groups(sounds))


def fit_groups(inputs: Floats, right: Bools, weights: Floats) -> Perceptrons:
    """A logistic regression, since there are too few right groups for more."""
    lows, highs = np.quantile(inputs, [0.001, 0.999], axis=0)
    inputs = inputs.clip(lows, highs)
    means, spreads = inputs.mean(axis=0), inputs.std(axis=0) + 0.01
    line = LogisticRegression(C=0.02, max_iter=300).fit((inputs - means) / spreads, right, weights)
    slopes = line.coef_[0] / spreads
    return Perceptrons(lows, highs, means, [slopes[None, :, None]], [(line.intercept_ - means @ slopes)[None, None]])


def main() -> None:
    archives = [label(*it) for it in ARCHIVES.items()]
    models = [fit_places(archives, fold, networks=1) for fold in range(FOLDS)]
    owned = [(archive, group) for archive in archives for group in held_out_groups(archive, models)]
    inputs, weights = np.array([it.features for _, it in owned]), np.array([it.weights[0] for it, _ in owned])
    right = np.array([bool(misspelled_word(own.reference.at(it.firsts, it.lasts))) for own, it in owned])
    folds = np.array([own.blocks.recordings_of(it.firsts[:1])[0] % FOLDS for own, it in owned])
    lines = [fit_groups(inputs[it], right[it], weights[it]) for it in (folds != fold for fold in range(FOLDS))]
    scores, rows = np.choose(folds, [it.probabilities(inputs) for it in lines]), []
    for recognizers, archive in zip(ARCHIVES, archives, strict=True):
        own = [at for at, (it, _) in enumerate(owned) if it is archive]
        first = best_groups([owned[at][1] for at in own], scores[own])[:FIRST_GROUPS]
        words = [misspelled_word(archive.reference.at(it.firsts, it.lasts)) for it in first]
        rows.append([", ".join(recognizers), sum(map(bool, words))])
    print_table(["Train, held out by call", f"Right of the first {FIRST_GROUPS}"], rows)
    model = {"places": fit_places(archives, None, networks=3), "groups": fit_groups(inputs, right, weights)}
    stored = {name: it.to_json() for name, it in model.items()}
    SHIPPED_MODEL.write_bytes(orjson.dumps(stored, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))


if __name__ == "__main__":
    main()
