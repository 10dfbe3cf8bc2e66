"""The pronunciations of one English word: listed, derived from listed words, spelled out, or guessed."""

import re
from collections.abc import Iterator

from saidwhen.indexer.languages.caching import cached_if_short
from saidwhen.indexer.languages.english.arpabet import from_ipa, phoneme_table
from saidwhen.indexer.languages.english.dictionary import look_up
from saidwhen.indexer.languages.english.letter_model import shipped_model
from saidwhen.indexer.languages.frequency import zipf_frequency
from saidwhen.indexer.languages.readings import Phonemes

LONGEST_WORD = 40
"""A longer run of letters is no word, and only its beginning is said."""
LONGEST_ACRONYM = 5
SHORTEST_STEM = 4

# What the dictionary lacks, or lists in an order that doesn't suit today's speech. These come first.
_ADDITIONS = phoneme_table(
    """
    ai=EY+AY re=R+IY covid=K+OW+V+IH+D ebit=IY+B+IH+T ebitda=IY+B+IH+T+D+AA capex=K+AE+P+EH+K+S opex=AA+P+EH+K+S
    gaap=G+AE+P saas=S+AE+S ios=AY+OW+EH+S wifi=W+AY+F+AY mhm=AH+M+HH+AH+M mm=AH+M mmm=AH+M uhm=AH+M umm=AH+M uhh=AH
    erm=ER+M hm=HH+AH+M shh=SH www=D+AH+B+AH+L+Y+UW+D+AH+B+AH+L+Y+UW+D+AH+B+AH+L+Y+UW
    """
)
_ALSO_INITIALS = frozenset({"it", "sec", "ups", "sap", "ira", "ada", "led", "ms", "id", "la", "pa", "un", "er", "eta"})
_SIBILANTS = frozenset({"S", "Z", "SH", "ZH", "CH", "JH"})
_VOICELESS = frozenset({"P", "T", "K", "F", "TH", "S", "SH", "CH"})
_SUFFIXES = phoneme_table("ing=IH+NG ly=L+IY ness=N+AH+S less=L+AH+S ment=M+AH+N+T ful=F+AH+L able=AH+B+AH+L ish=IH+SH")
_PREFIXES = phoneme_table(
    """re=R+IY de=D+IY un=AH+N non=N+AA+N pre=P+R+IY co=K+OW bio=B+AY+OW e=IY i=AY multi=M+AH+L+T+IY geo=JH+IY+OW"""
)
_ONSET = (
    "(?:[^aeiouy]|[bcfgkps]l|[bcdfgkptw]r|[bcdgkprstwz]h|s[ckmnpqtvw]|[dkt]w|kn|ps|ts|s[cpt]r|s?ch[lmnr]?|[st]hr|mc.)"
)
_CODA = "(?:[lmnrswhcg]?[^aeiouy]|[fkpx]t|[st]h|[lnrt]ch|[nr]th|ght|tz|[bdfptz]{2})s?"
_PRONOUNCEABLE = re.compile(f"{_ONSET}?[aeiouy]+(?:[^aeiouy]{{1,3}}[aeiouy]+)*(?:{_CODA})?")
_CONSONANTS = re.compile("[^aeiouy]*")


def pronunciations(word: str) -> Iterator[Phonemes]:
    """Likeliest first, and at least one. The later ones take more work, so ask only for those you need."""
    word = word[:LONGEST_WORD]
    if listed := _listed(word):
        yield from listed
        if word in _ALSO_INITIALS or (len(word) <= 3 and word.isalpha() and not zipf_frequency("en", word)):
            yield _letter_by_letter(word)
    elif word.endswith("'s"):
        yield from map(_with_s, pronunciations(word[:-2]))
    elif not word.isalpha():
        yield from pronunciations(word.replace("'", ""))
    elif _is_acronym(word):
        yield from _as_acronym(word)
    else:
        yield from _as_word(word)


def _listed(word: str) -> list[Phonemes]:
    return [_ADDITIONS[word], *look_up(word)] if word in _ADDITIONS else look_up(word)


def _is_acronym(word: str) -> bool:
    if len(word) <= 3 or _CONSONANTS.fullmatch(word):
        return True
    return len(word) <= LONGEST_ACRONYM and not _PRONOUNCEABLE.fullmatch(word)


def _as_acronym(word: str) -> Iterator[Phonemes]:
    ways = [_letter_by_letter(word)]
    if len(word) > 2 and word.endswith("s"):
        # `npls` is likelier a plural, and `cvs` is not.
        ways.insert(len(word) == 3, _with_s(_letter_by_letter(word[:-1])))
    yield from ways
    if not _CONSONANTS.fullmatch(word):
        yield from by_model(word)[:1]


