"""Fit the shipped OOV-region classifier on the train splits of Earnings-21 and LibriSpeech.

python -m benchmarks.oov_model [--corpus earnings21|librispeech] [--folds N]

Earnings-21 gives the CRFs for word recognizers. LibriSpeech gives the text model and the CRF for sets with subwords.
With --folds, nothing is written: each CRF is cross-validated, with no speaker on both sides.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from benchmarks.common import THE_FOUR, THE_SEVEN
from benchmarks.librispeech import DATA
from benchmarks.selection_data import CREDIT, Corpus, earnings, libri, only, without_rivals, without_scores
from benchmarks.selection_trials import Scored, found_at_20, roc
from benchmarks.text_model import fit_text_model, write_text_model
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Example
from saidwhen.indexer.model_file import write_model
from saidwhen.indexer.oov import SECTION, Classifier, shipped_classifier
from saidwhen.indexer.oov.classifier import SHIPPED
from saidwhen.indexer.oov.crf_fitting import fit_crf
from saidwhen.indexer.oov.fitting import Chains, add_chain
from saidwhen.indexer.oov.text_model import SHIPPED_TEXT_MODEL, TextModel


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--corpus", choices=["earnings21", "librispeech"], action="append")
    parser.add_argument("--folds", type=int)
    options = parser.parse_args()
    classifier = shipped_classifier()
    for name in options.corpus or ["earnings21", "librispeech"]:
        corpus = earnings("train", THE_SEVEN) if name == "earnings21" else libri("train")
        if options.folds:
            print(f"{name}: {_cross_validate(corpus, options.folds):.1%} of OOV words found at 20% false alarms")
            continue
        if name == "librispeech":
            write_text_model(_fit_text_model(), SHIPPED_TEXT_MODEL)
        classifier = _refitted(classifier, corpus)
        write_model(SHIPPED, {"credit": CREDIT, SECTION: classifier.to_json()})


def _fit_text_model() -> TextModel:
    english = get_language("en")
    readings = (
        reading for line in read_text(DATA / "text.txt").splitlines() for reading in english.speak(line.split())
    )
    return fit_text_model(english.code, [word for reading in readings for word in reading])


def _refitted(classifier: Classifier, corpus: Corpus) -> Classifier:
    chains: Chains = defaultdict(list)
    for example in (_chapter_lineups if corpus.has_subwords else _call_lineups)(corpus.examples):
        add_chain(chains, example, defaultdict(corpus.vocabulary.copy))
    return Classifier({**classifier.crfs, **{lineup: fit_crf(own) for lineup, own in chains.items()}})


def _cross_validate(corpus: Corpus, folds: int) -> float:
    speakers = [example.recording.partition("-")[0] for example in corpus.examples]
    homes = list(zip(corpus.examples, np.unique(speakers, return_inverse=True)[1] % folds, strict=True))
    scored = []
    for fold in range(folds):
        rest = corpus._replace(examples=[example for example, home in homes if home != fold])
        classifier = _refitted(shipped_classifier(), rest)
        held_out = (it if corpus.has_subwords else only(it, THE_FOUR) for it, home in homes if home == fold)
        scored += [Scored.from_example(example, corpus.vocabulary, classifier) for example in held_out]
    return found_at_20(*roc(scored, corpus.vocabulary))


def _call_lineups(calls: Sequence[Example]) -> Iterator[Example]:
    """Users bring any number of recognizers, with and without times and confidences."""
    chance = random.Random(0)
    for number, call in enumerate(calls):
        yield only(call, THE_FOUR)
        yield only(call, chance.sample(THE_SEVEN, (2, 3, 2, 3, 7)[number % 5]))
        yield only(call, THE_SEVEN[:1])
        yield only(call, [THE_SEVEN[1 + number % 5]])


def _chapter_lineups(chapters: Sequence[Example]) -> Iterator[Example]:
    """Users' own subword recognizers may be fewer, and give less."""
    chance = random.Random(0)
    for chapter in chapters:
        pair = only(chapter, ["word", chance.choice(["syllable", "fragment"])])
        lineups = [chapter, without_rivals(chapter), pair, without_scores(chapter), without_scores(pair)]
        yield from chance.sample(lineups, len(lineups))


if __name__ == "__main__":
    main()
