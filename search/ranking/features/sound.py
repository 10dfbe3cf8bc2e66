"""Features of how a candidate sounds: in the whole network, and on each recognizer's own path."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import helper
from saidwhen.indexer.model.network import DROPPED, EPSILON, FIRST_SYMBOL
from saidwhen.search.ranking import weighted
from saidwhen.search.ranking.encoded_query import EncodedQuery
from saidwhen.search.ranking.features.names import UNKNOWN, Features
from saidwhen.search.ranking.weighted import BEGINS_WORD, DELETED, ENDS_WORD, Fit, Pricing, Window, Work
from saidwhen.search.scan.matches import has_arc

# A longer query's sums are scaled down to this length, since training has few that are longer.
LONGEST_USUAL = 24


@helper
def describe_sound(
    window: Window, fit: Fit, query: EncodedQuery, reading: int, pricing: Pricing, work: Work, out: Features
) -> None:
    (low, high, cost, worth), symbols = fit, pricing.symbols
    count, scale = len(symbols), min(1, LONGEST_USUAL / len(symbols))
    first_word, stop_word = query.word_offsets[reading], query.word_offsets[reading + 1]
    origin, rarest = query.phoneme_offsets[first_word], query.rarest[reading]
    deletions = insertions = misses = 0
    worst_phoneme = worst_word = inner_edges = 0.0
    best_word, previous = np.inf, -1
    for word in range(first_word, stop_word):
        start, stop = query.phoneme_offsets[word] - origin, query.phoneme_offsets[word + 1] - origin
        word_cost = 0.0
        for phoneme in range(start, stop):
            place = work.places[phoneme]
            if place == DELETED:
                own = pricing.costs[EPSILON, origin + phoneme]
                deletions += 1
            else:
                own = work.joining[place, phoneme]
                misses += not has_arc(window.cells[place, : window.sources], symbols[phoneme])
                for skipped in range(previous + 1 if previous >= 0 else place, place):
                    word_cost += work.passing[skipped, 0]
                    insertions += not has_arc(window.cells[skipped, : window.sources], EPSILON)
                if phoneme == start and word > first_word:
                    inner_edges += weighted.edge_share(window, place, BEGINS_WORD, 0, window.voters)
                previous = place
            word_cost += own
            worst_phoneme = max(worst_phoneme, own)
            out.last_phoneme_cost = own
            if phoneme == 0:
                out.first_phoneme_cost = own
        word_cost /= stop - start
        worst_word, best_word = max(worst_word, word_cost), min(best_word, word_cost)
        out.last_word_cost = word_cost
        if word == first_word:
            out.first_word_cost = word_cost
        if word == rarest:
            out.rarest_word_cost = word_cost
    out.cost, out.cost_per_phoneme, out.evidence = cost * scale, cost / count, (worth - cost) * scale
    out.deletions, out.insertions, out.misses = deletions * scale, insertions * scale, misses * scale
    out.worst_phoneme_cost, out.worst_word_cost, out.best_word_cost = worst_phoneme, worst_word, best_word
    out.begins_word = weighted.edge_share(window, low, BEGINS_WORD, 0, window.voters)
    out.ends_word = weighted.edge_share(window, high, ENDS_WORD, 0, window.voters)
    out.inner_edges = inner_edges / (stop_word - first_word - 1) if stop_word - first_word > 1 else UNKNOWN


@helper
def describe_paths(window: Window, fit: Fit, pricing: Pricing, work: Work, spans: Ints, out: Features) -> None:
    """Align with each recognizer's own path, and note in `spans` the bins that each alignment covers."""
    low, high, _, worth = fit
    best, total, pivot_cost, perfect, present = worth, 0.0, worth, 0, 0
    for voter in range(window.voters):
        repeats, phonemes, is_whole = voter > 0, 0, True
        for place in range(window.bins):
            cell = window.cells[place, voter]
            repeats = (
                repeats and cell == window.cells[place, 0] and window.edges[place, voter] == window.edges[place, 0]
            )
            phonemes += low <= place <= high and cell >= FIRST_SYMBOL
            is_whole = is_whole and not (low <= place <= high and cell == DROPPED)
        spans[voter, 0], spans[voter, 1] = low, high
        if not phonemes or not is_whole:
            continue
        if repeats:
            cost, spans[voter, 0], spans[voter, 1] = pivot_cost, spans[0, 0], spans[0, 1]
        else:
            weighted.price(window, voter, voter + 1, pricing, work)
            cost, spans[voter, 0], spans[voter, 1] = weighted.cheapest(window.bins, pricing, work)
            cost = min(cost, worth)
        if voter == 0:
            pivot_cost = cost
        best, total, perfect, present = min(best, cost), total + cost, perfect + (cost == 0), present + 1
    count = len(pricing.symbols)
    out.best_path_cost, out.best_path_cost_per_phoneme = best * min(1, LONGEST_USUAL / count), best / count
    out.mean_path_cost = (total / present if present else worth) / count
    out.pivot_cost, out.perfect_paths = pivot_cost / count, perfect / max(1, present)
