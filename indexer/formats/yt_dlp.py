"""The `.info.json` that yt-dlp writes beside a video's captions or audio."""

from contextlib import suppress

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.formats.json_text import parse_json
from saidwhen.indexer.metadata import DATE, TITLE, URL, Metadata, to_metadata

# The first that it has counts. A stream is released, and so spoken, on another day than it is announced.
KEYS = {TITLE: ("title",), DATE: ("release_date", "upload_date"), URL: ("webpage_url", "original_url")}


def read_metadata(data: bytes, name: str, encoding: str | None) -> Metadata:
    info = parse_json(data, name, encoding)
    if not isinstance(info, dict):
        raise InputError(f"{name}: this is not what yt-dlp writes about a video")
    found: dict[str, str] = {}
    for field, keys in KEYS.items():
        for value in filter(None, map(info.get, reversed(keys))):
            with suppress(InputError):  # such as a date of `NA`
                found |= to_metadata({field: value})
    return found
