"""The figures straight from their definitions, trying every threshold: slow, and easy to check by eye."""

from statistics import mean


def marks(hits, occurrences):
    free = list(occurrences)
    marked = []
    for hit in sorted(hits, key=lambda hit: -hit.score):
        middle = (hit.start + hit.end) / 2
        by_nearness = sorted(free, key=lambda o: abs((o.start + o.end) / 2 - middle))
        match = next(
            (o for o in by_nearness if o.recording == hit.recording and o.start - 0.5 <= middle <= o.end + 0.5), None
        )
        if match:
            free.remove(match)
        marked.append((hit, match is not None))
    return marked


def figures(truth, detections, terms):
    marked = {term: marks([d for d in detections if d.term == term], truth.occurrences[term]) for term in terms}

    def precision_and_recall(term, keep):
        kept = [right for hit, right in marked[term] if keep(hit)]
        return sum(kept) / max(1, len(kept)), sum(kept) / len(truth.occurrences[term])

    def f(term, keep):
        precision, recall = precision_and_recall(term, keep)
        return 2 * precision * recall / (precision + recall) if recall else 0

    def twv(term, keep):
        miss = 1 - precision_and_recall(term, keep)[1]
        false_alarms = sum(keep(hit) and not right for hit, right in marked[term])
        return 1 - miss - 999.9 * false_alarms / (truth.seconds - len(truth.occurrences[term]))

    def at_least(threshold):
        return lambda hit: hit.score >= threshold

    def average_precision(term):
        precisions = [precision_and_recall(term, at_least(hit.score))[0] for hit, right in marked[term] if right]
        return sum(precisions) / len(truth.occurrences[term])

    def best(measure):
        thresholds = {d.score for d in detections} | {float("inf")}
        return max(mean(measure(term, at_least(threshold)) for term in terms) for threshold in thresholds)

    if not terms:
        return 0, 0, 0, 0
    actual = mean(twv(term, lambda hit: hit.accepted) for term in terms)
    return best(f), mean(map(average_precision, terms)), best(twv), actual
