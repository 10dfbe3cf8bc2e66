"""Measure the guesses at unknown words on the rare dictionary words, mostly names, that the letter model never saw.

python -m benchmarks.letter_accuracy
"""

from collections.abc import Callable

from rapidfuzz.distance import Levenshtein

from benchmarks.letter_model import is_held_out
from saidwhen.indexer.languages.english.dictionary import look_up, sorted_lines
from saidwhen.indexer.languages.english.pronunciation import by_espeak, by_model
from saidwhen.indexer.languages.frequency import zipf_frequency
from saidwhen.indexer.languages.readings import Phonemes

GUESSERS: dict[str, Callable[[str], list[Phonemes]]] = {
    "eSpeak NG": by_espeak,
    "letter model": lambda word: by_model(word)[:1],
    "closest of the model's two best and eSpeak NG": lambda word: by_model(word)[:2] + by_espeak(word),
}


def held_out_words() -> list[str]:
    words = (line.split()[0].decode() for line in sorted_lines())
    return [word for word in words if word.isalpha() and is_held_out(word) and not zipf_frequency("en", word)]


def phoneme_error_rate(words: list[str], guess: Callable[[str], list[Phonemes]]) -> float:
    errors = total = 0
    for word in words:
        truths = look_up(word)
        errors += min(Levenshtein.distance(guessed, truth) for guessed in guess(word) or [()] for truth in truths)
        total += len(truths[0])
    return errors / total


if __name__ == "__main__":
    held_out = held_out_words()
    for name, guesser in GUESSERS.items():
        print(f"{name}: {phoneme_error_rate(held_out, guesser):.1%} of the phonemes of {len(held_out)} words are wrong")
