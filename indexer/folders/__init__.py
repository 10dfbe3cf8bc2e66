"""Folders as people keep them: `survey` plans from names alone, and `load` reads one batch of the plan."""

from saidwhen.indexer.folders.loading import Delivery, FileRead, Loaded, load
from saidwhen.indexer.folders.surveying import Batch, Skipped, Survey, media_under, survey

__all__ = ["Batch", "Delivery", "FileRead", "Loaded", "Skipped", "Survey", "load", "media_under", "survey"]
