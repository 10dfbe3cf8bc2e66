"""Topic spotting against TF-IDF with a linear SVM: train on each call's first two thirds, and test on the rest.

python -m benchmarks.topic_accuracy [SPLIT]
"""

import sys
from collections.abc import Sequence
from itertools import compress

import numpy as np

from benchmarks.topic_passages import CLEAN, NOISY, PEERS, calls, first_two_thirds, passages, peer_scores, peer_texts
from saidwhen.indexer.arrays import Bools, Floats
from saidwhen.search.topics.model import TopicModel, accepted, learner
from saidwhen.search.topics.options import Method, Options, Weighting
from saidwhen.search.topics.roc import mean_curve, roc
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import TrainingSet

VARIANTS = [
    (Method.ENWN, {}),
    (Method.ENWN_ORIGINAL, {}),
    (Method.ENWN, {"two_way": True}),
    (Method.ENWN_ORIGINAL, {"two_way": True}),
    (Method.ENWN, {"longest": 3}),
    (Method.ENWN_ORIGINAL, {"weighting": Weighting.ASYMMETRIC}),
    (Method.ENWN_ORIGINAL, {"weighting": Weighting.SYMMETRIC}),
    (Method.CI_NGRAM, {}),
    (Method.DP_NGRAM_V1, {}),
    (Method.DP_NGRAM_V2, {}),
    (Method.TREE, {}),
    (Method.TREE, {"two_way": True}),
]


def trained(method: Method, speeches: Sequence[Speech], about: Bools, training: Bools, others: Bools, **chosen):
    examples, unlabelled = list(compress(speeches, training)), list(compress(speeches, others))
    learned = learner(method)(TrainingSet(examples, about[training], Options.of(method, **chosen), unlabelled))
    return TopicModel(method, [str(topic) for topic in range(about.shape[1])], ["en"], learned)


def report(name: str, scores: Floats, about: Bools, more: str = "") -> None:
    curve = mean_curve([roc(own, inside) for own, inside in zip(scores.T, about.T, strict=True)])
    print(f"  {name:42} EER {curve.equal_error_rate:6.1%}  area {curve.area:.3f}  {more}", flush=True)


def decisions(probabilities: Floats, about: Bools) -> str:
    taken, strangers = accepted(probabilities), ~about.any(axis=1)
    text = (
        f"found {taken[about].mean():.0%}, right {about[taken].mean():.0%}, claimed {probabilities[taken].mean():.0%}"
    )
    return text + (f", strangers given a topic {taken[strangers].any(axis=1).mean():.0%}" if strangers.any() else "")


def compare(title: str, speeches: Sequence[Speech], about: Bools, training: Bools, test: Bools) -> None:
    print(f" {title}: {training.sum()} examples of {about.shape[1]} topics")
    for peer in PEERS:
        report(f"SVM on {peer}", peer_scores(peer, peer_texts(peer, speeches), about, training, test), about[test])
    for name, others in [("auto, indexed after training", np.zeros_like(test)), ("auto, indexed before", ~training)]:
        scores = trained(Method.AUTO, speeches, about, training, others).scores(list(compress(speeches, test)))
        report(name, scores, about[test], decisions(scores, about[test]))


def main() -> None:
    split = sys.argv[1] if sys.argv[1:] else "dev"
    for recognizers in NOISY, CLEAN:
        speeches = passages(split, recognizers)
        about = calls(speeches)
        training = first_two_thirds(about)
        test = ~training
        print(f"{split}, {recognizers[0]}: {test.sum()} passages to test")
        compare("two thirds", speeches, about, training, test)
        for method, chosen in VARIANTS:
            model = trained(method, speeches, about, training, np.zeros_like(test), **chosen)
            lexicon = f"lexicon {model.spotter.lexicon:,}"
            if initial := model.learned.arrays.get("initial"):
                lexicon += f" ({model.spotter.lexicon / initial:.0%})"
            name = " ".join([method, *(f"{option}={value}" for option, value in chosen.items())])
            report(name, model.scores(list(compress(speeches, test))), about[test], lexicon)
        three = np.zeros_like(training)
        for inside in about.T:
            three[np.random.default_rng(0).choice(np.flatnonzero(inside & training), 3, replace=False)] = True
        compare("three examples", speeches, about, three, test)
        seen = about[:, ::2]
        compare("open set", speeches, seen, training & seen.any(axis=1), test)


if __name__ == "__main__":
    main()
