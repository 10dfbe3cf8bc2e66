"""Which format a file is in. Content decides; the name only says which reader should word the error."""

import re
from itertools import islice
from typing import Any

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.names import PROSE, extension, plain_name
from saidwhen.indexer.files.tables import HEADER_SEARCH_ROWS
from saidwhen.indexer.formats import captions, failed_jobs, kaldi_files, plain_text, timed_json, vosk
from saidwhen.indexer.formats.json_shapes import ANY
from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.text_file import TextFile, UnknownFormatError
from saidwhen.indexer.patterns import pattern

HEAD_CHARACTERS = 200_000
HEAD_LINES = 200

CURE = "Give the file as the recognizer wrote it, or as SRT, CTM or saidwhen's JSON (see docs/formats.md)"

_KALDI_BINARY = re.compile(rb"[!-~]{1,200} (?:\0B|\xd6\xfd\xb2\x7e)")
_JSON_START = pattern(rf"\s*+(?:{vosk.LOG_LINE}\s*+)*+" + r"(?:\{\s*+[\"'}]|\[\s*+(?:\{|\[\s*+[\[{]|\]\s*+\Z))")
_NUMBER = r"[-+]?(?:[0-9]++(?:[.,][0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]+)?"
_CTM_LINE = pattern(rf"\S+\s+\S+\s+(?:{_NUMBER}\s+{_NUMBER}|\*\s+\*)\s+\S+(?:\s+(?:{_NUMBER}|NA)(?:\s+\S+){{0,2}})?")
_CTM_TIMES = pattern(r"\S+\s+(?:[AB12]\s|\S+\s+[0-9]*[.,][0-9])")
_STM_LINE = pattern(rf"\S+\s+\S{{1,5}}\s+\S+\s+[0-9]+\.[0-9]+\s+[0-9]+\.[0-9]+(?:\s+(?!{_NUMBER}$).*)?")
_XML = r"\A\s*+(?:<[?!](?:--.*?--|[^>]*+)>\s*+){0,20}+"
# Compiled on use: most runs need only the first few.
_SIGNATURES = {
    "rev-nlp": r"(?i)\A\s*(?:\w+ ?\| ?)*(?:token ?\||\btoken *$(?<=\|token))",
    "vtt": r"\A\s*WEBVTT",
    "textgrid": r'\A\s*File type ?= ?"ooTextFile[^\n]*\s+(?:Object class ?= ?)?"TextGrid',
    "ass": r"(?i)^\s*\[(?:script info|v4\+? styles)\]|^\s*Dialogue: ?(?:Marked=)?[0-9]+,[0-9]+:",
    "sami": r"(?i)\A\s*<sami>",
    "ttml": rf"{_XML}<(?:\w+:)?(?:tt|timedtext|transcript)[\s>]",
    "elan": rf"{_XML}<ANNOTATION_DOCUMENT[\s>]",
    "microdvd": r"\A\s*\{[0-9]+\}\{[0-9]+\}",
    "mpl2": r"\A\s*\[[0-9]+\]\[[0-9]+\]",
    "sbv": f"^{captions.SBV_TIMING}",
    "srt": r"^[ \t]*[0-9]+:[0-9]+:[0-9]+(?:[,.:][0-9]+)?[ \t]*--?>[ \t]*[0-9:,.]+(?:[ \t]+\S+:\S+)*[ \t]*$",
    "timed-text": r"^\[[0-9:.,]+ --> [0-9:.,]+\]",
    "julius": r"^[ \t]*(?:sentence1:|<RECOGOUT|<RECOGFAIL|<search failed>|<input (?:rejected|teminated)"
    r"|-+ begin confusion network|STAT: (?:include config|jconf))",
    "htk-slf": r"^[ \t]*(?:(?:N|NODES)=[0-9]+[ \t]+(?:L|LINKS)=[0-9]|[IJ]=[0-9]+[ \t]+\w+=)",
    "kaldi-sausage": rf"^\S+[ \t]+\[[ \t]+\S+[ \t]+{_NUMBER}[ \t]+(?:\S+[ \t]+{_NUMBER}[ \t]+)*\]",
}
_BY_EXTENSION = {
    **{"ctm": "ctm", "nlp": "rev-nlp", "srt": "srt", "vtt": "vtt"},
    **{"slf": "htk-slf", "textgrid": "textgrid", "sau": "kaldi-sausage", "stm": "stm"},
    **{"ass": "ass", "ssa": "ass", "sbv": "sbv", "ttml": "ttml", "dfxp": "ttml", "eaf": "elan", "smi": "sami"},
}
_UTTERANCE_ID = pattern(r"(?=.*[0-9])(?=.*[A-Za-z_-])[\w.-]{2,200}(?<![.-])")
_PROSE_WORD = pattern(r"[^\w<{=|/\\]*+[^\W\d_][^=|/\\<>{},;0-9]*+[\W]*+|.*[\u0e00-\u9fff].*")
_FIGURE_OR_MARK = pattern(r"[$€£][0-9.,]+|[0-9.,]+%\W?|[0-9]{1,4}[.,:]?[*_]*|[\W_]+|[<\[(].*[>\])]:?|[0-9:]{4,8}")
_TEXT_ONLY_KEYS = {"text", "usage", "language", "duration", "task", "logprobs", "x_groq"}
_START_KEY = pattern(r"(?i)start|begin|timestamp|^time$|^t[s0]?$")
_TIMED_KEYS = {"start", "end"}


