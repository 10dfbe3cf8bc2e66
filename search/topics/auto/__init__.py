"""The method `auto`: ridge regression on phoneme sequences, with probabilities that allow for no topic at all."""

from saidwhen.search.topics.auto.learning import learn
from saidwhen.search.topics.auto.spotting import AutoSpotter

__all__ = ["AutoSpotter", "learn"]
