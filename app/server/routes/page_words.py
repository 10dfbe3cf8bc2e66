"""/page/words: a transcript a page at a time, with the times that the network gave its words."""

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
    for network in networks:
        for position, source in enumerate(network.sources):
            if source.is_best_path and channel in (None, network.channel) and recognizer in (None, source.recognizer):
                return _page(network, position, page, at, [it.channel for it in networks])
    raise NotFoundError("The recording has no words from that recognizer on that channel.")


def _page(network: Network, source: int, page: int | None, at: float, channels: list[str]) -> WordPage:
    words, own = network.words, network.words.of(source)
    entries = words.entries[own]
    # A written word, like `Q3`, lasts until the last of its spoken words ends.
    firsts = np.flatnonzero(np.array([bool(text) for text in words.texts], bool)[entries])
    lasts = np.append(firsts, len(entries))[1:] - 1
    starts = network.starts[words.first_bins[own][firsts]] / TICKS_PER_SECOND
    ends = network.ends[words.last_bins[own][lasts]] / TICKS_PER_SECOND
    pages = max(1, -(-len(firsts) // PAGE_WORDS))
    page = min(page or max(1, int(np.searchsorted(starts[::PAGE_WORDS], at, "right"))), pages)
    shown = slice((page - 1) * PAGE_WORDS, page * PAGE_WORDS)
    texts = [words.texts[entry] for entry in entries[firsts[shown]]]
    speakers = network.speakers_at(words.first_bins[own][firsts[shown]], words.last_bins[own][lasts[shown]])
    return WordPage(
        channel=network.channel,
        recognizer=network.sources[source].recognizer,
        channels=channels,
        recognizers=sorted({it.recognizer for it in network.sources if it.is_best_path}),
        separator=get_language(network.language).word_separator,
        page=page,
        pages=pages,
        words=list(zip(texts, starts[shown].tolist(), ends[shown].tolist(), speakers, strict=True)),
    )
