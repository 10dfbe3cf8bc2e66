"""The scan's oracle: the edit-distance table, cell by cell."""

from saidwhen.indexer.model.network import EPSILON


def plain_matches(bins, breaks, query, most_edits):
    """(first bin, last bin, edits) for each place. `bins` are sets of arcs, and no match reaches back over a break."""
    ends = []
    for last, arcs in enumerate(bins):
        if last == 0 or last in breaks:
            column = [(edits, 0) for edits in range(len(query) + 1)]
        new = [(0, 0)]
        for row, symbol in enumerate(query, 1):
            matched = column[row - 1][0] + (symbol not in arcs), column[row - 1][1] + 1
            skipped = column[row][0] + (EPSILON not in arcs), column[row][1] + 1
            deleted = new[-1][0] + 1, new[-1][1]
            new.append(min(matched, skipped, deleted))
        column = new
        edits, span = column[-1]
        if edits <= most_edits:
            ends.append((edits, last, last - span + 1))
    taken, places = set(), []
    for edits, last, first in sorted(ends):
        if taken.isdisjoint(range(first, last + 1)):
            taken.update(range(first, last + 1))
            places.append((first, last, edits))
    return sorted(places)
