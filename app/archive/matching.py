"""Which recording each audio file is of, where some lie in their recording's own folder."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from saidwhen.app.archive.audio.sources import AudioSource, match_audio
from saidwhen.app.archive.report import IndexReport
from saidwhen.indexer.files.finding import Found, Skipped


def match_media(
    found: Found, transcripts: Mapping[str, str], recording: str | None, listens_to_all: bool
) -> tuple[list[AudioSource], IndexReport]:
    """As `match_audio`, with a folder's name standing for the id that a user would give."""
    by_id, firsts = defaultdict[str | None, Found](Found), dict[Path, Path]()
    sources, report, stray = list[AudioSource](), IndexReport(), set(found.media_among_transcripts)
    for path in dict.fromkeys([*found.media, *found.media_among_transcripts]):
        id = found.media_ids.get(path)
        if id and (first := firsts.setdefault(path.parent, path)) != path:
            report.skipped.append(Skipped(str(path), f"{id} takes {first}"))
        else:
            own = by_id[recording or id]
            (own.media_among_transcripts if path in stray else own.media).append(path)
    for id, own in by_id.items():
        matched, problems = match_audio(own, transcripts, id, listens_to_all)
        sources += matched
        report.skipped += problems.skipped
        report.failures += problems.failures
    return sources, report
