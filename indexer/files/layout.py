"""Whether a folder holds one recognizer's files or one recording's, and what its files are then called."""

from collections.abc import Iterable
from enum import StrEnum

from saidwhen.indexer.files import names

UNNAMED_RECOGNIZER = "transcript"


class IdFrom(StrEnum):
    FOLDER = "folder"
    FILE = "file"


def is_one_recording(folder: str, file_names: Iterable[str]) -> bool:
    """Whether most of its files are named for their role, as `whisper.json` is. One media file may have any name."""
    if not folder or folder.lower() in names.RECOGNIZERS:
        return False
    voters = list(filter(_has_a_say, file_names))
    others = [it for it in voters if names.parse(it).recording.lower() not in names.RECOGNIZERS | names.ROLES]
    has_one_media = sum(map(names.is_media, voters)) == 1 < len(voters)
    return 2 * len(others) < len(voters) or (has_one_media and all(map(names.is_media, others)))


def name_in(folder: str, file_name: str, is_recording: bool) -> names.Name:
    """With the recognizer's whole name. `is_recording` tells whether the folder is one recording's."""
    name = names.parse(file_name)
    if not is_recording:
        return name._replace(recognizer=name.recognizer_in(folder))
    stem = name.recording.lower()
    own = "" if stem in names.ROLES else stem if stem in names.RECOGNIZERS else name.recording
    return names.Name(folder, name.recognizer_in(own) or UNNAMED_RECOGNIZER, name.language)


def _has_a_say(file_name: str) -> bool:
    if names.reason_to_skip(file_name, is_folder=False) or names.is_side_file(file_name):
        return False
    return names.is_media(file_name) or (names.is_transcript(file_name) and not names.doubt(file_name, ""))
