"""Aligning each candidate with the query, and filling in its features."""

from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks.bin_stream import unpack_bins
from saidwhen.search.blocks.block import Block
from saidwhen.search.blocks.chunks import Chunks, Runs, runs_over
from saidwhen.search.blocks.tables import Times, WordTable
from saidwhen.search.blocks.varints import mixed
from saidwhen.search.blocks.vocabulary import VocabularyTable
from saidwhen.search.blocks.word_stream import unpack_words
from saidwhen.search.ranking.choosing import choose
from saidwhen.search.ranking.costs import Alphabet
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.names import FEATURES, RECORD, UNKNOWN, Features
from saidwhen.search.ranking.features.place import describe_timing, describe_unrest
from saidwhen.search.ranking.features.sound import LONGEST_USUAL, describe_paths, describe_sound
from saidwhen.search.ranking.features.words import LetterWork, describe_words, make_letter_work
from saidwhen.search.ranking.features.writing import describe_writing
from saidwhen.search.ranking.places import UNMEASURED, Candidates
from saidwhen.search.ranking.planning import Plan
from saidwhen.search.ranking.posterior_matches import FITS, fit_posteriors
from saidwhen.search.ranking.proposals import Proposal
from saidwhen.search.ranking.weighted import (
    Fit,
    Pricing,
    Window,
    Work,
    cheapest,
    make_work,
    margin_for,
    open_window,
    price,
    pricing_of,
    settle_edges,
)
from saidwhen.search.ranking.word_matches import Kin
from saidwhen.search.scan.matches import Track, plain_edits

# Unpacked on either side of a candidate: its window's margin, and the words beside that.
NEARBY_BINS = 20
HOPELESS = -1

NO_CANDIDATES = Candidates._make(
    [np.empty(0, kind) for kind in (np.int64, np.int64, np.int64, float, np.int64, np.bool_, float, np.int64)]
    + [np.empty((0, len(names)), np.float32) for names in (FEATURES, FITS)]
)


class Nearby(NamedTuple):
    """What is unpacked around the candidates, and what is known of their block."""

    runs: Runs
    track: Track
    times: Times
    words: WordTable
    vocabulary: VocabularyTable
    unrest: Floats


class Alignments(NamedTuple):
    """Each candidate's. Places with the same arcs and words are aligned only once."""

    keys: Ints
    """A hash table of the windows that were aligned: each one's key, which is odd, and its candidate or HOPELESS."""
    fits: Ints
    """The first and last bin, counted from the window's first."""
    spans: Ints
    """The same on each recognizer's path."""


def describe(block: Block, plan: Plan, pricing: Pricing, kin: Kin, proposals: np.ndarray) -> Candidates:
    """One for each hopeful place, moved to where it aligns best."""
    order, alphabet, unrest = (
        proposals["last"].argsort(kind="stable"),
        plan.confusions[1].alphabet,
        block.arrays["unrest"],
    )
    *fields, features = _describe(
        block.chunks,
        block.vocabulary,
        unrest,
        plan.query,
        pricing,
        kin,
        alphabet,
        plan.tolerance.hopeless,
        proposals,
        order,
    )
    found = Candidates._make([*fields, features.reshape(-1, len(FEATURES)), NO_CANDIDATES.fits])
    if block.frames and len(found.firsts):
        return found._replace(fits=fit_posteriors(block, block.frames, plan.query, found))
    return found._replace(fits=np.full((len(found.firsts), len(FITS)), UNKNOWN, np.float32))


@kernel
def _describe(
    chunks: Chunks,
    vocabulary: VocabularyTable,
    unrest: Floats,
    query: EncodedQuery,
    pricing: Pricing,
    kin: Kin,
    alphabet: Alphabet,
    hopeless: float,
    proposals: np.ndarray,
    order: Ints,
) -> tuple[np.ndarray, ...]:
    """The fields of Candidates, up to the features in one row."""
    firsts, lasts, longest, sources = np.empty(len(order), np.int64), np.empty(len(order), np.int64), 0, 0
    for at, position in enumerate(order):
        firsts[at], lasts[at] = proposals[position].first, proposals[position].last
        longest = max(longest, lasts[at] + 1 - firsts[at])
    runs = runs_over(chunks, firsts, lasts, NEARBY_BINS, NEARBY_BINS)
    track, times = unpack_bins(chunks, runs, True)
    chosen = choose(proposals, order, (runs, track, times), query, pricing, kin.slots > 1)
    nearby, count = Nearby(runs, track, times, unpack_words(chunks, runs), vocabulary, unrest), len(chosen)
    for width in track.sources:
        sources = max(sources, width)
    keys = np.zeros((2 * count + 1, 2), np.int64)
    alignments = Alignments(keys, np.empty((count, 2), np.int64), np.empty((count, sources, 2), np.int64))
    numbers, measures, is_form = np.empty((3, count), np.int64), np.empty((2, count)), np.empty(count, np.bool_)
    fields = firsts, lasts, numbers[0], measures[0], numbers[1], is_form, measures[1], numbers[2]
    records = np.empty(count, RECORD)
    work, letters = make_work(query.longest, longest, sources), make_letter_work(query, alphabet, kin)
    kept = _describe_each(
        nearby, query, pricing, hopeless, proposals, chosen, (work, letters, alignments), fields, records
    )
    return (
        *(firsts[:kept], lasts[:kept], numbers[0][:kept], measures[0][:kept], numbers[1][:kept], is_form[:kept]),
        *(measures[1][:kept], numbers[2][:kept], records[:kept].view(np.float32)),
    )


