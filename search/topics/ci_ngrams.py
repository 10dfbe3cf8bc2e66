"""CI-ngrams: sequences heard in several contexts, ranked by usefulness and matched exactly."""

from collections.abc import Sequence

from saidwhen.indexer.arrays import Floats
from saidwhen.search.topics.sequences import SequenceSet, Text, gather, in_several_contexts, repeats
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Clues, Learned, TrainingSet
from saidwhen.search.topics.usefulness import Tally, fit_tally, select_by_usefulness


def learn(training: TrainingSet) -> Learned:
    text, options = Text.of(training.speeches), training.options
    levels = repeats(text, options.longest, options.least_count)
    lexicon, counts = gather(text, (in_several_contexts(text, level, options.longest) for level in levels))
    columns, tally = fit_tally(counts, training.about, select_by_usefulness, options.sequences, training.on_progress)
    return Learned(lexicon.take(columns)._asdict() | tally._asdict())


class ExactSpotter:
    def __init__(self, learned: Learned) -> None:
        self._lexicon = SequenceSet(learned.arrays["keys"], learned.arrays["lengths"])
        self._tally = Tally(learned.arrays["weights"], learned.arrays["thresholds"])
        self.lexicon = len(self._lexicon.keys)

    def scores(self, speeches: Sequence[Speech]) -> Floats:
        return self._tally.scores(self._lexicon.count_in(Text.of(speeches)))

    def clues(self, speech: Speech, topic: int) -> Clues:
        text = Text.of([speech])
        return self._lexicon.find(text).to_clues(text.path, self._tally.weights[topic])
