"""Spotting topics from phonemes, after Kuhn, Nowell and Drouin. This file imports nothing, for quick start-up."""
