"""Measures hits against what was really said."""

from search.evaluation.detection import Detection
from search.evaluation.figures import Figures
from search.evaluation.nist import read_nist
from search.evaluation.report import Report, evaluate
from search.evaluation.split import read_hits, read_split
from search.evaluation.truth import Occurrence, Truth

__all__ = ["Detection", "Figures", "Occurrence", "Report", "Truth", "evaluate", "read_hits", "read_nist", "read_split"]
