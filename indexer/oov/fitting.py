"""Fitting the classifier to recordings whose true transcripts are known."""

import random
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any

from saidwhen.indexer.alignment.combine import align
from saidwhen.indexer.arrays import Bools
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Example
from saidwhen.indexer.oov.classifier import Classifier, observe, shipped_classifier
from saidwhen.indexer.oov.crf import Observations
from saidwhen.indexer.oov.crf_fitting import fit_crf
from saidwhen.indexer.oov.evidence import Evidence, Lineup
from saidwhen.indexer.oov.features import COMMON
from saidwhen.indexer.oov.labels import ReferenceAlignment
from saidwhen.indexer.parallel import Progress, no_progress
from saidwhen.indexer.pronounced import Vocabulary, to_paths

# With fewer words of either label, the shipped CRF is the better one.
LEAST_WORDS = 300
# More adds time and memory, but next to no accuracy.
MOST_WORDS = 300_000

Chains = dict[Lineup, list[tuple[Observations, Bools]]]


def fit(examples: Sequence[Example], on_progress: Progress = no_progress) -> Any:
    """The model file's `oov` section. A lineup that the examples say too little about keeps the shipped CRF."""
    chains: Chains = defaultdict(list)
    vocabularies = written_words(examples)
    steps = len(examples) + 1
    for done, example in enumerate(random.Random(0).sample(examples, len(examples)), 1):
        add_chain(chains, example, vocabularies)
        on_progress(done, steps)
    crfs = {lineup: fit_crf(own) for lineup, own in chains.items() if _is_enough(own)}
    on_progress(steps, steps)
    return Classifier({**shipped_classifier().crfs, **crfs}).to_json()


def written_words(examples: Sequence[Example]) -> dict[str, set[str]]:
    """All that can be told of each recognizer's vocabulary: the words that it wrote anywhere."""
    written: dict[str, set[str]] = defaultdict(set)
    for example in examples:
        for output in example.outputs:
            vocabulary = Vocabulary(get_language(example.language))
            entries = {entry for path in to_paths(output, vocabulary) for entry in path.entries.tolist()}
            spellings = [entry.spelling for entry in vocabulary.entries]
            written[output.recognizer] |= {spellings[entry] for entry in entries}
    return written


def add_chain(chains: Chains, example: Example, vocabularies: Mapping[str, Container[str]]) -> None:
    """A word is unknown if the pivot's vocabulary lacks it."""
    language = get_language(example.language)
    alignment = align(example.outputs, language)
    if alignment is None:
        return
    evidence = Evidence(alignment, example.outputs)
    own = chains[evidence.lineup]
    if not any(evidence.spellings) or sum(len(labels) for _, labels in own) >= MOST_WORDS:
        return
    if reference := ReferenceAlignment.from_reference(example.reference, alignment, evidence.host):
        vocabulary = vocabularies[alignment.paths[0].source.recognizer]
        # A recognizer that never writes a word as common as `gonna` has another way to spell it.
        known = {word for word in set(reference.spellings) if word in vocabulary or language.commonness(word) >= COMMON}
        own.append((observe(evidence), reference.labels(known)))


def _is_enough(chains: Sequence[tuple[Observations, Bools]]) -> bool:
    unknown = sum(int(labels.sum()) for _, labels in chains)
    return min(unknown, sum(len(labels) for _, labels in chains) - unknown) >= LEAST_WORDS
