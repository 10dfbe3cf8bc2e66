"""Aligning one channel's transcripts into a confusion network, in time linear in their length."""
