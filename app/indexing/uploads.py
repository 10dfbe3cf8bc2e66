"""Files that came without folders, sorted into recordings."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from saidwhen.indexer import formats
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.model.transcript import Transcript


class Upload(NamedTuple):
    recognizer: str
    name: str
    data: bytes


class Read(NamedTuple):
    file: str
    format: str
    transcript: Transcript


def read_uploads(uploads: Sequence[Upload], recording: str | None, languages: Collection[str]) -> dict[str, list[Read]]:
    """By recording. `recording` names the uploads' one recording, or picks one from a file that holds several."""
    sides = [upload for upload in uploads if formats.is_companion(upload.name)]
    if len(sides) == len(uploads):
        raise InputError("Send at least one transcript, as a file in a field named after its recognizer.")
    recordings = defaultdict(list)
    for upload in uploads:
        if upload in sides:
            continue
        # Side files in the transcript's own field come last, so that they win.
        nearest_last = sorted(sides, key=lambda side: side.recognizer == upload.recognizer)
        parsed = formats.read(upload.data, upload.name, {side.name: side.data for side in nearest_last}, languages)
        formats.check_legible(parsed.transcripts, [it.data for it in (upload, *sides)], upload.name)
        named = {transcript.recording for transcript in parsed.transcripts}
        if recording is not None and len(named) > 1 and recording not in named:
            raise InputError(
                f"{upload.name} holds {len(named):,} recordings, such as {quoted(max(named))}, but not "
                f"{quoted(recording)}. Name one of them, or leave `recording` out to index them all."
            )
        for transcript in parsed.transcripts:
            if recording is None and not transcript.recording:
                raise InputError(f"{upload.name} does not name its recording, so `recording` must.")
            if recording is None or len(named) == 1 or transcript.recording == recording:
                named_transcript = replace(transcript, recognizer=transcript.recognizer or upload.recognizer)
                home = transcript.recording if recording is None else recording
                recordings[home].append(Read(upload.name, parsed.format, named_transcript))
    return recordings