def refuse_binary_formats(data: bytes, name: str) -> None:
    if _KALDI_BINARY.match(data):
        raise InputError(f"{name}: this is a binary Kaldi archive. Re-run the Kaldi tool with ark,t: in place of ark:")
    if data.startswith(b"ooBinaryFile"):
        raise InputError(f"{name}: this is a binary Praat file. In Praat, choose Save as text file")


def is_json(source: TextFile) -> bool:
    return _JSON_START.match(source.text) is not None or (
        _extension(source.name) in ("json", "json3", "jsonl") and source.text.lstrip().startswith(("{", "["))
    )


def json_format(root: Node, name: str) -> str:
    if root.value in ([], {}):
        raise InputError(f"{name}: there are no words in this file, only an empty list or object")
    items = root.value[:HEAD_LINES] if isinstance(root.value, list) else []
    objects = [item for item in items if isinstance(item, dict)]
    found = _object_format(root.value) if isinstance(root.value, dict) else _stream_format(objects)
    if found != "native" and (shape := timed_json.shape_of(root)):
        found = shape.name
    elif root.at("results.0.alternatives.0.timestamps|result_index|results.0.result_index").value is not None:
        found = "ibm"
    elif not found and timed_json.holds_timed_texts(root):
        found = ANY.name
    failed_jobs.refuse(root.value, name, has_transcript=found is not None)
    if found is None:
        raise UnknownFormatError(f"{name}: JSON in an unknown format. {CURE}")
    return found


def refuse_unread_times(root: Node, found: str) -> None:
    """Texts in a list that have something like a start are not to be stored without their times."""
    nodes = [root]
    for node in nodes:  # grows as it goes
        if isinstance(node.value, list):
            nodes += islice(node, 1, 2) if len(node.value) > 1 else node
        elif isinstance(node.value, dict) and len(nodes) < HEAD_LINES:
            nodes += map(node.__getitem__, node.value)
            has_text = any(isinstance(node.value.get(key), str) for key in ANY.text.split("|"))
            for key in filter(_START_KEY.search, node.value if has_text and node is not root else ()):
                if node.value[key]:
                    raise node[key].error(f"these look like times, but {found}'s format has none here. {CURE}")


def _object_format(document: dict[str, Any]) -> str | None:
    keys = document.keys()
    response = document["response"] if isinstance(document.get("response"), dict) else document
    results = response.get("results")
    if "outputs" in keys:
        return "native"
    if isinstance(document.get("transcription"), list):
        return "whisper-cpp"
    if "monologues" in keys:
        return "vosk" if "terms" in _first(document["monologues"]) or "schemaVersion" in keys else "rev"
    if isinstance(results, dict) and results and all(re.match(r"\w+://", uri) for uri in results):
        return "google"
    if isinstance(results, dict) and response is document:
        return "deepgram" if "channels" in results else "aws" if results.keys() & {"items", "transcripts"} else None
    if "alternatives" in _first(results) or response.keys() & {"totalBilledTime", "total_billed_time"}:
        return "google"
    if keys & {"recognizedPhrases", "combinedPhrases"}:
        return "azure"
    if keys & {"audio_duration", "audio_url", "acoustic_model"} and keys & {"words", "text"}:
        return "assemblyai"
    if "text" in _first(document.get("words")) and "segments" not in keys and keys & {"status", "utterances"}:
        return "assemblyai"
    if _first(document.get("segments")).keys() & {"text", "words"} or document.get("segments") == []:
        return "whisper"
    if "word" in _first(document.get("words") or document.get("word_segments")):
        return "whisper"
    if "timestamp" in _first(document.get("chunks")) or ("text" in keys and keys <= _TEXT_ONLY_KEYS):
        return "whisper"
    return _stream_format([document])


