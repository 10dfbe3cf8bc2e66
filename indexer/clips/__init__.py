"""Stretches of audio and video, read from recordings' files and written as MP4."""

DEFAULT_MARGIN, WIDEST_MARGIN = 2.0, 300.0
"""Seconds before and after a hit."""
