"""Noticing a transcript in another script that was taken for Windows-1252."""

import re
from collections.abc import Iterable, Sequence

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.text import gunzip
from saidwhen.indexer.model.transcript import Transcript

# A word of accented Latin letters alone is rare, and short where it is real, as `þú` is.
ONLY_ACCENTED = re.compile(r"\W*([\xa1-\xff]{2,})\W*")
LONGEST_REAL = 3


def check_legible(transcripts: Sequence[Transcript], files: Iterable[bytes], name: str) -> None:
    """`files` are what the transcripts were read from. Words that they spell in Unicode are taken as they are."""
    words = " ".join(token.text for transcript in transcripts[:100] for token in transcript.tokens[:100]).split()
    odd = [match[1] for word in words if (match := ONLY_ACCENTED.fullmatch(word))]
    longest = max(odd, key=len, default="")
    is_garbled = 2 * len(odd) > len(words) and len(longest) > LONGEST_REAL
    if is_garbled and any(longest.encode("cp1252") in gunzip(data, name) for data in files):
        raise InputError(
            f"{name}: words such as {quoted(longest)} seem to be in a code page for another script, "
            "such as Windows-1251. Name the recording's language, or save the file as UTF-8."
        )
