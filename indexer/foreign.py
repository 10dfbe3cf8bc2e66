"""Speech that is written in a script which its recording's language can't read. It gets a network of its own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from saidwhen.indexer.languages.codes import LANGUAGES
from saidwhen.indexer.languages.identifying import UNSPACED, identify, scripts_of
from saidwhen.indexer.model.transcript import Kind, Token, Transcript

# Less is a stray word or symbol, as Whisper writes over noise.
LEAST_BYTES = 18


def word_texts(transcripts: Sequence[Transcript]) -> list[str]:
    return [token.text for it in transcripts if it.rank == 1 for token in it.tokens if _is_words(token, it)]


def foreign_parts(transcripts: Sequence[Transcript], language: str) -> Iterator[tuple[str, list[Transcript]]]:
    """For each other script, its language and the transcripts with only its words. Tokens keep their positions."""
    known = LANGUAGES[language].scripts
    by_script = defaultdict(list)
    for text in word_texts(transcripts):
        for script, run in _runs(text, known):
            by_script[script].append(run)
    for script, runs in sorted(by_script.items()):
        if len("".join(runs).encode()) >= LEAST_BYTES and (code := identify(runs, language)) != language:
            yield code, [_part(it, script, known) for it in transcripts]


def _is_words(token: Token, transcript: Transcript) -> bool:
    return transcript.kind in (None, Kind.WORD) and not (token.phonemes or token.looped)


def _runs(text: str, known: frozenset[str]) -> Iterator[tuple[str, str]]:
    """The stretches of a text that are in other scripts, each with its script."""

    def script_of(word: str) -> str:
        others = scripts_of(word) - known
        return "CJK" if others & UNSPACED else min(others, default="")

    if not text.isascii():
        yield from ((script, " ".join(words)) for script, words in groupby(text.split(), script_of) if script)


def _part(transcript: Transcript, script: str, known: frozenset[str]) -> Transcript:
    def kept(token: Token) -> Token:
        runs = _runs(token.text, known) if _is_words(token, transcript) else ()
        text = " ".join(run for own, run in runs if own == script)
        return Token(text, token.start, token.end, token.confidence, speaker=token.speaker)

    return replace(transcript, tokens=tuple(map(kept, transcript.tokens)))
