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
TRANSCRIPTS = _set(
    "ass ctm dfxp eaf json json3 jsonl lat lrc ndjson nlp sami sau sbv slf smi srt srv1 srv3 ssa stm text textgrid "
    "ttml txt vtt"
)
# What recognizers write beside their full output, poorest first: each ending, with its format.
EXPORTS = {"txt": "text", "tsv": "timed-text", "srt": "srt", "vtt": "vtt"}
INFO = ".info.json"
_DOCUMENTS = _set("md markdown docx")
PROSE = _DOCUMENTS | {"", "txt", "text", "lab"}
_SIDE_FILES = ("segments", "words.txt", "frame_shift", "frame_subsampling_factor")
_SHARED_TIMES = ("times", "times.txt")
_OTHER_FILES = _set(
    "7z bak bat bin bmp bz2 cfg conf css db dll doc epub exe fst gif heic htm html ini ipynb jpeg jpg js lock "
    "mdl npy npz numbers ods odt pages part pdf pkl png ppt pptx pt py pyc rar rst rtf rttm scp sh so "
    "sqlite sqlite3 svg swp tar tgz tif tiff tmp toml webp xls xlsx xz yaml yml zip"
)
RECOGNIZERS = _set(
    "amazon assembly assemblyai aws azure deepgram faster-whisper gcp google julius kaldi microsoft openai "
    "pocketsphinx rev revai speechmatics sphinx vosk whisper whisper-cpp whispercpp whisperx youtube"
)
# Stems that say what a file is, and not which recording it is of.
ROLES = _set(
    "asr audio caption captions cc media out output recording result results sound speech stt sub subs subtitle "
    "subtitles transcript transcription video"
)
_LANGUAGES = _set(
    "af am an ar as az ba be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gd gl gu he hi hr ht hu hy id is it "
    "ja ka kk kn ko ku ky la lb lt lv mi mk ml mr ms mt my nb ne nl no or pa pl pt ro ru sd si sk sl sq sr sv sw ta te "
    "th tk tr tt ug uk ur uz vi zh ara chi cmn deu dut eng fra fre ger hin ita jpn kor nld pol por rus spa swe yue zho"
)
_ALSO_WORDS = _set("am an as be he hi id is it la mr ms my no or pt uk")
_CAPTION_FLAGS = _set("hi sdh cc forced default")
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

    def recognizer_in(self, folder: str) -> str:
        return folder if self.recognizer == folder.lower() else ".".join(filter(None, [folder, self.recognizer]))


def plain_name(path: str) -> str:
    return PurePath(path).name.lower().removesuffix(".gz")


def extension(file_name: str) -> str:
    suffix = PurePath(file_name.lower().removesuffix(".gz")).suffix[1:]
    return suffix if suffix.isalnum() and not suffix.isdigit() else ""


def parse(file_name: str) -> Name:
    parts = file_name.split(".")
    del parts[max(len(parts) - file_name.lower().endswith(".gz") - bool(extension(file_name)), 1) :]
    recognizer = language = ""
    while len(parts) > 1:
        tag = parts[-1]
        if not recognizer and tag.lower() in RECOGNIZERS:
            recognizer = tag.lower()
        elif not language and _is_caption_flag(tag, parts[1:-1]):
            pass
        elif not language and _is_language(tag, parts[:-1]):
            language = tag.removesuffix("-orig")
        elif tag.lower() not in MEDIA | TRANSCRIPTS:
            break
        parts.pop()
    return Name(".".join(parts), recognizer, language)


def _is_caption_flag(tag: str, before: list[str]) -> bool:
    """As media players read it: `hi` is for the hearing impaired after a language, and else Hindi."""
    return tag.lower() in _CAPTION_FLAGS and any(_is_language(it, [""]) for it in before[-2:] if it != tag)


def _is_language(tag: str, before: list[str]) -> bool:
    match = _LANGUAGE_TAG.fullmatch(tag)
    if not match or match[1] not in _LANGUAGES:
        return False
    # `talk.it.srt` is Italian, but `let.it.be.srt` is not Belarusian.
    return tag not in _ALSO_WORDS or len(before) == 1 or not before[-1].isalpha() or before[-1] in MEDIA | RECOGNIZERS


def without_media_extension(recording: str) -> str:
    stem, _, suffix = recording.rpartition(".")
    return stem if stem and suffix.lower() in MEDIA else recording


def is_media(file_name: str) -> bool:
    return extension(file_name) in MEDIA


def is_transcript(file_name: str) -> bool:
    return extension(file_name) in TRANSCRIPTS | {"out"} or is_kaldi_output(file_name)


def is_kaldi_output(file_name: str) -> bool:
    return plain_name(file_name) == "text" or extension(file_name) in ("ctm", "sau")


def is_side_file(file_name: str) -> bool:
    """Whether a file of this name serves a Kaldi output or describes a download, and is no transcript itself."""
    name = plain_name(file_name)
    return name in _SIDE_FILES + _SHARED_TIMES or name.endswith((".times", ".sau_times", INFO))


def described_by(file_name: str) -> str | None:
    """The recording that yt-dlp's file of this name is about. None for any other file."""
    return parse(f"{file_name[: -len(INFO)]}.json").recording if file_name.lower().endswith(INFO) else None


def info_files_of(file_name: str) -> list[str]:
    """Where yt-dlp's file about it may be, likeliest first: `a.mp4.en.vtt` has `a.mp4.info.json` or `a.info.json`."""
    parts, least = file_name.split("."), parse(file_name).recording.count(".")
    return [".".join(parts[:count]) + INFO for count in range(len(parts) - 1, least, -1)]


def times_files_of(file_name: str) -> tuple[str, ...]:
    """Where a sausage's frames may be, likeliest first."""
    name = plain_name(file_name)
    stem = PurePath(name).stem
    return f"{stem}.times", f"{name}.times", f"{stem}.sau_times", *_SHARED_TIMES


def side_files_of(file_name: str) -> tuple[str, ...]:
    return *_SIDE_FILES, *times_files_of(file_name), *map(str.lower, info_files_of(file_name))


def richness(file_name: str) -> int:
    return [*EXPORTS, extension(file_name)].index(extension(file_name))


def is_plain(file_name: str) -> bool:
    return extension(file_name) in PROSE and not is_kaldi_output(file_name)


def doubt(file_name: str, beside: str) -> str:
    """Why plain text of this name is no transcript. `beside` is a file of another kind, in its folder or below."""
    if not is_plain(file_name):
        return ""
    if _NOTES.fullmatch(parse(file_name).recording.lower()):
        return "notes, by its name"
    if extension(file_name) in _DOCUMENTS:
        return "a document, by its ending"
    if beside:
        return f"plain text in a folder that also holds {beside}"
    return "" if extension(file_name) else "text with no .txt ending"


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
