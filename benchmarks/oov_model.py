"""Fit the shipped OOV-region classifier on the train splits of Earnings-21 and LibriSpeech.

python -m benchmarks.oov_model [earnings21] [librispeech]

Earnings-21 gives the CRFs for word recognizers, and LibriSpeech the one for lineups with subwords.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence

from benchmarks.common import THE_FOUR, THE_SEVEN
from benchmarks.selection_data import earnings, libri, only, without_rivals
from indexer.examples import Example
from indexer.model_file import write_model
from indexer.oov import SECTION, Classifier, Lineup, shipped_classifier
from indexer.oov.classifier import SHIPPED
from indexer.oov.crf import Crf
from indexer.oov.fitting import Chains, add_chain

EARNINGS_CREDIT = "Earnings-21 (Del Rio et al., 2021; CC BY-SA 4.0)"
LIBRISPEECH_CREDIT = "LibriSpeech (Panayotov, Chen, Povey and Khudanpur, 2015; CC BY 4.0)"


def main() -> None:
    crfs = dict(shipped_classifier().crfs)
    for name in sys.argv[1:] or ["earnings21", "librispeech"]:
        corpus = {"earnings21": lambda: earnings("train", THE_SEVEN), "librispeech": lambda: libri("train")}[name]()
        chains: Chains = defaultdict(list)
        for example in (_call_lineups if name == "earnings21" else _chapter_lineups)(corpus.examples):
            add_chain(chains, example, defaultdict(corpus.vocabulary.copy))
        crfs |= {lineup: Crf.fit(own) for lineup, own in chains.items()}
    data = f"{EARNINGS_CREDIT} and {LIBRISPEECH_CREDIT}" if Lineup.SUBWORDS in crfs else EARNINGS_CREDIT
    credit = f"Fitted by `python -m benchmarks.oov_model` on {data}. These weights are under CC BY-SA 4.0."
    write_model(SHIPPED, {"credit": credit, SECTION: Classifier(crfs).to_json()})


def _call_lineups(calls: Sequence[Example]) -> Iterator[Example]:
    """Users bring any number of recognizers, with and without times and confidences."""
    chance = random.Random(0)
    for number, call in enumerate(calls):
        yield only(call, THE_FOUR)
        yield only(call, chance.sample(THE_SEVEN, (2, 3, 2, 3, 7)[number % 5]))
        yield only(call, THE_SEVEN[:1])
        yield only(call, [THE_SEVEN[1 + number % 5]])


def _chapter_lineups(chapters: Sequence[Example]) -> Iterator[Example]:
    chance = random.Random(0)
    for chapter in chapters:
        yield chapter
        yield without_rivals(chapter)
        yield only(chapter, ["word", chance.choice(["syllable", "fragment"])])


if __name__ == "__main__":
    main()
