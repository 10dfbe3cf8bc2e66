"""What is known of recordings beside their speech: filtering, ordering and counting by it."""

from saidwhen.search.metadata.catalog import Catalog
from saidwhen.search.metadata.fields import Fields

__all__ = ["Catalog", "Fields"]
