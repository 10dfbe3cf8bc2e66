"""Terms to train on, drawn from the references: mostly the rare words and phrases that people search for."""

import random
from collections import defaultdict
from collections.abc import Sequence

from indexer.languages import Language
from search.training.said import Said

RARE_ZIPF, FUNCTION_ZIPF = 3.3, 5.4
SHARES = {
    "rare word": 0.25,
    "rare phrase": 0.3,
    "word": 0.1,
    "phrase": 0.1,
    "common word": 0.003,
    "common phrase": 0.047,
    "unspoken phrase": 0.2,
}


def draw_terms(saids: Sequence[Said], language: Language, count: int, chance: random.Random) -> list[str]:
    pools: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for said in saids:
        zipfs = [language.commonness(spelling) for spelling in said.spellings]
        # Numbers are said in many ways, so the reference's wording is no sure sign of what was said.
        is_plain = [word.text.rstrip(".,?!").replace("'", "").isalpha() for word in said.words]
        for first in range(len(zipfs)):
            for stop in range(first + 1, min(len(zipfs), first + 4) + 1):
                if not is_plain[stop - 1] or (stop - first > 2 and chance.random() < 0.7):
                    break
                pools[_class_of(zipfs[first:stop])].add(tuple(said.spellings[first:stop]))
    # Half of a name is often somebody else's.
    spoken = sorted(pools["rare phrase"] | pools["phrase"])
    halves = ((chance.choice(spoken)[0], chance.choice(spoken)[-1]) for _ in spoken[:count])
    pools["unspoken phrase"] = set(halves)
    drawn = [
        words
        for name, share in SHARES.items()
        for words in chance.sample(sorted(pools[name]), min(len(pools[name]), round(share * count)))
    ]
    return list(dict.fromkeys(map(language.word_separator.join, drawn)))


def _class_of(zipfs: Sequence[float]) -> str:
    ends = max(zipfs[0], zipfs[-1])
    rarity = "common " if ends >= FUNCTION_ZIPF else "rare " if min(zipfs) < RARE_ZIPF else ""
    return rarity + ("word" if len(zipfs) == 1 else "phrase")
