"""Sharing out a mono output's words among the channels that other outputs tell apart."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.alignment.combine import align_paths
from saidwhen.indexer.arrays import Bools, Floats, Numbering, owners
from saidwhen.indexer.languages import Language, Phonemes
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Token, Transcript
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary, best_path

# The share of a channel's phonemes that a mono output must have, on time and in words that fit no other channel better.
LEAST_MATCHED = 0.4
CLOCK_PLAY_SECONDS = 2.0
WORD_PLAY_SECONDS = 0.3
# A channel this much shorter than an output is found in it by chance, unless times or a rival channel rule that out.
CHANCE_SHARE = 0.25
# A word fits a channel by 1 if all its phonemes have a counterpart there, and by 2 if they are also the same.
# Its neighbours' fits count for a little too. The first channel has a fixed fit where it has no output of its own.
NEIGHBOURS = (0.3, 1.0, 0.3)
UNKNOWN_FIT = 1.8
TWIN_FIT = 2.0
# The fit that a change of speaker must gain. A phrase that is cut in two can't be found, so amid speech it is more.
TURN_COST = 2.0
INTERRUPTION_COST = 8.0
PAUSE_SECONDS = 0.3


class _Match(NamedTuple):
    """How a channel's path lies along an output that may hold it."""

    fits: Floats
    """By word."""
    agrees: Bools
    """By phoneme, as the lags are."""
    lags: Floats


def by_channel(transcripts: Sequence[Transcript], language: Language) -> list[Transcript]:
    """The transcripts, with a mono one as a part for each channel. A part's tokens keep their positions."""
    hear_others = {it.recognizer for it in transcripts if it.channel != DEFAULT_CHANNEL}
    parts = [it for it in transcripts if it.recognizer in hear_others]
    if len(parts) in (0, len(transcripts)):
        return list(transcripts)
    vocabulary = Vocabulary(language)
    paths = sorted(((it.channel, best_path(it, vocabulary)) for it in parts if it.rank == 1), key=_fullest_last)
    sides = {channel: path for channel, path in paths if len(path.symbols)}
    for transcript in transcripts:
        if transcript.recognizer not in hear_others:
            path = best_path(transcript, vocabulary)
            parts += _parts(transcript, path, _word_channels(path, sides, vocabulary), vocabulary)
    return parts


def _word_channels(path: PhonemePath, sides: Mapping[str, PhonemePath], vocabulary: Vocabulary) -> list[str]:
    """The channel on which each word was spoken. An output of the first channel alone keeps all its words there."""
    count = len(path.entries)
    if not count:
        return []
    matches = {channel: _match(path, sides[channel], vocabulary) for channel in sorted(sides)}
    first = matches.pop(DEFAULT_CHANNEL, None)
    fits = {DEFAULT_CHANNEL: first.fits if first else np.full(count, UNKNOWN_FIT)}
    lags = first.lags[first.agrees & np.isfinite(first.lags)] if first else np.zeros(0)
    lag = np.median(lags) if len(lags) else 0.0
    for channel, match in matches.items():
        size = len(sides[channel].symbols)
        matched = match.agrees & (match.fits > fits[DEFAULT_CHANNEL])[owners(path.offsets)]
        matched &= ~(np.abs(match.lags - lag) > CLOCK_PLAY_SECONDS)
        if not first and size < CHANCE_SHARE * len(path.symbols):
            matched &= np.isfinite(match.lags)
        if np.count_nonzero(matched) >= LEAST_MATCHED * size:
            fits[channel] = match.fits
    # Where words have no times, there may be a pause anywhere.
    is_amid_speech = path.has_word_times & (path.earliest[1:] - path.latest[:-1] < PAUSE_SECONDS)
    costs = np.where(is_amid_speech, INTERRUPTION_COST, TURN_COST)
    channels = list(fits)
    return [channels[row] for row in _turns(np.array(list(fits.values())), costs)]


def _turns(fits: Floats, costs: Floats) -> list[int]:
    """A row of `fits` for each word, with the best total fit less the costs of changing rows between words."""
    totals = [fits[:, 0]]
    for fit, cost in zip(fits.T[1:], costs, strict=True):
        totals.append(fit + np.maximum(totals[-1], totals[-1].max() - cost))
    rows = [int(totals.pop().argmax())]
    for total, cost in zip(reversed(totals), costs[::-1], strict=True):
        rows.append(rows[-1] if total[rows[-1]] > total.max() - cost else int(total.argmax()))
    return rows[::-1]


def _fullest_last(side: tuple[str, PhonemePath]) -> tuple[int, str]:
    return len(side[1].symbols), side[1].source.recognizer


def _match(path: PhonemePath, side: PhonemePath, vocabulary: Vocabulary) -> _Match:
    grid = align_paths([path, side], vocabulary)
    theirs = grid.cells[grid.bins[0], 1]
    words = owners(path.offsets)
    # The alignment alone could take a phrase that both sides say for the other side's.
    has_twin = _simultaneous(path, side, vocabulary)
    is_twin = has_twin[words]
    agrees = is_twin | (theirs == path.symbols)
    fits = np.bincount(words, 1.0 * agrees + (is_twin | (theirs >= FIRST_SYMBOL))) / np.bincount(words)
    spans = np.full((2, len(grid.cells)), np.nan)
    spans[:, grid.bins[1]] = side.symbol_bounds()
    (earliest, latest), (their_earliest, their_latest) = path.symbol_bounds(), spans[:, grid.bins[0]]
    lags = np.maximum(their_earliest - latest, 0) - np.maximum(earliest - their_latest, 0)
    return _Match(np.convolve(fits, NEIGHBOURS)[1:-1] + TWIN_FIT * has_twin, agrees, np.where(is_twin, 0, lags))


def _simultaneous(path: PhonemePath, side: PhonemePath, vocabulary: Vocabulary) -> Bools:
    """For each word of the path, whether the side has a word that sounds the same at the same time."""
    if not (path.has_word_times and side.has_word_times):
        return np.zeros(len(path.entries), np.bool_)
    numbers = Numbering[Phonemes]()
    sounds = np.array([numbers[entry.phonemes] for entry in vocabulary.entries])
    # Each sound gets a stretch of one long clock to itself.
    stretch = max(np.nanmax(path.latest), np.nanmax(side.latest)) + 1
    own, theirs = (sounds[it.entries] * stretch + (it.earliest + it.latest) / 2 for it in (path, side))
    theirs.sort()
    return np.searchsorted(theirs, own - WORD_PLAY_SECONDS) < np.searchsorted(theirs, own + WORD_PLAY_SECONDS)


def _parts(
    transcript: Transcript, path: PhonemePath, channels: Sequence[str], vocabulary: Vocabulary
) -> Iterator[Transcript]:
    if set(channels) <= {DEFAULT_CHANNEL}:
        yield transcript
        return
    entries = list(vocabulary.entries)
    # By token and channel. A written word such as `Q3` goes whole, where its first spoken word does.
    texts: dict[int, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for position, entry, channel in zip(path.tokens.tolist(), path.entries.tolist(), channels, strict=True):
        if position not in texts or (entries[entry].text and not transcript.tokens[position].phonemes):
            texts[position][channel].append(entries[entry].text)
    for channel in sorted({channel for shares in texts.values() for channel in shares}):
        tokens = [Token("")] * len(transcript.tokens)
        for position, shares in texts.items():
            if channel in shares:
                token = transcript.tokens[position]
                text = vocabulary.language.word_separator.join(shares[channel])
                tokens[position] = token if len(shares) == 1 else token._replace(text=text, alternatives=())
        yield replace(transcript, tokens=tuple(tokens), channel=channel)
