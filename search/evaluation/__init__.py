"""Measures hits against what was really said."""

from saidwhen.search.evaluation.detection import Detection
from saidwhen.search.evaluation.figures import Figures
from saidwhen.search.evaluation.nist import read_nist
from saidwhen.search.evaluation.report import Report, evaluate
from saidwhen.search.evaluation.split import read_hits, read_split
from saidwhen.search.evaluation.truth import Occurrence, Truth

__all__ = ["Detection", "Figures", "Occurrence", "Report", "Truth", "evaluate", "read_hits", "read_nist", "read_split"]
