"""The URL that opens a moment of a recording."""

import re
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlencode, urlsplit

from saidwhen.indexer.model.transcript import DEFAULT_CHANNEL, Seconds

# Anything else, such as `javascript:`, must never become a link.
WEB_URL = re.compile(r"https?://[^\s/?#\[\]]+(?:[/?#][^\x00-\x1f\x7f]*)?", re.IGNORECASE)
_YOUTUBE = re.compile(r"(?:.+\.)?(?:youtube\.com|youtube-nocookie\.com|youtu\.be)")
_VIMEO = re.compile(r"(?:.+\.)?vimeo\.com")

Linker = Callable[[Seconds, Seconds], str]


@lru_cache(maxsize=4096)
def linker(recording: str, channel: str, url: str | None, page_url: str) -> Linker:
    """From a start and an end to the recording's own URL with that time, or else to the page."""
    try:
        parts = urlsplit(url.replace(" ", "%20")) if url and WEB_URL.fullmatch(url) else None
    except ValueError:
        parts = None
    if not parts:
        place = {"view": "recording", "id": recording} | ({} if channel == DEFAULT_CHANNEL else {"channel": channel})
        page = f"{page_url}?{urlencode(place)}"
        return lambda start, end: f"{page}&t={start}&end={end}"
    if _YOUTUBE.fullmatch(parts.hostname or ""):
        key, unit = ("start", "") if parts.path.startswith("/embed/") else ("t", "s")
        others = [it for it in parts.query.split("&") if it and it.partition("=")[0] not in ("t", "start")]
        video = parts._replace(query="&".join([*others, f"{key}="]), fragment="").geturl()
        return lambda start, _: f"{video}{int(start)}{unit}"
    if parts.fragment and not parts.fragment.startswith("t="):  # it may be what names the recording
        return lambda *_: parts.geturl()
    # As W3C's media fragments have it, which browsers follow for any audio or video file.
    file, unit = parts._replace(fragment="").geturl(), "s" * bool(_VIMEO.fullmatch(parts.hostname or ""))
    return lambda start, _: f"{file}#t={int(start)}{unit}"
