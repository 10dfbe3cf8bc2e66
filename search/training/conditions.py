"""Conditions: the training speech indexed in many ways, so that the ranker holds whatever users bring."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from saidwhen.indexer.build import build
from saidwhen.indexer.languages import Language, get_language
from saidwhen.indexer.model.recipe import Recipe, Selection
from saidwhen.indexer.model.transcript import Example, Kind, Token, Transcript
from saidwhen.indexer.pronounced import Vocabulary, to_paths
from saidwhen.search.blocks import Block, to_block

MOST_ALONE = 8
# How many recognizers each mixture has.
MIXTURES = (4, 3, 1, 2, 1, 4, 4, 3, 4, 2, 3, 2, 5)
# A word-syllable recognizer spells only the words that are at least this common.
KNOWN_ZIPF = 3.5


@dataclass(frozen=True)
class Condition:
    recognizers: Sequence[str]
    subwords: Sequence[str] = ()
    """The recognizers whose words are given as syllables."""
    selection: Selection = Selection.AUTO
    keeps_confidences: bool = True
    knows_phonemes: bool = True
    """False to train as for a language whose confusions the model does not have."""


def plan_conditions(examples: Sequence[Example], chance: random.Random) -> Iterator[Condition]:
    """All the recognizers, each alone as it is, and then mixtures that are changed in various ways."""
    names = sorted({output.recognizer for example in examples for output in example.outputs})
    yield Condition(names)
    for name in chance.sample(names, min(len(names), MOST_ALONE)) if len(names) > 1 else []:
        yield Condition([name])
    for number, size in enumerate(MIXTURES[: 2 * len(names) + 2]):
        chosen = chance.sample(names, min(size, len(names)))
        subwords = chosen[number % 2 :] if number % 3 == 2 else []
        selection = Selection.NONE if number % 4 == 1 else Selection.AUTO
        yield Condition(chosen, subwords, selection, keeps_confidences=number % 4 != 3, knows_phonemes=number % 6 != 4)


def index_condition(condition: Condition, examples: Sequence[Example]) -> tuple[Block, list[int]] | None:
    """The block, and the example behind each of its networks. None if no example has the condition's recognizers."""
    networks, numbers = [], []
    for number, example in enumerate(examples):
        language, recipe = get_language(example.language), Recipe(example.language, condition.selection)
        chosen = (output for output in example.outputs if output.recognizer in condition.recognizers)
        outputs = [_changed(output, condition, language) for output in chosen]
        if any(output.tokens for output in outputs):
            networks.append((example.recording, build(outputs, recipe)[0].network))
            numbers.append(number)
    return (to_block(networks), numbers) if networks else None


def _changed(output: Transcript, condition: Condition, language: Language) -> Transcript:
    if output.recognizer in condition.subwords and output.kind is Kind.WORD:
        kind = Kind.WORD_SYLLABLE if condition.subwords.index(output.recognizer) % 3 == 1 else Kind.SYLLABLE
        output = replace(output, tokens=tuple(_syllables(output, kind, language)), kind=kind)
    if not condition.keeps_confidences:
        output = replace(output, tokens=tuple(token._replace(confidence=None) for token in output.tokens))
    return output


def _syllables(output: Transcript, kind: Kind, language: Language) -> Iterator[Token]:
    vocabulary = Vocabulary(language)
    path = next(to_paths(output, vocabulary))
    entries = list(vocabulary.entries)
    starts, ends = (np.where(np.isnan(times), None, times).tolist() for times in path.symbol_times())  # type: ignore[call-overload]
    for entry, token, first in zip(path.entries.tolist(), path.tokens.tolist(), path.offsets.tolist(), strict=False):
        _, spelling, phonemes = entries[entry]
        is_known = kind is Kind.WORD_SYLLABLE and language.commonness(spelling) >= KNOWN_ZIPF
        for part in [phonemes] if is_known else language.syllables(phonemes):
            text = spelling if is_known else "_".join(part)
            yield Token(text, starts[first], ends[first + len(part) - 1], output.tokens[token].confidence, part)
            first += len(part)
