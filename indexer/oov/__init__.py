"""Where unknown words probably hide."""

from saidwhen.indexer.oov.classifier import SECTION, Classifier, shipped_classifier
from saidwhen.indexer.oov.evidence import Evidence, Lineup
from saidwhen.indexer.oov.fitting import fit

__all__ = ["SECTION", "Classifier", "Evidence", "Lineup", "fit", "shipped_classifier"]
