"""Comparing what a recognizer wrote with the query, letter by letter."""

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.compiled import helper
from saidwhen.search.ranking.costs import CODE_POINTS, NOTHING, Alphabet

# For writing a letter once where it stands twice, or twice for once.
DOUBLING_COST = 1.0


@helper
def letter_edits(one: Ints, other: Ints, row: Floats) -> float:
    for column in range(len(other) + 1):
        row[column] = column
    for line in range(len(one)):
        diagonal, row[0] = row[0], line + 1
        for column in range(len(other)):
            cost = min(diagonal + (one[line] != other[column]), row[column] + 1, row[column + 1] + 1)
            diagonal, row[column + 1] = row[column + 1], cost
    return float(row[len(other)])


@helper
def shared_start(one: Ints, other: Ints) -> int:
    length = 0
    while length < min(len(one), len(other)) and one[length] == other[length]:
        length += 1
    return length


@helper
def decode(text: Ints, out: Ints) -> int:
    """UTF-8 as code points. Returns their number."""
    count = 0
    for byte in text:
        if byte >> 6 == 2:
            out[count - 1] = (out[count - 1] << 6 | byte & 63) % CODE_POINTS
        else:
            out[count] = byte if byte < 128 else byte & (31 if byte < 224 else 15)
            count += 1
    return count


@helper
def letter_worth(asked: Ints, alphabet: Alphabet) -> float:
    worth = 0.0
    for letter in asked:
        worth += alphabet.table.worth[alphabet.rows[letter]]
    return worth


@helper
def letter_cost(heard: Ints, asked: Ints, alphabet: Alphabet, row: Floats) -> float:
    """Of code points, by how often recognizers confuse them."""
    rows, costs = alphabet.rows, alphabet.table.costs
    row[0] = 0
    for line in range(-1, len(heard)):
        diagonal, own, adding = row[0], NOTHING, 0.0
        if line >= 0:
            own = rows[heard[line]]
            adding = DOUBLING_COST if line and heard[line] == heard[line - 1] else costs[NOTHING, own]
            row[0] += adding
        for column in range(len(asked)):
            said = rows[asked[column]]
            is_double = column and asked[column] == asked[column - 1]
            cost = row[column] + (DOUBLING_COST if is_double else costs[said, NOTHING])
            if line >= 0:
                joining = 0.0 if heard[line] == asked[column] else costs[said, own]
                cost = min(cost, diagonal + joining, row[column + 1] + adding)
            diagonal, row[column + 1] = row[column + 1], cost
    return float(row[len(asked)])
