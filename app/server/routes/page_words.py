"""/page/words: a transcript a page at a time, with the times that the network gave its words."""

from bisect import bisect_right
from collections.abc import Iterator
from heapq import merge
from operator import itemgetter
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query
from pydantic import BaseModel

from saidwhen.app.server.routes import TheArchive
from saidwhen.indexer.errors import NotFoundError
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import TICKS_PER_SECOND, Network

router = APIRouter()

PAGE_WORDS = 1500


class WordPage(BaseModel):
    channel: str
    recognizer: str
    channels: list[str]
    recognizers: list[str]
    """Those with words on this channel."""
    separator: str
    page: int
    pages: int
    words: list[tuple[str, float, float, str]]
    """Each with its start, its end and its speaker's label."""


@router.get("/words/{id:path}")
def get_words(
    archive: TheArchive,
    id: str,
    channel: str | None = None,
    recognizer: str | None = None,
    page: Annotated[int | None, Query(ge=1)] = None,
    at: Annotated[float, Query(ge=0, allow_inf_nan=False)] = 0,
) -> WordPage:
    """By default the pivot's words on the first channel, and the page that holds the time `at`."""
    networks = archive.recordings.networks(id)
    paths = [
        (network, position)
        for network in networks
        for position, source in enumerate(network.sources)
        if source.is_best_path and channel in (None, network.channel) and recognizer in (None, source.recognizer)
    ]
    if not paths:
        raise NotFoundError("The recording has no words from that recognizer on that channel.")
    network, source = paths[0]
    whose = network.channel, network.sources[source]
    # Foreign speech has a network of its own.
    parts = [_words(it, row) for it, row in paths if (it.channel, it.sources[row]) == whose]
    words = list(merge(*parts, key=itemgetter(1)))
    pages = max(1, -(-len(words) // PAGE_WORDS))
    page = min(page or max(1, bisect_right(words[::PAGE_WORDS], at, key=itemgetter(1))), pages)
    return WordPage(
        channel=network.channel,
        recognizer=network.sources[source].recognizer,
        channels=list(dict.fromkeys(it.channel for it in networks)),
        recognizers=sorted({it.recognizer for it in network.sources if it.is_best_path}),
        separator=get_language(network.language).word_separator,
        page=page,
        pages=pages,
        words=words[(page - 1) * PAGE_WORDS : page * PAGE_WORDS],
    )


def _words(network: Network, source: int) -> Iterator[tuple[str, float, float, str]]:
    words, own = network.words, network.words.of(source)
    entries = words.entries[own]
    # A written word, like `Q3`, lasts until the last of its spoken words ends.
    written = np.flatnonzero(np.array([bool(text) for text in words.texts], bool)[entries])
    firsts, lasts = words.first_bins[own][written], words.last_bins[own][np.append(written, len(entries))[1:] - 1]
    return zip(
        [words.texts[entry] for entry in entries[written].tolist()],
        (network.starts[firsts] / TICKS_PER_SECOND).tolist(),
        (network.ends[lasts] / TICKS_PER_SECOND).tolist(),
        network.speakers_at(firsts, words.last_bins[own][written]),
        strict=True,
    )