@helper
def _describe_each(
    nearby: Nearby,
    query: EncodedQuery,
    whole: Pricing,
    hopeless: float,
    proposals: np.ndarray,
    chosen: Ints,
    spare: tuple[Work, LetterWork, Alignments],
    fields: tuple[np.ndarray, ...],
    records: np.ndarray,
) -> int:
    """Returns how many are hopeful."""
    (runs, track, times, words, vocabulary, unrest), (work, letters, (keys, fits, spans)) = nearby, spare
    firsts, lasts, readings, distances, text_matches, is_form, rival_odds, phrases = fields
    kept = run = 0
    for position in chosen:
        own: Proposal = proposals[position]
        while run + 1 < len(runs.origins) and runs.origins[run + 1] <= own.first:
            run += 1
        shift, pricing = runs.origins[run] - runs.bin_offsets[run], pricing_of(whole, own.reading)
        first, last, margin = (
            own.first - shift,
            own.last - shift,
            0 if own.text_match else margin_for(len(pricing.symbols)),
        )
        window = open_window(track, words, run, first, last, margin, work)
        key = mixed(mixed(window.key, first - window.origin), (last - first) << 32 | int(1e4 * (own.distance + 1)))
        key = mixed(key, own.reading << 1 | (own.text_match > 0)) | 1
        slot = (key >> 8 & 0xFFFFFFFFFF) % len(keys)
        while keys[slot, 0] and keys[slot, 0] != key:
            slot = (slot + 1) % len(keys)
        if not keys[slot, 0]:
            fit, distances[kept] = _align(track, run, window, (first, last), own, pricing, hopeless, work)
            keys[slot, 0], keys[slot, 1] = key, HOPELESS if fit.low == HOPELESS else kept
        like = keys[slot, 1]
        if like == HOPELESS:
            continue
        if like == kept:
            out, fits[kept, 0], fits[kept, 1] = _cleared(records, kept), fit.low, fit.high
            _describe_query(query, own.reading, fit.worth, out)
            describe_sound(window, fit, query, own.reading, pricing, work, out)
            describe_unrest(window, fit, pricing.symbols, work.places, out)
            describe_paths(window, fit, pricing, work, spans[kept], out)
            heard = describe_words(words, vocabulary, window, spans[kept], query, own.reading, letters, out)
            # Subwords have no spelling to hash, but the same sounds have the same cost.
            phrases[kept], out.distance = heard + int(1e4 * out.pivot_cost), distances[kept]
        records[kept], phrases[kept], distances[kept] = records[like], phrases[like], distances[like]

        out, first, last = records[kept], window.origin + fits[like, 0], window.origin + fits[like, 1]
        out.rival_odds, out.usual_unrest = own.rival_odds, UNKNOWN if window.voters == 1 else unrest[runs.networks[run]]
        describe_timing(times, first, last, len(pricing.symbols), track.bin_offsets[run:], out)
        describe_writing(words, vocabulary, window, spans[like], out)
        firsts[kept], lasts[kept], readings[kept] = first + shift, last + shift, own.reading
        text_matches[kept], is_form[kept], rival_odds[kept] = own.text_match, own.is_form, own.rival_odds
        kept += 1
    return kept


@helper
def _align(
    track: Track,
    run: int,
    window: Window,
    span: tuple[int, int],
    own: Proposal,
    pricing: Pricing,
    hopeless: float,
    work: Work,
) -> tuple[Fit, float]:
    """And the plain distance. The fit begins at HOPELESS if the candidate is to be dropped."""
    settle_edges(window)
    price(window, 0, window.sources, pricing, work)
    (cost, low, high), worth, distance = cheapest(window.bins, pricing, work), pricing.worth, own.distance
    if distance == UNMEASURED:
        bounds = window.origin, window.origin + window.bins - 1
        distance = plain_edits(track, run, bounds, pricing.symbols, work.edits) / len(pricing.symbols) if cost else 0.0
        if own.text_match or cost > worth:
            cost, low, high = min(cost, worth), span[0] - window.origin, span[1] - window.origin
    elif cost > hopeless * worth:
        low = HOPELESS
    return Fit(low, high, cost, worth), distance


@helper
def _cleared(records: np.ndarray, position: int) -> Features:
    values = records[position : position + 1].view(np.float32)
    for feature in range(len(values)):
        values[feature] = UNKNOWN
    return records[position]


@helper
def _describe_query(query: EncodedQuery, reading: int, worth: float, out: Features) -> None:
    low, high, offsets = query.word_offsets[reading], query.word_offsets[reading + 1], query.phoneme_offsets
    count, rarest = offsets[high] - offsets[low], query.rarest[reading]
    out.phonemes = min(count, LONGEST_USUAL)
    out.words, out.many_words = min(high - low, 5), min(max(high - low, 5), 15)
    out.takes_forms = query.takes_forms
    out.worth = worth * min(1, LONGEST_USUAL / count)
    out.reading_rank = min(query.ranks[reading], 3)
    out.reading_length_ratio = count / offsets[query.word_offsets[1]] if query.ranks[reading] else 1
    out.rarest_word = query.commonness[rarest]
    out.rarest_word_fine = query.fine_commonness[rarest]
    for word in range(low, high):
        out.rarest_word_fine = min(out.rarest_word_fine, query.fine_commonness[word])
        out.commonest_word = max(out.commonest_word, query.commonness[word])
    out.rarest_word_phonemes = min(offsets[rarest + 1] - offsets[rarest], 15)
