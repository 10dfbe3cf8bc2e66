"""Measures hits against what was really said."""

from saidwhen.search.evaluation.detection import Detection, detections
from saidwhen.search.evaluation.figures import Figures
from saidwhen.search.evaluation.nist import read_nist
from saidwhen.search.evaluation.report import Evaluation, evaluate
from saidwhen.search.evaluation.split import read_hits, read_split
from saidwhen.search.evaluation.truth import Occurrence, Truth

__all__ = [
    "Detection",
    "Evaluation",
    "Figures",
    "Occurrence",
    "Truth",
    "detections",
    "evaluate",
    "read_hits",
    "read_nist",
    "read_split",
]
