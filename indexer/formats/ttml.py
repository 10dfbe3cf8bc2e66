"""TTML and DFXP, and YouTube's XML captions. pysubs2 lacks their durations, frames, ticks and speakers."""

import html
import re
from collections.abc import Iterator, Mapping

from saidwhen.indexer.errors import quoted
from saidwhen.indexer.files.xml import Element, read_tree
from saidwhen.indexer.formats.cues import Cue, to_tokens
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MAX_SECONDS, FormatError, clock, span, to_clock
from saidwhen.indexer.model.transcript import Seconds, Transcript

_READINGS = ("text", "textContainer", "delimiter")
_OFFSET = re.compile(r"([0-9]{1,20}(?:\.[0-9]+)?)(h|ms|m|s|f|t|)")
_FRAMES = re.compile(r"([0-9]+:[0-9]{2}:[0-9]{2})[:;]([0-9]{2,3})(?:\.[0-9]+)?")


def read(source: TextFile) -> list[Transcript]:
    root = read_tree(source.text, source.name, "tt", "timedtext", "transcript")
    names = {it.attributes.get("id", ""): " ".join(it.text.split()) for it in root.all("agent")}
    reader = _Reader(_units(root), names)
    cues: list[Cue] = []
    for body in root.all("body") if root.tag != "transcript" else [root]:
        cues += reader.cues(body, 0.0, None, None)
    return [Transcript(tuple(to_tokens(cues)), language=root.attributes.get("lang", ""))]


def _units(root: Element) -> dict[str, float]:
    """In seconds, with TTML's defaults."""
    rates = {name: root.number(name) for name in ("frameRate", "tickRate") if name in root.attributes}
    if not all(rate > 0 for rate in rates.values()):
        raise root.error("has a rate that is not above 0")
    ratio = re.fullmatch(
        r"([1-9][0-9]{0,5}) +([1-9][0-9]{0,5})", root.attributes.get("frameRateMultiplier", "").strip()
    )
    frame = 1 / rates.get("frameRate", 30) * (int(ratio[2]) / int(ratio[1]) if ratio else 1)
    tick = 1 / rates["tickRate"] if "tickRate" in rates else frame if rates else 1
    return {"h": 3600, "m": 60, "s": 1, "ms": 0.001, "f": frame, "t": tick, "": 0.001 if root.tag == "timedtext" else 1}


class _Reader:
    def __init__(self, units: Mapping[str, float], names: Mapping[str, str]) -> None:
        self._units, self._names = units, names

    def cues(self, element: Element, origin: Seconds, until: Seconds | None, speaker: str | None) -> Iterator[Cue]:
        """An element's times count from its parent's beginning."""
        if element.attributes.get("timeContainer") == "seq":
            raise element.error("times its parts in sequence, which is not read. Export it as SRT or WebVTT")
        begin, end, length = (self._time(element, *it) for it in (("begin", "start", "t"), ("end",), ("dur", "d")))
        start = origin + (begin or 0.0)
        until = start + length if length is not None else origin + end if end is not None else until
        agent = element.attributes.get("agent", "")
        speaker = self._names.get(agent) or agent or speaker
        parts = list(element.all("div", "p", "span", "text"))
        has_timed_parts = any("begin" in it.attributes for it in parts) and begin is None
        if element.tag not in ("p", "span", "text") or has_timed_parts:
            for part in parts:
                yield from self.cues(part, start, until, speaker)
        elif text := self._text(element, start, until).strip():
            try:
                first, last = span(start, until)
            except FormatError as error:
                raise element.error(f"is wrong: {error}") from None
            yield Cue(round(first or 0.0, 3), round(last or 0.0, 3), text.split("\n"), speaker)

    def _time(self, element: Element, *names: str) -> Seconds | None:
        if not (text := next((element.attributes[it].strip() for it in names if it in element.attributes), "")):
            return None
        try:
            if offset := _OFFSET.fullmatch(text):
                return float(offset[1]) * self._units[offset[2]]
            frames = _FRAMES.fullmatch(text)
            return clock(frames[1]) + int(frames[2]) * self._units["f"] if frames else clock(text)
        except FormatError:
            raise element.error(f"has a time that can't be read: {quoted(text)}") from None

    def _text(self, element: Element, start: Seconds, until: Seconds | None) -> str:
        """As WebVTT has it, with its words' times."""
        if element.tag in ("br", "metadata") or element.attributes.get("ruby") in _READINGS:
            return "\n" * (element.tag == "br")
        parts = []
        for part in element.content:
            if isinstance(part, str):
                # YouTube's oldest form holds HTML.
                parts.append(re.sub(r"\s+", " ", part if element.tag == "text" else html.escape(part, quote=False)))
                continue
            if (begin := self._time(part, "begin", "t")) is not None:
                # Some writers count from the start of the recording, against the standard.
                at = begin if until is not None and start <= begin <= until < start + begin else start + begin
                parts.append(f"<{to_clock(at)}>" if at <= min(until or 0, MAX_SECONDS) else "")
            parts.append(self._text(part, start, until))
        return "".join(parts)
