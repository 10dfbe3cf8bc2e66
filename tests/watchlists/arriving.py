"""Recordings that say a watched word at known times."""

from tests.transcripts import speech, timed

TERM = "tariff"


def saying(words=TERM, seed=0):
    """The words begin at 10 s."""
    return f"{speech(20, seed)} {words} {speech(20, seed + 100)}"


def arrive(archive, recording, words=TERM, seed=0, **choices):
    archive.index(timed(saying(words, seed)), recording=recording, **choices)


def places(archive, name="trade"):
    return [(it.recording, it.matched, it.start) for it in archive.watchlists.hits(name)]
