"""Whisper's loops: a phrase that it writes again and again, though it was said once or never."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Ints, Numbering, owners, to_offsets
from saidwhen.indexer.errors import quoted
from saidwhen.indexer.model.transcript import Seconds, Token
from saidwhen.indexer.patterns import pattern

# People repeat themselves too, but seldom so often and at such length.
LEAST_TIMES, LEAST_WORDS, LONGEST_PHRASE = 5, 12, 80
# Whisper hears so much at a time. After a longer silence, the same words are said anew.
LONGEST_GAP: Seconds = 30

# Scripts without spaces are compared character by character.
_UNSPACED = r"\u0e00-\u0eff\u3040-\u9fff"
WORD = pattern(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_BETWEEN_UNSPACED = pattern(rf"(?<=[{_UNSPACED}]) (?=[{_UNSPACED}])")


class Loop(NamedTuple):
    phrase: str
    times: int
    start: Seconds | None


def mark_loops(tokens: Sequence[Token]) -> tuple[Sequence[Token], list[Loop]]:
    """The same text, with all but the first time of each loop in tokens that are `looped`."""
    numbers, words = Numbering[str](), [WORD.findall(token.text) for token in tokens]
    offsets, flat = to_offsets(list(map(len, words))), [word for own in words for word in own]
    spoken, homes = np.array([numbers[word.lower()] for word in flat], np.int64), owners(offsets)
    starts, ends = np.array([token[1:3] for token in tokens], float).reshape(-1, 2).T
    after_silence = offsets[1:-1][starts[1:] - ends[:-1] > LONGEST_GAP]
    spoken += len(numbers) * np.cumsum(np.bincount(after_silence, minlength=len(flat) + 1))[: len(flat)]
    is_looped, loops = np.zeros(len(flat), np.bool_), []
    for first, length, times in _repetitions(spoken):
        if not is_looped[first + length : first + 2 * length].any():
            is_looped[first + length : first + times * length] = True
            phrase = _BETWEEN_UNSPACED.sub("", " ".join(flat[first : first + length]))
            loops.append(Loop(phrase, times, tokens[homes[first]].start))
    if not loops:
        return tokens, []
    marks = np.split(is_looped, offsets[1:-1])
    return [part for token, own in zip(tokens, marks, strict=True) for part in _parts(token, own.tolist())], loops


def describe_loops(recognizer: str, loops: Sequence[Loop]) -> tuple[str, ...]:
    """One sentence, however many there are."""
    if not loops:
        return ()
    longest = max(loops, key=lambda it: it.times)
    where = "" if longest.start is None else f" from {longest.start:.0f} s"
    more = f", as is each of its {len(loops) - 1:,} other loops" if loops[1:] else ""
    return (f"{recognizer} repeats {quoted(longest.phrase)} {longest.times:,} times{where}. It is indexed once{more}.",)


def _repetitions(words: Ints) -> Iterator[tuple[int, int, int]]:
    """Where each begins, the length of its phrase, and how often that comes. The shortest phrases are first."""
    for length in range(1, min(LONGEST_PHRASE, len(words) // LEAST_TIMES) + 1):
        edges = np.flatnonzero(np.diff(words[length:] == words[:-length], prepend=False, append=False))
        firsts, times = edges[::2], (edges[1::2] - edges[::2]) // length + 1
        is_loop = (times >= LEAST_TIMES) & (times * length >= LEAST_WORDS)
        yield from (
            (first, length, it) for first, it in zip(firsts[is_loop].tolist(), times[is_loop].tolist(), strict=True)
        )


def _parts(token: Token, marks: list[bool]) -> Iterator[Token]:
    """A cue is cut where a loop begins or ends in it."""
    if len(set(marks)) < 2:
        yield token._replace(looped=True) if any(marks) else token
        return
    places = [found.start() for found in WORD.finditer(token.text)]
    turns = [word for word in range(len(marks)) if not word or marks[word] != marks[word - 1]]
    cuts, size = [0, *(places[word] for word in turns[1:]), len(token.text)], len(token.text)
    for word, low, high in zip(turns, cuts, cuts[1:], strict=False):
        part = token._replace(text=token.text[low:high].strip(), looped=marks[word] or None)
        if token.start is not None and token.end is not None:
            start, end = (round(token.start + (token.end - token.start) * it / size, 3) for it in (low, high))
            part = part._replace(start=start, end=end)
        yield part