def _as_word(word: str) -> Iterator[Phonemes]:
    yield from _inflected(word)
    yield from _with_initials(word)
    guesses = by_model(word)
    yield from guesses[:1]
    if len(word) <= 4:
        yield from _as_acronym(word)
    yield from _compound(word)
    yield from by_espeak(word)
    yield from guesses[1:2]
    yield from () if guesses else [_letter_by_letter(word)]


def _letter_by_letter(word: str) -> Phonemes:
    return tuple(phoneme for letter in word for phoneme in look_up(letter + ".")[0])


def _with_s(stem: Phonemes) -> Phonemes:
    return stem + (("IH", "Z") if stem[-1] in _SIBILANTS else ("S",) if stem[-1] in _VOICELESS else ("Z",))


def _with_ed(stem: Phonemes) -> Phonemes:
    return stem + (("IH", "D") if stem[-1] in ("T", "D") else ("T",) if stem[-1] in _VOICELESS else ("D",))


def _inflected(word: str) -> list[Phonemes]:
    if word.endswith("s") and not word.endswith("ss"):
        stems = [word[:-1], re.sub("(?<=[sxzh])es$", "", word), re.sub("ies$", "y", word)]
        return [_with_s(stem) for stem in _first_listed(stems, shortest=3)]
    if word.endswith("ed"):
        return [_with_ed(stem) for stem in _first_listed(_stems(word[:-2]))]
    suffix = next((suffix for suffix in _SUFFIXES if word.endswith(suffix)), None)
    if suffix is None:
        return []
    rest = word.removesuffix(suffix)
    stems = _stems(rest) if suffix[0] in "ai" else [re.sub("i$", "y", rest)]
    # `-ally` has one L.
    return [stem + _SUFFIXES[suffix][stem[-1] == _SUFFIXES[suffix][0] :] for stem in _first_listed(stems)]


def _stems(rest: str) -> list[str]:
    """What may have stood before a suffix that begins with a vowel: `hop-` is `hope`, and `hopp-` is `hop`."""
    with_e = [rest + "e", rest] if re.search("[^aeiou][aeiou][^aeiouwxy]$", rest) else [rest, rest + "e"]
    return [*with_e, re.sub(r"(.)\1$", r"\1", rest), re.sub("i$", "y", rest)]


def _first_listed(stems: list[str], shortest: int = SHORTEST_STEM) -> list[Phonemes]:
    return next(filter(None, (_listed(stem) for stem in stems if len(stem) >= shortest)), [])[:1]


def _with_initials(word: str) -> list[Phonemes]:
    """Consonants that no word begins or ends with are initials: `jpmorgan`, `viacomcbs`."""
    if _PRONOUNCEABLE.fullmatch(word):
        return []
    for size in (2, 3):
        if _CONSONANTS.fullmatch(word[:size] + word[size : size + 1]) and (rest := _first_listed([word[size:]], 5)):
            return [_letter_by_letter(word[:size]) + rest[0]]
        if _CONSONANTS.fullmatch(word[-size:]) and (rest := _first_listed([word[:-size]], 5)):
            return [rest[0] + _letter_by_letter(word[-size:])]
    return []


def _compound(word: str) -> list[Phonemes]:
    """The word as two common ones (`brighthouse`), or as a prefix and a common word (`irobot`)."""
    splits = []
    for cut in range(1, len(word) - 2):
        head, tail = word[:cut], word[cut:]
        is_prefix = head in _PREFIXES and len(tail) >= SHORTEST_STEM
        rarer = min(zipf_frequency("en", tail), 4 if is_prefix else zipf_frequency("en", head) * (cut >= 3))
        heads, tails = [_PREFIXES[head]] if is_prefix else _listed(head), _listed(tail)
        if rarer and heads and tails:
            splits.append((rarer, heads[0] + tails[0][heads[0][-1] == tails[0][0] :]))
    return [max(splits)[1]] if splits else []


@cached_if_short
def by_model(word: str) -> list[Phonemes]:
    return shipped_model().pronounce(word)


def by_espeak(word: str) -> list[Phonemes]:
    from saidwhen.indexer.languages.espeak import to_ipa

    written = " ".join(phoneme for symbol in to_ipa(word, "en-us") for phoneme in from_ipa(symbol) or ())
    # eSpeak writes the R of `ER` and of `AA R` again before a vowel.
    phonemes = tuple(re.sub(r"(ER|\bR) R\b", r"\1", written).split())
    return [phonemes] if phonemes else []
