"""Measures hits against the reference."""

from saidwhen.search.evaluation.matching import Detection, detections
from saidwhen.search.evaluation.nist import read_nist
from saidwhen.search.evaluation.report import Evaluation, evaluate
from saidwhen.search.evaluation.split import read_hits, read_split
from saidwhen.search.evaluation.truth import Truth

__all__ = ["Detection", "Evaluation", "Truth", "detections", "evaluate", "read_hits", "read_nist", "read_split"]
