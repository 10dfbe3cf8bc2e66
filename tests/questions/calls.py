"""A few made-up calls, with speakers and metadata."""

from dataclasses import replace

from tests.transcripts import timed

CALLS = {
    "north": ["1: the tariff hurt our harbor", "2: we expect a layoff after the tariffs", "1: thank you"],
    "south": ["1: no tariff reached the garden", "2: the dividend is safe"],
    "west": ["A: a layoff closed the kitchen", "B: the dividend was cut"],
}
METADATA = {
    "north": {"title": "North, Q3", "date": "2020-11-05", "sector": "Utilities", "staff": "900"},
    "south": {"title": "South", "date": "2021-02-10", "sector": "utilities", "staff": "12,000"},
    "west": {"date": "2020-11-30", "sector": "Retail"},
}


def dialogue(recording, *turns, recognizer="a", start=0.0):
    """Each turn is `label: words`."""
    spoken = [(turn.split(": ")[0], word) for turn in turns for word in turn.split(": ")[1].split()]
    plain = timed(" ".join(word for _, word in spoken), recognizer, start, recording=recording)
    tokens = (token._replace(speaker=label or None) for token, (label, _) in zip(plain.tokens, spoken, strict=True))
    return replace(plain, tokens=tuple(tokens))


def add_calls(archive):
    for id, turns in CALLS.items():
        archive.index(dialogue(id, *turns), metadata=METADATA[id])
    return archive


def heard(result):
    return sorted((hit.recording, hit.heard) for hit in result.hits)
