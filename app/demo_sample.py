"""A made-up bulletin as three made-up recognizers heard it."""

from pathlib import Path

SAMPLE = Path(__file__).with_name("sample")
NAME = "Tuktoyaktuk"
"""All three misspell it."""
