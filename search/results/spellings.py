"""How the recognizers wrote a query's hits, and the places that came close."""

from collections import Counter
from dataclasses import dataclass

from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.context import texts_over
from saidwhen.search.marks import Verdict
from saidwhen.search.ranking.heard import bare, heard_key
from saidwhen.search.ranking.places import KINDS, HitKind, Places

MOST_SPELLINGS, MOST_NEAR_MISSES = 20, 5


@dataclass(slots=True)
class Spelling:
    heard: str
    kind: HitKind
    hits: int
    id: str = ""
    """For marking all of them at once. Empty for a query with operators."""
    mark: Verdict | None = None


def commonest_spellings(blocks: BlockSet, places: Places, most: int) -> list[Spelling]:
    """Each is shown as it is most often written."""
    punctuated, written = Counter[tuple[str, int]](), Counter[tuple[str, int]]()
    for block, origin, here in blocks.by_block(places.firsts):
        texts = texts_over(block, places.firsts[here] - origin, places.lasts[here] - origin)
        punctuated.update(zip(texts, places.kinds[here].tolist(), strict=True))
    for (text, kind), count in punctuated.items():
        written[bare(text), kind] += count
    spellings: dict[str, Spelling] = {}
    for (heard, kind), count in sorted(written.items(), key=lambda it: (-it[1], it[0])):
        spellings.setdefault(heard_key(heard), Spelling(heard, KINDS[kind], 0)).hits += count
    return sorted(spellings.values(), key=lambda it: -it.hits)[:most]
