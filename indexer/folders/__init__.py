"""Folders as people keep them: `survey` plans from names alone, and `load` reads one batch of the plan."""

from indexer.folders.loading import Delivery, FileRead, Loaded, load
from indexer.folders.surveying import Batch, Skipped, Survey, survey

__all__ = ["Batch", "Delivery", "FileRead", "Loaded", "Skipped", "Survey", "load", "survey"]
