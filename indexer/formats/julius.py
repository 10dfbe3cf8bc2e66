"""Julius: its log or -outfile results, and its module messages."""

from collections import Counter, defaultdict
from pathlib import PureWindowsPath

from saidwhen.indexer.formats import julius_log, julius_module
from saidwhen.indexer.formats.julius_result import JuliusResult
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, Hypotheses, ranked, shifted, span
from saidwhen.indexer.model.transcript import Transcript

_ONLY_JAPANESE = {"N", "a:", "i:", "u:", "e:", "o:", "by", "dy", "gy", "hy", "ky", "my", "ny", "py", "ry"}
_JAPANESE = _ONLY_JAPANESE | {"ch", "sh", "ts", "ty", "zy", *"aiueobdfghjkmnpqrstwyz"}


def read(source: TextFile) -> list[Transcript]:
    is_module = "<RECOGOUT" in source.text or "<RECOGFAIL" in source.text
    results = (julius_module if is_module else julius_log).results(source)
    if not any(tokens for result in results for tokens in result.hypotheses):
        raise FormatError(
            "Julius recognized no words: each search failed or its input was rejected. "
            "Check the audio's format and the models, and run it again"
        )
    by_audio: dict[str, list[JuliusResult]] = defaultdict(list)
    for result in results:
        by_audio[result.audio].append(result)
    stems = Counter(PureWindowsPath(audio).stem for audio in by_audio)
    language = _language(results)
    transcripts = []
    for audio, own in by_audio.items():
        stem = PureWindowsPath(audio).stem
        recording = "" if len(by_audio) == 1 else stem if stems[stem] == 1 else audio
        hypotheses = ranked(_end_to_end(own), recording=recording, language=language)
        transcripts += [one for one in hypotheses if one.tokens]
    return transcripts


def _language(results: list[JuliusResult]) -> str:
    """Julius names no language, but the phone set of its Japanese kits is like no other."""
    tokens = (token for result in results for hypothesis in result.hypotheses for token in hypothesis)
    phones = {phone for token in tokens for phone in token.phonemes or ()}
    return "ja" if phones & _ONLY_JAPANESE and phones <= _JAPANESE else ""


def _end_to_end(results: list[JuliusResult]) -> list[Hypotheses]:
    """Frames start again from zero at each input."""
    segments = []
    offset = 0.0
    for result in results:
        offset = max(offset, result.start)
        span(offset, offset + result.seconds)  # refuses a time past the limit
        segments.append([shifted(tokens, offset) for tokens in result.hypotheses])
        offset += result.seconds
    return segments
