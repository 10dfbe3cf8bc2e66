"""Truth and detections in, every figure out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.evaluation.figures import Figures, ScoreBand, TermResult, average, calibration, term_result
from saidwhen.search.evaluation.matching import Detection, judge
from saidwhen.search.evaluation.truth import Truth
from saidwhen.search.names import Spellings


@dataclass(frozen=True)
class Evaluation:
    overall: Figures
    by_class: Mapping[str, Figures]
    by_term: tuple[TermResult, ...]
    """The spoken terms, worst first by the value of their accepted hits."""
    absent_terms: int
    absent_hits: Counter[str]
    """Accepted hits of each listed term that is never spoken."""
    calibration: tuple[ScoreBand, ...]
    spoken_calibration: tuple[ScoreBand, ...]
    """The same without the terms that are never spoken, whose share depends on who made the list."""
    unlisted_hits: Counter[str]
    """Hits left out because their term is not listed, by term."""
    outside_hits: Counter[str]
    """Hits left out because they lie outside the scored speech, by recording."""

    @property
    def absent(self) -> float:
        """Accepted hits per 100 listed terms that are never spoken."""
        return 100 * self.absent_hits.total() / max(1, self.absent_terms)


def evaluate(truth: Truth, detections: Iterable[Detection]) -> Evaluation:
    """Score detections, which are read once and kept only where their term is spoken."""
    hits: dict[str, list[Detection]] = {term: [] for term in truth.spoken_terms}
    _check_length(truth)
    absent_scores: list[float] = []
    absent_hits: Counter[str] = Counter()
    unlisted_hits: Counter[str] = Counter()
    outside_hits: Counter[str] = Counter()
    terms, recordings, excerpts = truth.terms, truth.recordings, truth.excerpts
    listed_term, listed_recording = Spellings(terms), Spellings(recordings)
    for term, recording, start, end, score, accepted, channel in detections:
        term, recording = listed_term[term], listed_recording[recording]
        if recording not in recordings or (excerpts and not excerpts.hold(recording, channel, start, end)):
            outside_hits[recording] += 1
        elif term in hits:
            hits[term].append(Detection(term, recording, start, end, score, accepted, channel))
        elif term in terms:
            absent_scores.append(score)
            if accepted:
                absent_hits[term] += 1
        else:
            unlisted_hits[term] += 1

    judged = [judge(found, truth.occurrences[term], by_channel=excerpts is not None) for term, found in hits.items()]
    results = [term_result(term, terms[term], one, truth.seconds) for term, one in zip(hits, judged, strict=True)]
    by_class: dict[str, list[TermResult]] = {name: [] for name in sorted(set(terms.values()) - {""})}
    for result in results:
        if result.term_class:
            by_class[result.term_class].append(result)
    return Evaluation(
        overall=average(results),
        by_class={name: average(members) for name, members in by_class.items()},
        by_term=tuple(sorted(results, key=lambda result: (result.twv, -result.occurrences, result.term))),
        absent_terms=len(terms) - len(hits),
        absent_hits=absent_hits,
        calibration=calibration(judged, absent_scores),
        spoken_calibration=calibration(judged),
        unlisted_hits=unlisted_hits,
        outside_hits=outside_hits,
    )


def _check_length(truth: Truth) -> None:
    for term, occurrences in truth.occurrences.items():
        if len(occurrences) >= truth.seconds:
            raise InputError(
                f"{quoted(term)} is spoken {len(occurrences)} times in {truth.seconds:g} seconds, which leaves no "
                "trial for a false alarm. Check that the recordings' lengths are in seconds."
            )
