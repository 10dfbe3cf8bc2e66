"""Where unknown words probably hide."""

from indexer.oov.classifier import SECTION, Classifier, shipped_classifier
from indexer.oov.evidence import Evidence, Lineup
from indexer.oov.fitting import fit

__all__ = ["SECTION", "Classifier", "Evidence", "Lineup", "fit", "shipped_classifier"]
