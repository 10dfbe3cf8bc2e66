"""The database, which is the only truth, and the block files that are derived from it."""
