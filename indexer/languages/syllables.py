"""Syllables by the maximal onset principle."""

from collections.abc import Callable
from itertools import pairwise

from saidwhen.indexer.languages.readings import Phonemes

LONGEST_ONSET = 3


def split_syllables(
    phonemes: Phonemes,
    is_vowel: Callable[[str], bool],
    is_onset: Callable[[Phonemes], bool],
    glides: frozenset[str] = frozenset(),
) -> list[Phonemes]:
    """Each vowel takes as many of the consonants before it as may begin a syllable.

    `glides` are vowels that share a syllable with a vowel beside them.
    """
    cuts = [0]
    for previous, vowel in pairwise(i for i, phoneme in enumerate(phonemes) if is_vowel(phoneme)):
        if vowel == previous + 1 and not glides.isdisjoint(phonemes[previous : vowel + 1]):
            continue
        starts = range(max(previous + 1, vowel - LONGEST_ONSET), vowel)
        cuts.append(next((start for start in starts if is_onset(phonemes[start:vowel])), vowel))
    return [phonemes[start:end] for start, end in pairwise([*cuts, len(phonemes)]) if start < end]
