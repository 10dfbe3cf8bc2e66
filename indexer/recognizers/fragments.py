"""Grow syllables into fragments by joining the most frequent neighbouring pair, again and again."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence

Fragment = tuple[str, ...]
_Pair = tuple[Fragment, Fragment]
_EDGE: Fragment = ()


def join_fragments(sentences: Sequence[Sequence[str]], target: int) -> list[list[Fragment]]:
    """Join until the sentences hold at most `target` fragments, or no pair is seen twice.

    Pairs may span words but not sentences. Each join touches only its own places, so time is linear in the text.
    """
    singles: dict[str, Fragment] = {}
    units = [_EDGE]
    starts = []
    for sentence in sentences:
        starts.append(len(units))
        units += [singles.setdefault(syllable, (syllable,)) for syllable in sentence]
        units.append(_EDGE)
    # A fragment stays at its first syllable's place, so the next one starts its length further on.
    previous = list(range(-1, len(units) - 1))
    places: defaultdict[_Pair, set[int]] = defaultdict(set)
    for place in range(len(units) - 1):
        if units[place] and units[place + 1]:
            places[units[place], units[place + 1]].add(place)
    queue = [(-len(found), pair) for pair, found in places.items()]
    heapq.heapify(queue)

    remaining = sum(map(len, sentences))
    while queue and remaining > target:
        priority, pair = heapq.heappop(queue)
        count = len(places[pair])
        if count < 2:
            continue
        if count != -priority:
            heapq.heappush(queue, (-count, pair))
            continue
        left, right = pair
        joined = left + right
        new_pairs: set[_Pair] = set()
        for place in sorted(places[pair]):
            if place not in places[pair]:  # in `a a a`, the first join takes the second pair's left half
                continue
            places[pair].remove(place)
            before, after = previous[place], place + len(joined)
            if units[before]:
                places[units[before], left].remove(before)
                places[units[before], joined].add(before)
                new_pairs.add((units[before], joined))
            if units[after]:
                places[right, units[after]].remove(place + len(left))
                places[joined, units[after]].add(place)
                new_pairs.add((joined, units[after]))
            units[place], previous[after] = joined, place
            remaining -= 1
        for new_pair in new_pairs:
            heapq.heappush(queue, (-len(places[new_pair]), new_pair))
    return [list(_sentence_at(start, units)) for start in starts]


def _sentence_at(place: int, units: list[Fragment]) -> Iterator[Fragment]:
    while fragment := units[place]:
        yield fragment
        place += len(fragment)
