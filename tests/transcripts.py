"""Small made-up transcripts, and engines over them."""

import random
from dataclasses import replace

from saidwhen.indexer.build import build
from saidwhen.indexer.formats import native
from saidwhen.indexer.model.recipe import Recipe, Selection
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.search.blocks import Scope, to_block
from saidwhen.search.engine import Engine
from saidwhen.search.options import Filter, Ranking, SearchOptions
from saidwhen.search.query import Query

WORD_SECONDS = 0.5
WORDS = """
harbor window garden thunder pencil market silver orange river mountain coffee blanket doctor island jacket kitchen
lemon magnet napkin ocean pocket rabbit saddle table valley wagon yellow zebra basket candle dragon engine forest
guitar hammer insect jungle ladder mirror needle office pepper rocket shadow ticket uncle village winter button carpet
the of and with from that was into over under small bright heavy quick found made took gave seven never
""".split()  # noqa: SIM905


def speech(words, seed=0):
    """Words in a random order, so that no long phrase comes twice."""
    return " ".join(random.Random(seed).choices(WORDS, k=words))


def garbled(text, share, seed=0):
    chance = random.Random(seed)
    return " ".join(chance.choice(WORDS) if chance.random() < share else word for word in text.split())


def timed(text, recognizer="a", start=0.0, **details):
    """Half a second a word. A `_` is a word that the recognizer dropped."""
    tokens = [
        Token(word, start + position * WORD_SECONDS, start + (position + 1) * WORD_SECONDS)
        for position, word in enumerate(text.split())
        if word != "_"
    ]
    return Transcript(tuple(tokens), recognizer, **{"kind": Kind.WORD} | details)


def untimed(text, recognizer="a", **details):
    return Transcript(tuple(map(Token, text.split())), recognizer, **{"kind": Kind.WORD} | details)


def document(recording, *transcripts):
    return native.to_json([replace(transcript, recording=recording) for transcript in transcripts])


def network_of(*transcripts, **recipe):
    return build(transcripts, Recipe(**{"selection": Selection.NONE} | recipe))[0].network


def engine_of(*transcripts, **recipe):
    built = build(transcripts, Recipe(**{"selection": Selection.NONE} | recipe))
    return Engine([Scope.whole(to_block([("talk", part.network) for part in built]))])


def hits_of(engine, term, ranking=Ranking.DISTANCE, weaker=False, recordings=None):
    return engine.search(
        Query.from_text(term, engine.languages), SearchOptions(ranking, weaker), Filter(recordings)
    ).hits