def _stream_format(items: list[dict[str, Any]]) -> str | None:
    for item in items:
        if item.keys() & {"NBest", "RecognitionStatus"}:
            return "azure"
        if "alternatives" in _first([item.get("channel")]):
            return "deepgram"
        if "partial" in item or "word" in _first(item.get("result")) or "text" in _first(item.get("alternatives")):
            return "vosk"
        if item.keys() >= _TIMED_KEYS | {"content"}:
            return "vosk"
        if item.keys() >= _TIMED_KEYS and item.keys() & {"text", "word"}:
            return "whisper"
    return "vosk" if items and all(item.keys() == {"text"} for item in items) else None


def _first(items: object) -> dict[str, Any]:
    return items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else {}


def text_format(source: TextFile) -> str:
    head = source.text[:HEAD_CHARACTERS]
    stripped = map(str.strip, head.split("\n"))
    lines = list(islice((line for line in stripped if line and not line.startswith((";;", "#"))), HEAD_LINES))
    if 2 * sum(bool(_CTM_LINE.fullmatch(line) and _CTM_TIMES.match(line)) for line in lines) > len(lines):
        return "ctm"
    if 2 * sum(bool(_STM_LINE.fullmatch(line)) for line in lines) > len(lines):
        return "stm"
    for found, signature in _SIGNATURES.items():
        if re.search(signature, head, re.MULTILINE):
            return found
    if any(_is_timed_header(line) for line in lines[:HEADER_SEARCH_ROWS]):
        return "timed-text"
    ending = _extension(source.name)
    if ending in _BY_EXTENSION:
        return _BY_EXTENSION[ending]
    if ending in ("json", "jsonl"):
        raise InputError(f"{source.name}, line 1: not valid JSON, nor any other known format. {CURE}")
    if ending in PROSE | {"lrc"} and plain_text.has_times(TextFile(source.name, head)):
        return "text"
    if _is_kaldi_text(lines, source):
        return "kaldi-text"
    if ending in PROSE and _is_prose(lines):
        return "text"
    raise UnknownFormatError(f"{source.name}: not a transcript in any known format. {CURE}")


def _is_timed_header(line: str) -> bool:
    """A `recording` column would make it a table of something else, such as hits."""
    cells = {cell.strip(' "') for cell in re.split("[\t,;]", line.lower())}
    return cells >= {"start", "end", "text"} and "recording" not in cells


def _extension(name: str) -> str:
    return ending if (ending := extension(name)).isalpha() or ending == "json3" else ""


def _is_kaldi_text(lines: list[str], source: TextFile) -> bool:
    rows = [line.split() for line in lines]
    keys = [row[0] for row in rows]
    speech = [" ".join(row[1:]) for row in rows if row[1:]]
    if not speech or not (_is_prose(speech) or all(word.isdecimal() for row in rows for word in row[1:])):
        return False
    if plain_name(source.name) == "text" and all(map(_UTTERANCE_ID.fullmatch, keys)):
        return True
    segments = kaldi_files.segments(source)
    if keys[0] in segments or keys[0].rpartition("-")[0] in segments:
        return True
    # Sentences may each start with a name such as Q3, but hardly all with a different name of one pattern.
    one_pattern = len({re.sub(r"[0-9]+", "0", key) for key in keys}) == 1 or all(re.search("[-_]", k) for k in keys)
    distinct_ids = len(set(keys)) == len(keys) > 1 and all(map(_UTTERANCE_ID.fullmatch, keys))
    return distinct_ids and one_pattern and _extension(source.name) in ("", "txt", "text", "tra", "hyp")


def _is_prose(lines: list[str]) -> bool:
    """Not markup, a table, code or the remains of a timed format."""
    if not lines or any("-->" in line for line in lines) or re.match(r"<[?!]|<\w+[ >].*</|<\w+>$|<\w+ \w+=", lines[0]):
        return False
    if 2 * sum("\t" in line.replace(":\t", "") or "|" in line for line in lines) > len(lines):
        return False
    parts = [part[:100] for line in lines for part in line.split()]
    words = sum(bool(_PROSE_WORD.fullmatch(part)) for part in parts)
    others = sum(not (_PROSE_WORD.fullmatch(part) or _FIGURE_OR_MARK.fullmatch(part)) for part in parts)
    return words >= 3 * others and 3 * words >= len(parts)
