"""Earnings calls cut into passages of a minute, each labelled with its call, and the peers that spot them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from saidwhen.indexer import formats
from saidwhen.indexer.arrays import Bools, Floats, Numbering
from saidwhen.indexer.build import build, builder_version
from saidwhen.indexer.model.recipe import Recipe, Selection
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.search.blocks import Block, Scope, to_block
from saidwhen.search.blocks.entries import words_at
from saidwhen.search.blocks.files import open_blocks, save_blocks
from saidwhen.search.topics.speech import Speech, speeches_of

DATA = Path(__file__).resolve().parents[2] / "shared" / "earnings21"
CACHE = user_cache_path("saidwhen") / "topics"
NOISY, CLEAN = ("kaldi-librispeech",), ("rev-kaldi",)
LEAST_WORDS = 20

PEERS = {
    "words": {},
    "phonemes": {"analyzer": "char", "ngram_range": (3, 5), "lowercase": False},
}


def passages(split: str, recognizers: Sequence[str], seconds: int = 60) -> list[Speech]:
    """In spoken order. An id is the call, a slash and a number."""
    key = sha256(repr((split, recognizers, seconds, builder_version("en"))).encode()).hexdigest()[:16]
    path = CACHE / f"{key}.block"
    if not (blocks := open_blocks(path)):
        blocks = [block_of(_cut(split, recognizers, seconds))]
        CACHE.mkdir(parents=True, exist_ok=True)
        save_blocks(blocks, path)
    return list(speeches_of(map(Scope.whole, blocks)).values())


def block_of(recordings: Iterable[tuple[str, Sequence[Transcript]]]) -> Block:
    recipe = Recipe(selection=Selection.NONE)
    return to_block([(name, build(transcripts, recipe)[0].network) for name, transcripts in recordings])


def _cut(split: str, recognizers: Sequence[str], seconds: int) -> Iterable[tuple[str, list[Transcript]]]:
    cut = defaultdict(list)
    for recognizer in recognizers:
        for file in sorted((DATA / split / recognizer).iterdir()):
            (whole,) = formats.read(file.read_bytes(), file.name).transcripts
            tokens, number = defaultdict(list), 0
            for token in whole.tokens:
                number = number if token.start is None else int(token.start // seconds)
                tokens[number].append(token)
            for number, own in tokens.items():
                if len(own) >= LEAST_WORDS:
                    part = replace(whole, tokens=tuple(own), recognizer=recognizer, kind=Kind.WORD, channel="1")
                    cut[f"{file.stem}/{number:03}"].append(part)
    return cut.items()


def calls(speeches: Sequence[Speech]) -> Bools:
    """Which call each passage is about."""
    names = np.array([speech.recording.partition("/")[0] for speech in speeches])
    return names[:, None] == np.unique(names)


def first_two_thirds(about: Bools) -> Bools:
    return (about & (about.cumsum(axis=0) <= np.round(2 / 3 * about.sum(axis=0)))).any(axis=1)


def peer_texts(peer: str, speeches: Sequence[Speech]) -> list[str]:
    """The first recognizer's words, or a letter for each phoneme of the best path."""
    if peer == "phonemes":
        letters = Numbering[int]()
        return ["".join(chr(256 + letters[code]) for code in it.best_path().codes.tolist()) for it in speeches]
    return [" ".join(_words(speech)) for speech in speeches]


def _words(speech: Speech) -> Iterable[str]:
    for network in speech.networks:
        words = speech.block.whole([network]).words
        yield from (spelling for _, spelling, _ in words_at(speech.block, words.entries[: words.word_offsets[1]]))


def train_peer(peer: str, texts: Sequence[str], about: Bools):
    vectorizer = TfidfVectorizer(sublinear_tf=True, **PEERS[peer])
    return make_pipeline(vectorizer, OneVsRestClassifier(LinearSVC(random_state=0))).fit(texts, about)


def peer_scores(peer: str, texts: Sequence[str], about: Bools, training: Bools, test: Bools) -> Floats:
    texts = np.array(texts, object)
    return train_peer(peer, texts[training], about[training]).decision_function(texts[test]).reshape(test.sum(), -1)
