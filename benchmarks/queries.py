"""The queries that are timed: half are from Earnings-21's list of names, and half are everyday ones."""

import random

from benchmarks.common import EARNINGS, EVERYDAY
from saidwhen.indexer.files.tables import read_terms
from saidwhen.search.evaluation import read_split

NAME, WORD = "name", "word"
WARMING_QUERIES = 200


def real_terms(count: int) -> list[str]:
    return random.Random(0).sample(read_terms(EARNINGS / "dev" / "terms.tsv"), count)


def everyday_queries() -> dict[str, str]:
    """Each with its class. Numbers are one class, whether they were said or not."""
    return {term: "number" if name == "unsaid" else name for term, name in read_split(EVERYDAY / "dev").terms.items()}


def mixed_queries(count: int) -> dict[str, str]:
    """Each with its class."""
    everyday = random.Random(0).sample(list(everyday_queries().items()), count // 2)
    queries = [*everyday, *((term, NAME) for term in real_terms(count - len(everyday)))]
    return dict(random.Random(0).sample(queries, len(queries)))


def warming_queries() -> list[str]:
    """From the train split, and none of them timed."""
    timed = {*everyday_queries(), *real_terms(1000)}
    terms = [*read_split(EVERYDAY / "train").terms, *read_terms(EARNINGS / "train" / "terms.tsv")]
    return random.Random(0).sample([term for term in terms if term not in timed], WARMING_QUERIES)
