"""What a file's name says about it."""

import re
from pathlib import PurePath
from typing import NamedTuple


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


MEDIA = _set(
    "3gp aac aif aiff amr ape au avi caf flac flv m4a m4b m4v mka mkv mov mp2 mp3 mp4 mpeg mpg mts oga ogg ogv opus "
    "sph wav webm wma wmv"
)
TRANSCRIPTS = _set("ctm json jsonl lat ndjson nlp sau slf srt text textgrid txt vtt")
_OTHER_FILES = _set(
    "7z bak bat bin bmp bz2 cfg conf css db dll doc docx epub exe fst gif heic htm html ini ipynb jpeg jpg js lock "
    "markdown md mdl npy npz numbers ods odt pages part pdf pkl png ppt pptx pt py pyc rar rst rtf rttm scp sh so "
    "sqlite sqlite3 svg swp tar tgz tif tiff tmp toml webp xls xlsx xz yaml yml zip"
)
_RECOGNIZERS = _set(
    "amazon assembly assemblyai aws azure deepgram faster-whisper gcp google julius kaldi microsoft openai "
    "pocketsphinx rev revai speechmatics sphinx vosk whisper whisper-cpp whispercpp whisperx youtube"
)
_LANGUAGES = _set(
    "af am an ar as az ba be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gd gl gu he hi hr ht hu hy id is it "
    "ja ka kk kn ko ku ky la lb lt lv mi mk ml mr ms mt my nb ne nl no or pa pl pt ro ru sd si sk sl sq sr sv sw ta te "
    "th tk tr tt ug uk ur uz vi zh ara chi cmn deu dut eng fra fre ger hin ita jpn kor nld pol por rus spa swe yue zho"
)
_ALSO_WORDS = _set("am an as be he hi id is it la mr ms my no or pt uk")
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:[-_](?:[A-Za-z]{2}|[0-9]{3}|Han[st]|Latn|orig))?")
_NOTES = re.compile(
    r"(?:.*[\W_])?(?:read_?me|notes?)(?:[\W_].*)?|(?:licen[cs]e|copying|changelog|changes|to-?do|authors|credits|"
    r"requirements|terms|keywords|labels|lexicon|manifest|info|about|sources|summary|log|urls|links|agenda)[\W\d_]*"
)
_DATABASE = re.compile(r".+\.(?:db|sqlite3?)(?:-(?:wal|shm|journal)|\.(?:lock|[a-z]+))?")
_KALDI_TABLES = re.compile(r"(?:utt|spk|reco)2\w+|phones\.txt")


class Name(NamedTuple):
    """`talk.mp3.whisper.en.json.gz` is the recording `talk`, by `whisper`, in `en`."""

    recording: str
    recognizer: str = ""
    language: str = ""


def extension(file_name: str) -> str:
    suffix = PurePath(file_name.lower().removesuffix(".gz")).suffix[1:]
    return suffix if suffix.isalnum() and not suffix.isdigit() else ""


def parse(file_name: str) -> Name:
    parts = file_name.split(".")
    del parts[max(len(parts) - file_name.lower().endswith(".gz") - bool(extension(file_name)), 1) :]
    recognizer = language = ""
    while len(parts) > 1:
        tag = parts[-1]
        if not recognizer and tag.lower() in _RECOGNIZERS:
            recognizer = tag.lower()
        elif not language and _is_language(tag, parts[:-1]):
            language = tag.removesuffix("-orig")
        elif tag.lower() not in MEDIA | TRANSCRIPTS:
            break
        parts.pop()
    return Name(".".join(parts), recognizer, language)


def _is_language(tag: str, before: list[str]) -> bool:
    match = _LANGUAGE_TAG.fullmatch(tag)
    if not match or match[1] not in _LANGUAGES:
        return False
    # `talk.it.srt` is Italian, but `let.it.be.srt` is not Belarusian.
    return tag not in _ALSO_WORDS or len(before) == 1 or not before[-1].isalpha() or before[-1] in MEDIA | _RECOGNIZERS


def without_media_extension(recording: str) -> str:
    stem, _, suffix = recording.rpartition(".")
    return stem if stem and suffix.lower() in MEDIA else recording


def is_notes(file_name: str) -> bool:
    """Whether plain text under this name is someone's notes, and no transcript."""
    return _NOTES.fullmatch(parse(file_name).recording.lower()) is not None


def reason_to_skip(name: str, is_folder: bool) -> str | None:
    """Why something found in a folder is not worth opening."""
    lower = name.lower()
    if name.startswith((".", "~$")) or lower in ("__macosx", "__pycache__", "thumbs.db", "@eadir", "$recycle.bin"):
        return "hidden or system folder" if is_folder else "hidden or system file"
    if lower.startswith("saidwhen.db") or (_DATABASE.fullmatch(lower) and extension(name) not in TRANSCRIPTS):
        return "a database, or part of one"
    if is_folder:
        return None
    if name.endswith("~"):
        return "an editor's backup"
    if extension(name) in _OTHER_FILES or _KALDI_TABLES.fullmatch(lower):
        return "not a transcript"
    return None
