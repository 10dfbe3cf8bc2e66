"""Fitting the default ranking to recognizers' outputs and their references."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from indexer.examples import Example
from indexer.languages import get_language
from search.query import Query
from search.ranking import Ranker
from search.training.confusions import fit_confusions
from search.training.fitting import fit_first, fit_second
from search.training.lessons import Lesson, Term, take_lessons
from search.training.said import Said
from search.training.terms import draw_terms
from search.training.trials import index_trial, plan_trials

DRAWN_TERMS = 12_000
DRAWN_IN_A_TRIAL = 1500


def fit_ranker(
    examples: Sequence[Example], listed: Sequence[Query], on_progress: Callable[[int, int], object] = lambda *_: None
) -> Ranker:
    """The examples are in one language. `listed` are real queries, spoken or not, and may be none."""
    chance, language = random.Random(0), get_language(examples[0].language)
    trials = list(plan_trials(examples, chance))
    steps = len(trials) + 3
    on_progress(0, steps)
    saids = [Said.from_example(example) for example in examples]
    timed = [
        replace(it, outputs=tuple(map(said.with_times, it.outputs))) for it, said in zip(examples, saids, strict=True)
    ]
    confusions = fit_confusions(saids, language)

    def to_term(query: Query, is_listed: bool) -> Term:
        found = {number: said.occurrences(query.readings[language.code]) for number, said in enumerate(saids)}
        return Term(query, {number: spans for number, spans in found.items() if spans}, is_listed)

    own = [to_term(query, True) for query in listed]
    texts = draw_terms(saids, language, DRAWN_TERMS, chance)
    drawn = [to_term(Query.from_text(text, [language.code]), False) for text in texts]
    lessons: list[Lesson] = []
    for done, trial in enumerate(trials, 1):
        on_progress(done, steps)
        if indexed := index_trial(trial, timed):
            terms = [*own, *chance.sample(drawn, min(len(drawn), DRAWN_IN_A_TRIAL))]
            costs = confusions if trial.knows_phonemes else replace(confusions, language="")
            lessons += take_lessons(*indexed, terms, costs, chance)
    on_progress(steps - 2, steps)
    first = fit_first(lessons)
    on_progress(steps - 1, steps)
    return Ranker(confusions, first, fit_second(lessons, first))
