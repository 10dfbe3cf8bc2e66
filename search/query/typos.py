"""Typing errors: an uncommon word that is a slip away from one that the archive has, or sounds the same."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.languages import Language, fold, get_language
from saidwhen.indexer.languages.frequency import common_words, fine_commonness
from saidwhen.indexer.languages.spelling import INNER_CAPITAL
from saidwhen.search.blocks import Scope, entries
from saidwhen.search.blocks.block import BINS_PER_WORD
from saidwhen.search.query.parsing import PRONUNCIATION, TYPED_WORD, phonemes_of

# In letters. A shorter word is a slip away from many, and a long one from few, so that a single use of it will do.
SHORTEST, SHORTEST_SLIP, LONG = 4, 5, 6
# In uses, as a mean over the recognizers. So many make a word of one that no list has.
SOME, OFTEN, ESTABLISHED = 0.5, 1.5, 2.5
# A word that the archive has is still taken for one that sounds the same, if that has this many times its uses.
OUTNUMBERED = 5
# In Zipf units. A commoner word than this is meant as it is typed.
KNOWN = 3.3
LISTED = 3.0
# The lists hold common slips too, but they are rare, and far rarer than their words. Names are seldom both.
RAREST_NAME, SLIP_GAP = 1.7, 3.6
# A name may sound like a very common word, as `Xero` does.
COMMONEST_HOMOPHONE = 5.0
# A name in the dictionary is taken for another word only if the archive has so many times that word's usual share.
OVERUSE = 5
_DOUBLED = re.compile(r"(.)\1+")


def correct(text: str, scopes: Sequence[Scope]) -> str | None:
    """The text with each mistyped word as the archive has it, or None if there is none."""
    spaced = [scope for scope in scopes if get_language(scope.block.language).word_separator]
    if PRONUNCIATION.search(text) or not spaced:
        return None
    corrected = TYPED_WORD.sub(lambda typed: _meant(typed[0], spaced) or typed[0], text)
    return None if corrected == text else corrected


def _meant(typed: str, scopes: Sequence[Scope]) -> str | None:
    spelling, languages = fold(typed), [get_language(scope.block.language) for scope in scopes]
    if len(spelling) < SHORTEST or any(it.commonness(spelling) >= KNOWN for it in set(languages)):
        return None
    if INNER_CAPITAL.search(typed):
        return None
    pairs = list(zip(scopes, languages, strict=True))
    keys = {language: entries.keys_of(language.plain(spelling)) for language in set(languages)}
    own = sum(float(entries.votes_for(scope, entries.look_up(scope.block, keys[it])).sum()) for scope, it in pairs)
    uses, texts = defaultdict[tuple[str, str], float](float), defaultdict[tuple[str, str], float](float)
    for scope, language in pairs:
        for other, text, count in _neighbours(spelling, scope, language):
            uses[other, language.code] += count
            texts[other, text] += count
    likeliest = sorted(uses.items(), key=lambda it: (_oddness(spelling, it[0][0]), -round(it[1], 6), it[0]))
    for (other, code), count in likeliest:
        language = get_language(code)
        least = max(OUTNUMBERED * own, OVERUSE * language.is_in_dictionary(spelling) * _usual_uses(other, code, scopes))
        if count >= least and _is_meant(spelling, other, count, not own, language):
            text = max(sorted(it for own, it in texts if own == other), key=lambda it: round(texts[other, it], 6))
            return text.lower() if typed.islower() else text
    return None if own else _listed(spelling, sorted({it.code for it in languages}))


def _usual_uses(spelling: str, code: str, scopes: Sequence[Scope]) -> float:
    """In as much speech as the archive has."""
    words = sum(scope.bins for scope in scopes if scope.block.language == code) / BINS_PER_WORD
    return float(words * 10 ** (fine_commonness(code, spelling) - 9))


def _oddness(typed: str, other: str) -> tuple[bool, bool]:
    """People often mistake whether a letter is doubled, and seldom the first letter."""
    return _DOUBLED.sub(r"\1", typed) != _DOUBLED.sub(r"\1", other), typed[0] != other[:1]


def _listed(typed: str, codes: Sequence[str]) -> str | None:
    """The commonest word that is a slip away from a long one in no list. The recognizers may have missed it."""
    if len(typed) <= LONG or any(fine_commonness(code, typed) for code in codes):
        return None
    found = (
        process.extractOne(typed, _beginning(code, typed[0]), scorer=OSA.distance, score_cutoff=1) for code in codes
    )
    return next((it[0] for it in found if it), None)


@lru_cache(maxsize=256)
def _beginning(code: str, letter: str) -> list[str]:
    return [word for word in common_words(code) if word[0] == letter and word.isalpha()]


def _neighbours(spelling: str, scope: Scope, language: Language) -> Iterator[tuple[str, str, float]]:
    """The spelling, text and uses of each word within two edits, and of its singular."""
    block, letters = scope.block, np.frombuffer(bytearray(spelling.encode()), np.uint8)
    near = entries.near(block, letters, 2 * round(len(letters) / len(spelling)))
    words = entries.words_at(block, near[~block.vocabulary.possessive[near]])
    alike = [(entry, ways) for entry, other, text in words if (ways := _ways(spelling, other, text, language))]
    counts = entries.votes_for(scope, [entry for entry, _ in alike]).tolist()
    return ((*way, count) for (_, ways), count in zip(alike, counts, strict=True) for way in ways)


@lru_cache(maxsize=4096)  # every block has much the same words
def _ways(typed: str, other: str, text: str, language: Language) -> list[tuple[str, str]]:
    is_slip = [OSA.distance(typed, it) <= 1 for it in (other, other[:-1])]
    if not (any(is_slip) or _sound_alike(typed, other, language)):
        return []
    text = re.sub(r"^\W+|\W+$", "", text)
    text = text if fold(text) == other else other
    is_plural = is_slip[1] and language.commonness(other[:-1]) and language.morphology.is_form(other[:-1], other)
    return [(other, text), (other[:-1], text[:-1])] if is_plural else [(other, text)]


def _is_meant(typed: str, other: str, uses: float, is_absent: bool, language: Language) -> bool:
    own, theirs = fine_commonness(language.code, typed), fine_commonness(language.code, other)
    if language.morphology.is_form(typed, other):
        return False
    is_slip = is_absent and OSA.distance(typed, other) == 1 and len(typed) >= SHORTEST_SLIP
    # Many short names are one other letter away from a common word.
    is_slip &= (typed[0] in other[:2] or len(typed) > LONG) and (set(typed) <= set(other) or len(typed) >= LONG)
    if is_slip:
        needed = ESTABLISHED if theirs < RAREST_NAME else SOME if len(typed) >= LONG and theirs >= LISTED else OFTEN
        if uses >= needed and (not own or (own < RAREST_NAME and theirs - own >= SLIP_GAP)):
            return True
    # Two letters that are swapped seldom make a name.
    if is_slip and len(typed) > LONG and sorted(typed) == sorted(other) and theirs > own + 1:
        return uses >= SOME
    is_likely = own < theirs and (theirs < COMMONEST_HOMOPHONE or len(typed) > LONG)
    # The rules for pronouncing take the first letter of `tshirt` for a silent one.
    return uses >= ESTABLISHED and is_likely and typed[1:] != other and _sound_alike(typed, other, language)


@lru_cache(maxsize=4096)
def _sound_alike(typed: str, other: str, language: Language) -> bool:
    # Words that sound the same nearly always begin or end alike, and pronouncing takes long.
    if typed[0] != other[:1] and typed[-2:] != other[-2:]:
        return False
    with suppress(InputError):
        return phonemes_of(language.speak([other])[0]) == phonemes_of(language.speak([typed])[0])
    return False
