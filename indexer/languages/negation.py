"""Whether one phrase says the opposite of another that it resembles."""

from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel

from saidwhen.indexer.languages.base import Language

# Folded, as spellings are.
_NEGATORS = {
    "en": """not no non never neither nor none without cannot cant wont dont doesnt didnt isnt arent wasnt werent hasnt
        havent hadnt couldnt wouldnt shouldnt aint""",
    "ca": "no mai sense",
    "da": "ikke ingen aldrig uden",
    "de": "nicht kein keine keinen keinem keiner keines nie niemals ohne",
    "es": "no nunca jamas ningun ninguna sin",
    "fr": "pas non jamais aucun aucune sans",
    "it": "non mai nessun nessuna senza",
    "nb": "ikke ingen aldri uten",
    "nl": "niet geen nooit zonder",
    "pl": "nie nigdy bez",
    "pt": "nao nunca nenhum nenhuma sem",
    "ru": "не нет никогда без",
    "sv": "inte ingen aldrig utan",
    "tr": "degil yok",
    "uk": "не ніколи без",
}
_OPPOSITE_PREFIXES = [
    *(("", prefix) for prefix in ("un", "in", "im", "il", "ir", "non", "dis", "des", "on", "не")),
    *(("in", "de"), ("im", "ex"), ("in", "ex"), ("over", "under"), ("up", "down"), ("ac", "de")),
]
SHORTEST_ROOT = 4
FUNCTION_WORD_ZIPF = 5.3


def is_opposite(asked: Sequence[str], heard: Sequence[str], language: Language, sounds_alike: bool) -> bool:
    """Of spellings. Where the two sound alike, as `no` and `know` do, a negator that differs means nothing."""
    negators = set(_NEGATORS.get(language.code, "").split())
    for ours, theirs in _differences(asked, heard):
        if any(_are_opposites(one, other, language) for one in ours for other in theirs):
            return True
        surplus = sum(word in negators for word in theirs) - sum(word in negators for word in ours)
        # In place of a name, a negator is only a part of its sound: `no bull` for `Noble`.
        is_added = surplus > 0 and all(language.commonness(word) >= FUNCTION_WORD_ZIPF for word in ours)
        if (surplus < 0 or is_added) and not (sounds_alike and ours and theirs):
            return True
    return False


def _differences(asked: Sequence[str], heard: Sequence[str]) -> list[tuple[Sequence[str], Sequence[str]]]:
    stretches, ours, theirs = [], 0, 0
    for block in Indel.opcodes(asked, heard).as_matching_blocks():
        if (ours, theirs) != (block.a, block.b):
            stretches.append((asked[ours : block.a], heard[theirs : block.b]))
        ours, theirs = block.a + block.size, block.b + block.size
    return stretches


@lru_cache(maxsize=4096)
def _are_opposites(one: str, other: str, language: Language) -> bool:
    for first, second in ((one, other), (other, one)):
        for prefix, opposite in _OPPOSITE_PREFIXES:
            if second.startswith(opposite) and first.startswith(prefix) and len(first) - len(prefix) >= SHORTEST_ROOT:
                roots, stem = (first[len(prefix) :], second[len(opposite) :]), language.morphology.stem
                if stem(roots[0]) == stem(roots[1]) and language.commonness(first):
                    return True
    return False
