"""A group as users see it, and the id that stands for it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.network import TICKS_PER_SECOND
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.context import CONTEXT_BINS, contexts, texts_over
from saidwhen.search.metadata.catalog import NO_CAPTION, Catalog
from saidwhen.search.ranking.heard import bare
from saidwhen.search.results.links import linker
from saidwhen.search.unknown_words.grouping import Group

# Half of what the lexicon holds for a term, since one word may have several groups.
MAIN_PRONUNCIATIONS = 4


@dataclass(slots=True)
class HeardAs:
    heard: str
    count: int


@dataclass(slots=True)
class SuspectPlace:
    recording: str
    channel: str
    start: Seconds
    end: Seconds
    heard: str
    context: str
    match: tuple[int, int]
    """The code points of the context that are `heard`."""
    title: str | None
    link: str


@dataclass(slots=True)
class UnknownWord:
    id: str
    """Its language and pronunciations, so that it stays good whatever becomes of the archive."""
    language: str
    score: float
    """The chance that it is one word or name, which is mostly misspelled here."""
    count: int
    """Of all its places."""
    recordings: int
    spellings: list[HeardAs]
    pronunciations: list[str]
    spelled: str | None
    """The term of the lexicon that is said so."""
    places: list[SuspectPlace]


def main_pronunciations(group: Group) -> list[str]:
    return [" ".join(phonemes) for phonemes in group.pronunciations[:MAIN_PRONUNCIATIONS]]


def read_id(id: str) -> tuple[str, list[str]]:
    """Its language and pronunciations."""
    language, _, said = id.partition(":")
    if not language or not said:
        raise InputError(f"{quoted(id)} is not the id of an unknown word. One looks like en:K_OW_V_IH_T.")
    return language, said.replace("_", " ").split(",")


def describe(
    group: Group, blocks: BlockSet, catalog: Catalog, spelled: str | None, most_places: int | None, page_url: str
) -> UnknownWord:
    said = main_pronunciations(group)
    return UnknownWord(
        f"{group.language}:{','.join(said).replace(' ', '_')}",
        group.language,
        round(group.score, 3),
        len(group.firsts),
        len(np.unique(blocks.recordings_of(group.firsts))),
        _spellings(group, blocks),
        said,
        spelled,
        _places(group.firsts[:most_places], group.lasts[:most_places], blocks, catalog, page_url),
    )


def _spellings(group: Group, blocks: BlockSet) -> list[HeardAs]:
    """Those that differ only in case count as one, and are shown as most often written."""
    written = Counter[str]()
    for block, origin, here in blocks.by_block(group.firsts):
        written.update(map(bare, texts_over(block, group.firsts[here] - origin, group.lasts[here] - origin)))
    spellings: dict[str, HeardAs] = {}
    for heard, count in written.most_common():
        spellings.setdefault(heard.casefold(), HeardAs(heard, 0)).count += count
    return sorted(spellings.values(), key=lambda it: -it.count)


def _places(all_firsts: Ints, all_lasts: Ints, blocks: BlockSet, catalog: Catalog, page_url: str) -> list[SuspectPlace]:
    places, captions = {}, catalog.captions(all_firsts)
    for block, origin, here in blocks.by_block(all_firsts):
        firsts, lasts = all_firsts[here] - origin, all_lasts[here] - origin
        unpacked = block.around(firsts, lasts, CONTEXT_BINS)
        times = (np.column_stack(unpacked.ticks()) / TICKS_PER_SECOND).tolist()
        rows = zip(here.tolist(), block.networks_of(firsts), times, contexts(unpacked), strict=True)
        for position, network, (start, end), (text, match) in rows:
            recording, channel = block.members[network][:2]
            caption, heard = captions.get(recording, NO_CAPTION), bare(text[slice(*match)])
            link = linker(recording, channel, caption.url, page_url)(start, end)
            places[position] = SuspectPlace(recording, channel, start, end, heard, text, match, caption.title, link)
    return [places[position] for position in sorted(places)]
