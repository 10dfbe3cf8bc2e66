"""Audio that came with a recording's transcripts becomes its media."""

from pathlib import Path

from saidwhen.app.archive.media import MediaLibrary
from saidwhen.app.archive.report import IndexReport
from saidwhen.indexer.errors import ConflictError, InputError
from saidwhen.indexer.files.finding import File, Skipped


def attach(media: MediaLibrary, id: str, file: File, replace: bool, link_media: bool = False) -> IndexReport:
    """The transcripts are stored by now, so media that can't be used is only skipped."""
    try:
        is_copy = media.is_copy(id, file.content)
        if is_copy is False and not replace:
            raise ConflictError(
                f"{id} has other media, which stays unless you ask to replace it (--replace, replace=true)"
            )
        if not is_copy or (link_media and not media.locate(id)[1].is_link):
            if isinstance(file.content, Path):
                media.attach(id, file.content, link_media)
            else:
                media.receive(id, [file.content], file.name)
    except InputError as error:
        return IndexReport(skipped=[Skipped(file.name, f"the page won't play it: {error}")])
    return IndexReport(attached={} if is_copy else {id: file.name})
