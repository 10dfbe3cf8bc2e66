"""Shrinking a network where no unknown word hides."""
