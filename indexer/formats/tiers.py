"""Which of an annotator's tiers are speech, and whose. Praat and ELAN let a tier have any name."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

from saidwhen.indexer.formats.tokens import cue
from saidwhen.indexer.loops import WORD
from saidwhen.indexer.model.transcript import Kind, Token, Transcript

MAX_TIERS = 1000
MEAN_PHONE_LETTERS = 2
# A tier whose intervals so often begin and end with another's is about that one.
ALIGNED_SHARE, SAME_SECONDS = 0.8, 0.011
TURN_PAUSE_SECONDS = 0.3


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^\W\d_])(?:{pattern})(?![^\W\d_])", re.IGNORECASE)


WORD_TIER = _words("words?|wort|wörter|mots?|palabras?|parol[ae]|ort|tokens?")
_PHONE_TIER = _words(r"(?:ph|f)on(?:e|s|es|os?|em\w*|èm\w*|et\w*|ét\w*|o?log\w*|align)?|mau|kan|ipa|seg(?:ments?)?")
_SYLLABLE_TIER = _words(r"syll(?:s|ab\w*)?")
# These are WebMAUS's where it has its tier of words too, and else somebody's initials.
_MAUS_WORDS, _MAUS_SOUNDS = _words("(?-i:ORT)"), _words("(?-i:KAN|KAS|MAS)")
_OTHER_TIER = _words("notes?|comments?|pos|gloss(?:es)?|translations?|tones?|pitch|events?|noises?|gestures?|gaze")


class Tier(NamedTuple):
    name: str
    tokens: list[Token]
    """In the order of time."""
    participant: str = ""


def to_transcript(tiers: Sequence[Tier]) -> Transcript:
    """The words, or else the phones."""
    tiers = [tier for tier in tiers if tier.tokens]
    if any(_MAUS_WORDS.search(tier.name) for tier in tiers):
        tiers = [tier for tier in tiers if not _MAUS_SOUNDS.search(tier.name)]
    phones = [tier for tier in tiers if _holds_phones(tier)]
    spoken = [
        tier._replace(tokens=[it for token in tier.tokens for it in cue(token.text, token.start, token.end)])
        for tier in tiers
        if WORD_TIER.search(tier.name) or not (_holds_phones(tier) or _OTHER_TIER.search(tier.name))
    ]
    if spoken := [tier for tier in spoken if tier.tokens]:
        return Transcript(tuple(_speech(spoken)))
    said = (it._replace(phonemes=(it.text.rstrip("012") or it.text,)) for it in _speech(phones))
    return Transcript(tuple(said), kind=Kind.PHONEME)


def _holds_phones(tier: Tier) -> bool:
    """By its name, if its texts bear that out: `Kan` and `phone caller` may be people."""
    lengths = [sum(map(str.isalpha, part)) for token in tier.tokens for part in token.text.split()]
    is_named = _PHONE_TIER.search(tier.name) and fmean(lengths) <= MEAN_PHONE_LETTERS
    return bool(is_named or _SYLLABLE_TIER.search(tier.name))


def _speech(tiers: Sequence[Tier]) -> list[Token]:
    """The finest tier of each speaker, a turn at a time."""
    kept: list[Tier] = []
    for tier in sorted(tiers, key=lambda tier: (not WORD_TIER.search(tier.name), -len(tier.tokens))):
        if not any(_is_about(tier, other) for other in kept):
            kept.append(tier)
    turns = [turn for tier in kept for turn in _turns(tier, _speaker(tier) if len(kept) > 1 else tier.participant)]
    return [token for turn in sorted(turns, key=lambda turn: turn[0].start or 0) for token in turn]


def _speaker(tier: Tier) -> str:
    return tier.participant or WORD_TIER.sub("", tier.name.split(" - ")[0]).strip(" -_@") or tier.name


def _is_about(tier: Tier, other: Tier) -> bool:
    """Whether it says the same again, or annotates it."""
    are_named = [bool(it.participant or " - " in it.name) for it in (tier, other)]
    if all(are_named) and _speaker(tier) != _speaker(other):
        return False
    starts, ends = [it.start or 0.0 for it in other.tokens], [it.end or 0.0 for it in other.tokens]
    aligned = repeated = total = 0
    for token in tier.tokens:
        start, end, words = token.start or 0.0, token.end or 0.0, WORD.findall(token.text.lower())
        low, high = bisect_right(ends, start + SAME_SECONDS), bisect_left(starts, end - SAME_SECONDS)
        theirs = {word for it in other.tokens[low:high] for word in WORD.findall(it.text.lower())}
        aligned += low < high and max(abs(starts[low] - start), abs(ends[high - 1] - end)) <= SAME_SECONDS
        repeated, total = repeated + sum(word in theirs for word in words), total + len(words)
    return aligned >= ALIGNED_SHARE * len(tier.tokens) or 2 * repeated > total


def _turns(tier: Tier, speaker: str) -> Iterator[list[Token]]:
    """So that what another says meanwhile does not break a phrase."""
    turn: list[Token] = []
    for token in tier.tokens:
        if turn and (token.start or 0) - (turn[-1].end or 0) > TURN_PAUSE_SECONDS:
            yield turn
            turn = []
        turn.append(token._replace(speaker=speaker or None))
    yield turn
