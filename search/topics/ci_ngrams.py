"""CI-ngrams: sequences heard in several contexts, ranked by usefulness and matched exactly."""

from collections.abc import Sequence

from saidwhen.indexer.arrays import Floats
from saidwhen.search.topics.sequences import SequenceSpotter, Text, gather, in_several_contexts, repeats
from saidwhen.search.topics.speech import Speech
from saidwhen.search.topics.spotter import Clues, Learned, TrainingSet
from saidwhen.search.topics.usefulness import Tally, fit_tally, select_by_usefulness


def learn(training: TrainingSet) -> Learned:
    text, options = Text.of(training.speeches), training.options
    levels = repeats(text, options.longest, options.least_count)
    lexicon, counts = gather(text, (in_several_contexts(text, level, options.longest) for level in levels))
    columns, tally = fit_tally(counts, training.about, select_by_usefulness, options.sequences, training.on_progress)
    return Learned(lexicon.take(columns)._asdict() | tally._asdict())


class ExactSpotter(SequenceSpotter):
    def scores(self, speeches: Sequence[Speech]) -> Floats:
        return Tally(self.arrays["weights"], self.arrays["thresholds"]).scores(self.counts(speeches))

    def clues(self, speech: Speech, topic: int) -> Clues:
        return self.weighted_clues(speech, self.arrays["weights"][topic])
