"""Readings as plain strings."""

from saidwhen.indexer.languages import get_language


def spoken(text, code="en"):
    return tuple(word for reading in get_language(code).speak(text.split()) for word in reading)


def words_of(reading):
    return " ".join(word.spelling for word in reading)


def sounds_of(reading):
    return " ".join(phoneme for word in reading for phoneme in word.phonemes)


def sounds(text, code="en"):
    return sounds_of(spoken(text, code))


def query_sounds(query, code="en"):
    return [sounds_of(reading) for reading in get_language(code).readings(query)]


def syllables(text, code="en"):
    return [" ".join(syllable) for syllable in get_language(code).syllables(tuple(sounds(text, code).split()))]
