"""Terms to train on, drawn from the references: mostly the rare words and phrases that people search for."""

import random
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Language
from saidwhen.indexer.languages.frequency import common_words
from saidwhen.search.training.references import Reference

RARE_ZIPF, FUNCTION_ZIPF = 3.3, 5.4
SHORT_LETTERS = 4
SHARES = {
    "rare word": 0.25,
    "rare phrase": 0.3,
    "word": 0.1,
    "phrase": 0.1,
    "common word": 0.003,
    "common phrase": 0.047,
    "unspoken phrase": 0.2,
    "unspoken word": 0.2,
    "unspoken short word": 0.1,
}


def draw_terms(references: Sequence[Reference], language: Language, count: int, chance: random.Random) -> list[str]:
    pools: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for reference in references:
        zipfs = [language.commonness(spelling) for spelling in reference.spellings]
        # Numbers are said in many ways, so the reference's text is no sure sign of what was said.
        is_plain = [word.text.rstrip(".,?!").replace("'", "").isalpha() for word in reference.words]
        for first in range(len(zipfs)):
            for stop in range(first + 1, min(len(zipfs), first + 4) + 1):
                if not is_plain[stop - 1] or (stop - first > 2 and chance.random() < 0.7):
                    break
                pools[_class_of(zipfs[first:stop])].add(tuple(reference.spellings[first:stop]))
    # Half of a name is often somebody else's.
    spoken = sorted(pools["rare phrase"] | pools["phrase"])
    halves = ((chance.choice(spoken)[0], chance.choice(spoken)[-1]) for _ in spoken[:count])
    pools["unspoken phrase"] = set(halves)
    # Without these, the model would learn that `cat` must be somewhere, and take `bat` for it.
    spellings = {spelling for reference in references for spelling in reference.spellings}
    unspoken = [word for word in common_words(language.code) if word.isalpha() and word not in spellings]
    for word in chance.sample(unspoken, min(len(unspoken), count)):
        with suppress(InputError):  # the lists hold some words in other scripts
            language.readings(word)
            pools["unspoken short word" if len(word) <= SHORT_LETTERS else "unspoken word"].add((word,))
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
