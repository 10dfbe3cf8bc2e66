"""Telling a file's language from some of its passages."""

from collections import Counter
from collections.abc import Sequence
from math import ceil

from saidwhen.indexer.recognizers.base import Recognizer
from saidwhen.indexer.recognizers.media import Soundtrack
from saidwhen.indexer.recognizers.passages import FRAME_RATE, MAX_PASSAGE, Passage, utterances

MOST_SAMPLES, MOST_HEARD = 12, 4
# In passages' worth of probability.
CLEAR_LEAD = 0.9


def best_judge(recognizers: Sequence[Recognizer]) -> Recognizer:
    """One that can name other languages, or else the best at telling its own."""
    return max(recognizers, key=lambda it: (it.names_languages, it.name == "ctc"))


def samples_of(sound: Soundtrack) -> list[Passage]:
    """Spread over the file, from its middle outwards, since an opening is often music or another voice."""
    step = ceil(sound.seconds * len(sound.channels) * FRAME_RATE / MAX_PASSAGE / MOST_SAMPLES)
    samples, due = list[Passage](), 0
    for number, (_, passage) in enumerate(sound.passages()):
        if number >= due and utterances(passage.samples):
            samples, due = [*samples, passage], number + step
    return sorted(samples, key=lambda it: abs(it.first_frame / FRAME_RATE + (it.seconds - sound.seconds) / 2))


def identify(judge: Recognizer, samples: Sequence[Passage]) -> str | None:
    """None if they hold no speech."""
    chances, heard = Counter[str](), 0
    for own in filter(None, map(judge.identify, samples)):
        chances.update(own)
        (_, first), (_, second), *_ = [*chances.most_common(2), ("", 0)]
        if first - second >= CLEAR_LEAD or (heard := heard + 1) == MOST_HEARD:
            break
    return max(chances, key=chances.__getitem__, default=None)
