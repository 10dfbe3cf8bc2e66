"""Terms to train on, drawn from the references: rare words and phrases, and what people type every day."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Language
from saidwhen.indexer.languages.frequency import common_words
from saidwhen.search.training.references import Reference

RARE_ZIPF, FUNCTION_ZIPF = 3.3, 5.4
SHORT_LETTERS = 4
SHARES = {
    "rare word": 0.25,
    "rare phrase": 0.25,
    "word": 0.15,
    "phrase": 0.15,
    "common word": 0.003,
    "common phrase": 0.047,
    "number": 0.04,
    "unspoken phrase": 0.2,
    "unspoken word": 0.2,
    "unspoken short word": 0.1,
    "unspoken number": 0.02,
    "unspoken quotation": 0.04,
}
QUOTATION_WORDS = range(6, 21)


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
                pools[_class_of(zipfs[first:stop])].add(tuple(reference.typed[first:stop]))
        pools["number"].update(_numbers(reference, language))
    # Half of a name is often somebody else's.
    spoken = sorted(pools["rare phrase"] | pools["phrase"])
    pools["unspoken phrase"] = {(chance.choice(spoken)[0], chance.choice(spoken)[-1]) for _ in spoken[:count]}
    pools["unspoken number"] = {_with_another_digit(words, chance) for words in sorted(pools["number"])}
    # People also type a sentence of which only a few words were said.
    for _ in range(round(SHARES["unspoken quotation"] * count)):
        parts = [_passage(references, chance.randint(2, 4), chance) for _ in range(chance.randint(3, 5))]
        pools["unspoken quotation"].add(
            tuple(word for number, span in parts for word in references[number].typed[span])
        )
    # Without these, the model would learn that `cat` must be somewhere, and take `bat` for it.
    spellings = {spelling for reference in references for spelling in reference.typed}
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


def draw_quotations(
    references: Sequence[Reference], language: Language, count: int, chance: random.Random
) -> Iterator[tuple[str, int, slice]]:
    """Passages as people remember them, with up to a quarter of the words wrong. Each has its reference and words."""
    for _ in range(count):
        number, span = _passage(references, chance.choice(QUOTATION_WORDS), chance)
        # A reference may write a number without its point or sign, and then it is not what was said.
        if any(character.isdecimal() for word in references[number].words[span] for character in word.text):
            continue
        words = references[number].typed[span]
        for _ in range(chance.randint(0, len(words) // 4)):
            at, other = chance.randrange(len(words)), chance.choice(references[number].typed)
            words[at : at + 1] = chance.choice([[], [other], [other], [words[at], other]])
        yield language.word_separator.join(words), number, span


def _passage(references: Sequence[Reference], length: int, chance: random.Random) -> tuple[int, slice]:
    number = chance.randrange(len(references))
    first = chance.randrange(max(1, len(references[number].words) - length))
    return number, slice(first, min(first + length, len(references[number].words)))


def _numbers(reference: Reference, language: Language) -> Iterator[tuple[str, ...]]:
    texts = [word.text.rstrip(".,?!") for word in reference.words if word.text]
    for text, following in zip(texts, [*texts[1:], ""], strict=True):
        if any(map(str.isdecimal, text)):
            yield (text, following) if following in language.numerals.scales else (text,)


def _with_another_digit(words: tuple[str, ...], chance: random.Random) -> tuple[str, ...]:
    at = chance.choice([at for at, character in enumerate(words[0]) if character.isdecimal()])
    return (f"{words[0][:at]}{chance.randint(1, 9)}{words[0][at + 1 :]}", *words[1:])


def _class_of(zipfs: Sequence[float]) -> str:
    ends = max(zipfs[0], zipfs[-1])
    rarity = "common " if ends >= FUNCTION_ZIPF else "rare " if min(zipfs) < RARE_ZIPF else ""
    return rarity + ("word" if len(zipfs) == 1 else "phrase")
