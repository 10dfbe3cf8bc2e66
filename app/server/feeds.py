"""A watchlist's hits as an Atom feed (RFC 4287)."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from urllib.parse import urlencode
from uuid import UUID, uuid5
from xml.etree.ElementTree import Element, SubElement, tostring

from saidwhen.app.archive.watchlists import Watchlist
from saidwhen.app.archive.watchlists.recorded import WatchlistHit
from saidwhen.app.clock import clock

ATOM = "application/atom+xml"
# XML has no way to write these, and ElementTree lets them through.
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def atom_feed(watchlist: Watchlist, hits: Sequence[WatchlistHit], own_url: str, page_url: str) -> bytes:
    feed, id = Element("feed", xmlns="http://www.w3.org/2005/Atom"), UUID(watchlist.id)
    _add(feed, "id", id.urn)
    _add(feed, "title", f"{watchlist.name} · saidwhen")
    _add(feed, "updated", max((it.found for it in hits), default=datetime.fromtimestamp(0, UTC)).isoformat())
    _add(SubElement(feed, "author"), "name", "saidwhen")
    _add(feed, "link", rel="self", type=ATOM, href=own_url)
    _add(feed, "link", href=f"{page_url}?{urlencode({'view': 'watchlists', 'name': watchlist.name})}")
    for hit in hits:
        entry, (start, end) = SubElement(feed, "entry"), hit.match
        when, who = clock(hit.start, hit.timing == "word"), f"{hit.speaker}: " if hit.speaker else ""
        # Unlike the hit's own id, this stays when its recording is renamed.
        _add(entry, "id", uuid5(id, str(hit.cursor)).urn)
        _add(entry, "title", f"{hit.matched} in {hit.title or hit.recording} at {when.strip()}")
        _add(entry, "updated", hit.found.isoformat())
        _add(entry, "link", href=hit.link)
        _add(entry, "category", term=hit.query)
        _add(entry, "content", f"{who}{hit.context[:start]}[{hit.context[start:end]}]{hit.context[end:]}", type="text")
    return bytes(tostring(feed, "utf-8", xml_declaration=True))


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> None:
    child = SubElement(parent, tag, {name: _NOT_XML.sub(" ", value) for name, value in attributes.items()})
    child.text = _NOT_XML.sub(" ", text)
