"""How the recognizers wrote a query's hits, and the places that came close."""

import re
from collections import Counter
from dataclasses import dataclass

from saidwhen.indexer.languages import fold
from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.context import texts_over
from saidwhen.search.ranking.places import KINDS, HitKind, Places

MOST_SPELLINGS, MOST_NEAR_MISSES = 20, 5
_AROUND = re.compile(r"^[\s\"'“‘«(\[¿¡-]+|[\s\"'”’»)\],;:?!…。、，-]+$")
_FULL_STOP = re.compile(r"(?<!\.\w)\.+$")


@dataclass(slots=True)
class Spelling:
    heard: str
    kind: HitKind
    hits: int


def bare(matched: str) -> str:
    """Without the sentence's punctuation around it."""
    return matched if matched.isalpha() else _AROUND.sub("", _FULL_STOP.sub("", _AROUND.sub("", matched)))


def commonest_spellings(blocks: BlockSet, places: Places, most: int) -> list[Spelling]:
    """Those that differ only in case and punctuation count as one, and are shown as most often written."""
    punctuated, written = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for block, origin, here in blocks.by_block(places.firsts):
        texts = texts_over(block, places.firsts[here] - origin, places.lasts[here] - origin)
        punctuated.update(zip(texts, places.kinds[here].tolist(), strict=True))
    for (text, kind), count in punctuated.items():
        written[bare(text), kind] += count
    spellings: dict[str, Spelling] = {}
    for (heard, kind), count in sorted(written.items(), key=lambda it: (-it[1], it[0])):
        key = " ".join(map(fold, heard.split())) + re.sub(r"[^\d.%$']", "", heard.replace("’", "'")).strip(".")
        spellings.setdefault(key, Spelling(heard, KINDS[kind], 0)).hits += count
    return sorted(spellings.values(), key=lambda it: -it.hits)[:most]
