"""How places are written, apart from case and punctuation."""

import re

import numpy as np

from saidwhen.indexer.languages import fold
from saidwhen.search.blocks import BlockSet
from saidwhen.search.blocks.context import texts_over
from saidwhen.search.ranking.places import Places

_AROUND = re.compile(r"^[\s\"'“‘«(\[¿¡-]+|[\s\"'”’»)\],;:?!…。、，-]+$")
_FULL_STOP = re.compile(r"(?<!\.\w)\.+$")


def bare(matched: str) -> str:
    """Without the sentence's punctuation around it."""
    return matched if matched.isalpha() else _AROUND.sub("", _FULL_STOP.sub("", _AROUND.sub("", matched)))


def heard_key(heard: str) -> str:
    """The same for spellings that differ only in case and punctuation."""
    return " ".join(map(fold, heard.split())) + re.sub(r"[^\d.%$']", "", heard.replace("’", "'")).strip(".")


def heard_keys(blocks: BlockSet, places: Places) -> np.ndarray:
    keys = np.empty(len(places.firsts), object)
    for block, origin, here in blocks.by_block(places.firsts):
        texts = texts_over(block, places.firsts[here] - origin, places.lasts[here] - origin)
        known = {text: heard_key(bare(text)) for text in set(texts)}
        keys[here] = [known[text] for text in texts]
    return keys.astype(str)
