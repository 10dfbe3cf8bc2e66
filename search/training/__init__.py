"""Fitting the default ranking to recognizers' outputs and their references."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from saidwhen.indexer.examples import Example
from saidwhen.indexer.languages import get_language
from saidwhen.search.query import Query
from saidwhen.search.ranking import Ranker
from saidwhen.search.ranking.costs import Confusions
from saidwhen.search.training.confusions import fit_confusions
from saidwhen.search.training.fitting import fit_first, fit_second
from saidwhen.search.training.lessons import Lesson, Term, take_lessons
from saidwhen.search.training.said import Said
from saidwhen.search.training.terms import draw_terms
from saidwhen.search.training.trials import Trial, index_trial, plan_trials

DRAWN_TERMS = 12_000
DRAWN_IN_A_TRIAL = 1900


class Course(NamedTuple):
    """Speech of one sort, and the ways in which it is indexed and searched."""

    examples: Sequence[Example]
    listed: Sequence[Query]
    """Real queries, spoken or not. There may be none."""
    trials: Sequence[Trial]

    @classmethod
    def from_examples(cls, examples: Sequence[Example], listed: Sequence[Query]) -> "Course":
        return cls(examples, listed, list(plan_trials(examples, random.Random(0))))


def fit_ranker(courses: Sequence[Course], on_progress: Callable[[int, int], object] = lambda *_: None) -> Ranker:
    """All the examples are in one language."""
    chance, language = random.Random(0), get_language(courses[0].examples[0].language)
    steps = sum(len(course.trials) for course in courses) + 3
    on_progress(0, steps)
    saids = [[Said.from_example(example) for example in course.examples] for course in courses]
    confusions = fit_confusions(list(chain(*saids)), language)
    taught = chain.from_iterable(_teach(*pair, confusions, chance) for pair in zip(courses, saids, strict=True))
    lessons: list[Lesson] = []
    for done, own in enumerate(taught, 1):
        lessons += own
        on_progress(done, steps)
    first = fit_first(lessons)
    on_progress(steps - 1, steps)
    return Ranker(confusions, first, fit_second(lessons, first))


def _teach(
    course: Course, saids: Sequence[Said], confusions: Confusions, chance: random.Random
) -> Iterator[Iterable[Lesson]]:
    """Each trial's lessons."""
    language = get_language(confusions.language)
    timed = [
        replace(it, outputs=tuple(map(said.with_times, it.outputs)))
        for it, said in zip(course.examples, saids, strict=True)
    ]

    def to_term(query: Query, is_listed: bool) -> Term:
        found = {number: said.occurrences(query.readings[language.code]) for number, said in enumerate(saids)}
        return Term(query, {number: spans for number, spans in found.items() if spans}, is_listed)

    own = [to_term(query, True) for query in course.listed]
    texts = draw_terms(saids, language, DRAWN_TERMS, chance)
    drawn = [to_term(Query.from_text(text, [language.code]), False) for text in texts]
    for trial in course.trials:
        indexed = index_trial(trial, timed)
        terms = [*own, *chance.sample(drawn, min(len(drawn), DRAWN_IN_A_TRIAL))]
        costs = confusions if trial.knows_phonemes else replace(confusions, language="")
        yield take_lessons(*indexed, terms, costs, chance) if indexed else ()
