"""Topic models in an archive: training, describing and applying them."""

from saidwhen.app.topics.describing import describe, list_models
from saidwhen.app.topics.spotting import recordings_about, spot
from saidwhen.app.topics.training import delete, train

__all__ = ["delete", "describe", "list_models", "recordings_about", "spot", "train"]
