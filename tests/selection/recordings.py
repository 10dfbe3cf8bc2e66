"""Made-up recordings in which a few names are misheard."""

import random

from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Example, Kind, Token, Transcript
from tests.transcripts import timed, untimed

SENTENCES = [
    "we think that the market will be good for our business this year",
    "and then we had a very strong start to the second half",
    "people want to know how much more they can get from us",
    "so it is important to look at what has changed since last time",
    "there are many things that we still need to do in the next few months",
]
# What four recognizers make of a name that none of them knows.
MISHEARD = ["kowalczyk _ _", "cove all chick", "koval check _", "go valve sick"]
NAME = "zbigniew kowalczyk"


def plain(sentences, seed=0):
    return " ".join(random.Random(seed).choices(SENTENCES, k=sentences))


def call():
    """Four recognizers that agree, but for a name in the middle and one's `house` for `half` at the end."""
    endings = ["half", "half", "half", "house"]
    return [
        timed(f"{plain(8)} with {name} and {plain(8, seed=1)} in the first {ending} of the year", recognizer)
        for recognizer, name, ending in zip("abcd", MISHEARD, endings, strict=True)
    ]


def four_kinds(word, syllable, word_syllable, fragment):
    kinds = Kind.WORD, Kind.SYLLABLE, Kind.WORD_SYLLABLE, Kind.FRAGMENT
    return [
        timed(text, kind.value, kind=kind)
        for text, kind in zip((word, syllable, word_syllable, fragment), kinds, strict=True)
    ]


def in_subwords(output, kind):
    """The same sounds, a syllable or a phoneme to a token."""
    english, tokens = get_language("en"), []
    for token, reading in zip(output.tokens, english.speak([token.text for token in output.tokens]), strict=True):
        parts = ["_".join(part) for word in reading for part in english.syllables(word.phonemes)]
        parts = "_".join(parts).split("_") if kind is Kind.PHONEME else parts
        step = (token.end - token.start) / len(parts)
        tokens += [Token(it, token.start + n * step, token.start + (n + 1) * step) for n, it in enumerate(parts)]
    return Transcript(tuple(tokens), kind.value, kind)


def lecture(kinds):
    """Only the subword recognizers hear the name. None gives confidences or scores."""

    def heard(name, **details):
        return timed(f"{plain(8)} _ with {name} and _ {plain(8, seed=1)}", **details)

    return [
        heard("big new cove all chick", recognizer=kind.value, kind=kind)
        if kind in (Kind.WORD, Kind.WORD_SYLLABLE)
        else in_subwords(heard(f"{NAME} _ _ _"), kind)
        for kind in kinds
    ]


def examples(count=8):
    """A lone recognizer writes `people` for each new name, and nowhere else. The references have no times."""
    chance = random.Random(0)
    made = []
    for number in range(count):
        said, heard = [], []
        for sentence in chance.choices(SENTENCES[:2], k=60):
            said += [sentence, "p" + chance.choice(["eep", "ip", "eeb"]) + chance.choice(["ola", "ul", "olo"])]
            heard += [sentence, "people"]
        made.append(Example(f"call{number}", "en", (timed(" ".join(heard)),), untimed(" ".join(said))))
    return made
