"""Speech that is written in a script which its recording's language can't read. It gets a network of its own."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from saidwhen.indexer.languages.codes import LANGUAGES
from saidwhen.indexer.languages.identifying import UNSPACED, identify, scripts_of
from saidwhen.indexer.model.transcript import Kind, Token, Transcript

# Less is a stray word or symbol, as Whisper writes over noise.
LEAST_BYTES = 18
OWN = ""
_OF_WORDS = (None, Kind.WORD)

Words = list[tuple[str, str]]
"""A token's, each with its foreign script, or OWN."""


def word_texts(transcripts: Sequence[Transcript]) -> list[str]:
    return [token.text for it in transcripts if it.rank == 1 for token in it.tokens if _is_words(token, it)]


def foreign_languages(transcripts: Sequence[Transcript], language: str) -> dict[str, str]:
    """By script."""
    by_script = defaultdict(list)
    transcripts = [it for it in transcripts if not "".join(map(attrgetter("text"), it.tokens)).isascii()]
    for text in word_texts(transcripts):
        for word in () if text.isascii() else text.split():
            if script := _script(word, language):
                by_script[script].append(word)
    enough = {script: own for script, own in sorted(by_script.items()) if len("".join(own).encode()) >= LEAST_BYTES}
    return {script: code for script, own in enough.items() if (code := identify(own, language)) != language}


def by_language(transcripts: Sequence[Transcript], language: str) -> Mapping[str, Sequence[Transcript]]:
    """The transcripts with each language's words, the recording's own first. Tokens keep their positions."""
    if not (foreign := foreign_languages(transcripts, language)):
        return {language: transcripts}
    words = [list(_words(it, language)) for it in transcripts]
    parts = {language: [_own_part(it, own, foreign) for it, own in zip(transcripts, words, strict=True)]}
    for script, code in foreign.items():
        parts[code] = [_foreign_part(it, own, script) for it, own in zip(transcripts, words, strict=True)]
    return parts


def _is_words(token: Token, transcript: Transcript) -> bool:
    return transcript.kind in _OF_WORDS and not (token.phonemes or token.looped)


def _script(word: str, language: str) -> str:
    others = scripts_of(word) - LANGUAGES[language].scripts
    return "CJK" if others & UNSPACED else min(others, default=OWN)


def _words(transcript: Transcript, language: str) -> Iterator[Words]:
    """A number is in the language of the word before it."""
    script = OWN
    for token in transcript.tokens:
        texts = token.text.split() if _is_words(token, transcript) else []
        yield [(it, script := _script(it, language) if _has_letters(it) else script) for it in texts]


def _own_part(transcript: Transcript, words: Sequence[Words], foreign: Mapping[str, str]) -> Transcript:
    """Foreign words are silent in it anyway, and stay, so that a wrong language is still refused."""

    def kept(token: Token, own: Words) -> Token:
        texts = [text for text, script in own if script not in foreign or _has_letters(text)]
        return token if len(texts) == len(own) else token._replace(text=" ".join(texts))

    return replace(transcript, tokens=tuple(map(kept, transcript.tokens, words)))


def _foreign_part(transcript: Transcript, words: Sequence[Words], wanted: str) -> Transcript:
    def kept(token: Token, own: Words) -> Token:
        text = " ".join(text for text, script in own if script == wanted)
        return Token(text, token.start, token.end, token.confidence, speaker=token.speaker)

    return replace(transcript, tokens=tuple(map(kept, transcript.tokens, words)))


def _has_letters(word: str) -> bool:
    return any(map(str.isalpha, word))
