"""What a user would otherwise build: exact and fuzzy phrase search over the recognizers' words."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple
from unicodedata import normalize

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.outputs import recordings_in
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.model.transcript import Seconds, Transcript
from saidwhen.search.evaluation import Detection

# Both were chosen on Earnings-21's train split. The lengths at which a word may have one letter edit, and two,
# gave the best F, MAP and MTWV. The threshold gave the best ATWV with at most 10 hits per 100 absent terms.
EDIT_LENGTHS = (3, 6)
ACCEPTED_SCORE = 0.87
# Small enough to do no more than break ties.
LONE_VOTE_COST = 0.001

POSSESSIVE = re.compile(r"['’]s\b")
DROPPED = re.compile(r"['’\u0300-\u036f]")
WORD = re.compile(r"[^\W_]+")


class Text(NamedTuple):
    """One recognizer's words for one channel."""

    recording: str
    channel: str
    words: list[str]
    starts: list[Seconds]
    ends: list[Seconds]


def exact_words(folders: Sequence[Path], terms: Iterable[str]) -> list[Detection]:
    """Places where any recognizer wrote the term, whatever its case, punctuation or possessive."""
    return _search(folders, terms, lambda word: 0)


def fuzzy_words(folders: Sequence[Path], terms: Iterable[str]) -> list[Detection]:
    """The same with letter edits in longer words. Each edited letter costs its share of the term's letters."""
    return _search(folders, terms, lambda word: sum(len(word) >= length for length in EDIT_LENGTHS))


def _search(folders: Sequence[Path], terms: Iterable[str], allowed_edits: Callable[[str], int]) -> list[Detection]:
    places = defaultdict(list)
    for text in read_texts(folders, _words):
        for position, word in enumerate(text.words):
            places[word].append((text, position))
    vocabulary = list(places)

    def spellings(word: str) -> dict[str, int]:
        if not (limit := allowed_edits(word)):
            return {word: 0}
        close = process.extract(word, vocabulary, scorer=Levenshtein.distance, score_cutoff=limit, limit=None)
        return {spelling: edits for spelling, edits, _ in close}

    def hits(term: str) -> Iterator[Detection]:
        words = _words(term)
        choices = [spellings(word) for word in words]
        for first in choices[0] if choices else ():
            for text, position in places.get(first, ()):
                heard = text.words[position : position + len(words)]
                edits = [choice[word] for choice, word in zip(choices, heard, strict=False) if word in choice]
                if len(edits) == len(words):
                    start, end = text.starts[position], text.ends[position + len(words) - 1]
                    score = 1 - sum(edits) / sum(map(len, words))
                    yield Detection(term, text.recording, start, end, score, score >= ACCEPTED_SCORE, text.channel)

    return [hit for term in dict.fromkeys(terms) for hit in merged_places(hits(term))]


def merged_places(hits: Iterable[Detection]) -> list[Detection]:
    return list(map(_merged, _places(hits)))


def _places(hits: Iterable[Detection]) -> list[list[Detection]]:
    """Groups of overlapping hits."""
    groups: list[list[Detection]] = []
    for hit in sorted(hits, key=attrgetter("recording", "channel", "start")):
        last = groups[-1] if groups else []
        if any(hit.start < o.end and (hit.recording, hit.channel) == (o.recording, o.channel) for o in last):
            last.append(hit)
        else:
            groups.append([hit])
    return groups


def _merged(place: Sequence[Detection]) -> Detection:
    """The closest spelling. Among places that are equally close, those that more recognizers found come first."""
    best = max(place, key=attrgetter("score"))
    return best._replace(score=best.score - LONE_VOTE_COST / len(place))


def _words(text: str) -> list[str]:
    plain = POSSESSIVE.sub("", normalize("NFKD", text.casefold()))
    return WORD.findall(DROPPED.sub("", plain).replace("&", " and "))


def read_texts(folders: Sequence[Path], split: Callable[[str], list[str]]) -> Iterator[Text]:
    for _, transcripts in recordings_in(folders):
        texts = [_text(transcript, split) for transcript in transcripts if transcript.rank == 1]
        yield from (_with_times(text, texts) for text in texts if text.words)


def _text(transcript: Transcript, split: Callable[[str], list[str]]) -> Text:
    """Its times are left empty unless every word has them."""
    pairs = [(word, token) for token in transcript.tokens for word in split(token.text)]
    spans = [(token.start, token.end) for _, token in pairs if token.start is not None and token.end is not None]
    if len(spans) < len(pairs):
        spans = []
    words = [word for word, _ in pairs]
    return Text(transcript.recording, transcript.channel, words, [s for s, _ in spans], [e for _, e in spans])


def _with_times(text: Text, others: Sequence[Text]) -> Text:
    """A text without times takes them from the words it shares with a timed one."""
    if text.starts:
        return text
    timed = next((other for other in others if other.starts and other.channel == text.channel), None)
    if timed is None:
        raise InputError(f"{text.recording}: the baselines need a recognizer that gives times")
    # Blocks that differ count too, so that each end of the text is anchored.
    blocks = Levenshtein.opcodes(text.words, timed.words)
    own = [0, *(block.src_end for block in blocks)]
    theirs = [0, *(block.dest_end for block in blocks)]
    nearest = np.interp(np.arange(len(text.words)) + 0.5, own, theirs).astype(int).clip(max=len(timed.words) - 1)
    return text._replace(starts=[timed.starts[i] for i in nearest], ends=[timed.ends[i] for i in nearest])
