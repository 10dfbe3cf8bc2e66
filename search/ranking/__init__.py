"""The default ranking: the probability that the term was spoken at each place."""

from saidwhen.search.ranking.ranker import Ranker, load_ranker

__all__ = ["Ranker", "load_ranker"]
