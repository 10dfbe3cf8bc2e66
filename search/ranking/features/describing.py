"""Aligning each candidate with the query, and filling in its features."""

import numpy as np

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper, kernel
from saidwhen.search.blocks.block import Block, Times, WordTable
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.names import FEATURES, RECORD, UNKNOWN, Features
from saidwhen.search.ranking.features.place import describe_timing, describe_unrest
from saidwhen.search.ranking.features.sound import LONGEST_USUAL, describe_paths, describe_sound, plain_edits
from saidwhen.search.ranking.features.words import LetterWork, describe_words, make_letter_work
from saidwhen.search.ranking.places import UNMEASURED, Candidates
from saidwhen.search.ranking.planning import Plan
from saidwhen.search.ranking.posterior_matches import FITS, fit_posteriors
from saidwhen.search.ranking.text_matches import PIVOT_TEXT_MATCH
from saidwhen.search.ranking.weighted import MARGIN_BINS, Fit, Pricing, Work, cheapest, make_work, open_window, price
from saidwhen.search.ranking.word_matches import Kin
from saidwhen.search.scan.matches import Track

Arrays = tuple[Track, WordTable, Times]


def describe(block: Block, plan: Plan, pricing: Pricing, kin: Kin, found: Candidates) -> Candidates:
    """The hopeful candidates, each moved to where it aligns best. `pricing` has all the readings."""
    query, alphabet = plan.query, plan.confusions[1].alphabet
    bins = int((found.lasts - found.firsts).max(initial=0)) + 1 + 2 * MARGIN_BINS
    work = make_work(query.longest, bins, block.most_sources)
    features = np.full((len(found.firsts), len(FEATURES)), UNKNOWN, np.float32)
    records = features.reshape(-1).view(RECORD)
    arrays, letters = (block.track, block.words, block.times), make_letter_work(query, alphabet, kin)
    kept, phrases = _describe(arrays, query, pricing, found, plan.hopeless, work, letters, records)
    found = Candidates._make([*(field[kept] for field in found[:-3]), phrases, features[: len(kept)], found.fits])
    return found._replace(fits=_fits(block, query, found))


def _fits(block: Block, query: EncodedQuery, found: Candidates) -> Floats:
    if not (block.frames and len(found.firsts)):
        return np.full((len(found.firsts), len(FITS)), UNKNOWN, np.float32)
    spans = np.stack([block.networks_of(found.firsts), found.firsts, found.lasts, found.readings], axis=1)
    return fit_posteriors(block.frames, block.words, query, spans, found.text_matches == PIVOT_TEXT_MATCH)


@kernel
def _describe(
    block: Arrays,
    query: EncodedQuery,
    whole: Pricing,
    found: Candidates,
    hopeless: float,
    work: Work,
    letters: LetterWork,
    features: np.ndarray,
) -> tuple[Ints, Ints]:
    track, words, times = block
    firsts, lasts, readings, distances, text_matches = found[:5]
    count = len(firsts)
    hopeful, phrases = np.empty(count, np.int64), np.empty(count, np.int64)
    spans = np.empty((work.edges.shape[1], 2), np.int64)
    kept = network = 0
    for candidate in range(count):
        first, last, reading = firsts[candidate], lasts[candidate], readings[candidate]
        while track.bin_offsets[network + 1] <= last:
            network += 1
        start = query.phoneme_offsets[query.word_offsets[reading]]
        stop = query.phoneme_offsets[query.word_offsets[reading + 1]]
        own, rows, table = whole.symbols[start:stop], whole.rows[start:stop], whole.table
        pricing = Pricing(own, rows, whole.columns, table)
        is_text_match = text_matches[candidate] > 0
        margin = 0 if is_text_match else min(MARGIN_BINS, len(own) // 2)
        window = open_window(track, words, network, first, last, margin, work)
        price(window, 0, window.cells.shape[1], pricing, work)
        cost, low, high = cheapest(len(window.cells), pricing, work)
        worth = 0.0
        for row in rows:
            worth += table.worth[row]
        if distances[candidate] == UNMEASURED:
            distances[candidate] = plain_edits(window, own, work.totals) / len(own) if cost else 0.0
            if is_text_match or cost > worth:
                cost, low, high = min(cost, worth), first - window.origin, last - window.origin
        elif cost > hopeless * worth:
            continue
        firsts[candidate], lasts[candidate] = window.origin + low, window.origin + high

        out, fit = features[kept], Fit(low, high, cost, worth)
        _describe_query(query, reading, worth, out)
        describe_sound(window, fit, query, reading, pricing, work, out)
        out.distance, out.rival_odds = distances[candidate], found.rival_odds[candidate]
        describe_unrest(window, fit, own, work.places, words.unrest[network], out)
        describe_timing(times, firsts[candidate], lasts[candidate], len(own), track.bin_offsets[network:], out)
        describe_paths(window, fit, pricing, work, spans, out)
        # Subwords have no spelling to hash, but the same sounds have the same cost.
        phrases[kept] = describe_words(words, window, spans, query, reading, letters, out) + int(1e4 * out.pivot_cost)
        hopeful[kept] = candidate
        kept += 1
    return hopeful[:kept], phrases[:kept]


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
