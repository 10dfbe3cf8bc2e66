"""Trigram models with modified Kneser-Ney smoothing (Chen and Goodman, 1998), written in the ARPA format."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from math import log10

START, END = "<s>", "</s>"
NEVER = -99.0

Gram = tuple[str, ...]


def arpa_lines(sentences: Iterable[Sequence[str]], min_trigram_count: int) -> Iterator[str]:
    """The model of these sentences. Rarer trigrams are left out, and their probability goes to backing off."""
    unigrams, bigrams, trigrams = _counts(sentences)
    total = sum(unigrams.values())
    orders = [{gram: count / total for gram, count in unigrams.items()}]
    backoffs: dict[Gram, float] = {}
    for counts, min_count in ((bigrams, 1), (trigrams, min_trigram_count)):
        probabilities, weights = _interpolate(counts, orders[-1], min_count)
        orders.append(probabilities)
        backoffs |= weights
    orders[0][(START,)] = 0.0

    yield "\\data\\\n"
    for order, probabilities in enumerate(orders, 1):
        yield f"ngram {order}={len(probabilities)}\n"
    for order, probabilities in enumerate(orders, 1):
        yield f"\n\\{order}-grams:\n"
        for gram, probability in sorted(probabilities.items()):
            backoff = f" {log10(backoffs.get(gram, 1.0)):.2f}" if order < len(orders) else ""
            yield f"{log10(probability) if probability else NEVER:.2f} {' '.join(gram)}{backoff}\n"
    yield "\n\\end\\\n"


def _counts(sentences: Iterable[Sequence[str]]) -> tuple[Counter[Gram], Counter[Gram], Counter[Gram]]:
    """Trigrams count their uses. Shorter grams count the different tokens that they follow, if any can."""
    trigrams: Counter[Gram] = Counter()
    bigrams: Counter[Gram] = Counter()
    for sentence in sentences:
        padded = [START, *sentence, END]
        bigrams[START, padded[1]] += 1
        trigrams.update(zip(padded, padded[1:], padded[2:], strict=False))
    bigrams.update(gram[1:] for gram in trigrams)
    return Counter(gram[1:] for gram in bigrams), bigrams, trigrams


def _discounts(counts: Counter[Gram]) -> list[float]:
    """What to take from a gram that was seen once, twice, and more often."""
    seen = Counter(counts.values())
    if all(seen[count] for count in (1, 2, 3, 4)):
        base = seen[1] / (seen[1] + 2 * seen[2])
        discounts = [count - (count + 1) * base * seen[count + 1] / seen[count] for count in (1, 2, 3)]
        if min(discounts) > 0:
            return discounts
    return [0.5, 1.0, 1.5]  # too small a text to estimate them from


def _interpolate(
    counts: Counter[Gram], shorter: dict[Gram, float], min_count: int
) -> tuple[dict[Gram, float], dict[Gram, float]]:
    """Each kept gram's probability, and each history's back-off weight."""
    discounts = _discounts(counts)
    totals: defaultdict[Gram, int] = defaultdict(int)
    freed: defaultdict[Gram, float] = defaultdict(float)
    kept = {}
    for gram, count in counts.items():
        history = gram[:-1]
        totals[history] += count
        if count < min_count:
            freed[history] += count
        else:
            discount = discounts[min(count, 3) - 1]
            freed[history] += discount
            kept[gram] = count - discount
    weights = {history: freed[history] / total for history, total in totals.items()}
    probabilities = {
        gram: count / totals[gram[:-1]] + weights[gram[:-1]] * shorter[gram[1:]] for gram, count in kept.items()
    }
    return probabilities, weights
