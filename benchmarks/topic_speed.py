"""Training at the paper's size, 500 recordings of five minutes on ten topics, against the SVM on phonemes.

python -m benchmarks.topic_speed [RECORDINGS [METHOD]...]
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

from benchmarks.topic_passages import CLEAN, NOISY, passages, peer_texts, train_peer
from saidwhen.indexer.arrays import Bools
from saidwhen.search.topics.model import learner, pack_arrays
from saidwhen.search.topics.options import Method, Options
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import TrainingSet

TOPICS, MINUTES = 10, 5
PEER = "SVM on phonemes"


def recordings(count: int) -> tuple[list[Speech], Bools]:
    """Each is five passages of one call, from either recognizer, and three calls make a topic.

    There are about 600 such recordings. Any more are the same passages in other fives.
    """
    by_call: dict[tuple[str, tuple[str, ...]], list[Speech]] = {}
    for split in "train", "dev":
        for recognizers in NOISY, CLEAN:
            for speech in passages(split, recognizers):
                by_call.setdefault((speech.recording.partition("/")[0], recognizers), []).append(speech)
    names, chance, made = sorted({call for call, _ in by_call}), np.random.default_rng(0), []
    while len(made) < count:
        for (call, _), own in by_call.items():
            networks = chance.permutation([speech.networks[0] for speech in own])
            for five in networks[: len(own) // MINUTES * MINUTES].reshape(-1, MINUTES):
                made.append((Speech(str(len(made)), own[0].block, five.tolist()), names.index(call) % TOPICS))
    speeches, topics = zip(*(made[it] for it in chance.permutation(len(made))[:count]), strict=True)
    return list(speeches), np.array(topics)[:, None] == np.arange(TOPICS)


def measure(name: str, count: int) -> tuple[float, float, str]:
    """CPU seconds after a small run that warms up, the process's peak megabytes, and what was learned."""
    for speeches, about in recordings(40), recordings(count):
        if name == PEER:
            texts, start = peer_texts("phonemes", speeches), time.process_time()
            train_peer("phonemes", texts, about)
            seconds, learned = time.process_time() - start, ""
        else:
            start = time.process_time()
            result = learner(Method(name))(TrainingSet(speeches, about, Options.of(Method(name))))
            seconds, learned = time.process_time() - start, f"{len(pack_arrays(result)) / 1e6:.1f} MB stored"
            if initial := result.arrays.get("initial"):
                learned += f", {len(result.arrays['keys']):,} of {initial:,} sequences"
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, learned


def main() -> None:
    count, peer_seconds = int(sys.argv[1]) if sys.argv[1:] else 500, 0.0
    recordings(1)
    for name in [PEER, *(sys.argv[2:] or Method)]:
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            seconds, megabytes, learned = process.submit(measure, name, count).result()
        peer_seconds = peer_seconds or seconds
        print(f"{name:16} {seconds:6.1f} s {seconds / peer_seconds:5.1f}x {megabytes:6.0f} MB  {learned}", flush=True)


if __name__ == "__main__":
    main()
