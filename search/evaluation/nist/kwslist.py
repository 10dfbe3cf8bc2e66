"""The kwslist: a system's hits for the terms of a kwlist."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from xml.sax.saxutils import quoteattr

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.files.xml import Element, read_elements
from saidwhen.search.evaluation.matching import Detection
from saidwhen.search.evaluation.nist.kwlist import KeywordList
from saidwhen.search.evaluation.truth import channel_number

DECISIONS = {"YES": True, "NO": False}
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class SystemOutput:
    detections: list[Detection]
    classes: dict[str, str]
    """Each term that has an entry: iv or oov by the system's vocabulary, or empty where it does not say."""


def read_kwslist(path: Path, keywords: KeywordList) -> SystemOutput:
    first_kwids: dict[str, str] = {}
    output = SystemOutput([], {})
    for element in read_elements(read_text(path), str(path), ["kwslist"]):
        if element.tag not in ("kw", "detected_kwlist"):
            continue
        group = element.inside("detected_kwlist") if element.tag == "kw" else element
        kwid = group.required("kwid")
        if kwid not in keywords.texts:
            raise group.error(f"has a kwid that is not in the keyword list: {quoted(kwid)}")
        term = keywords.texts[kwid]
        # Ids that share a text are one term, whose repeated hits would otherwise be false alarms.
        if first_kwids.setdefault(term, kwid) != kwid:
            continue
        if element.tag == "kw":
            output.detections.append(_detection(term, element))
        else:
            output.classes[term] = _term_class(element.attributes.get("oov_count", "NA"))
    return output


def _term_class(oov_count: str) -> str:
    if not oov_count.isdecimal():
        return ""
    return "oov" if oov_count.strip("0") else "iv"


def _detection(term: str, element: Element) -> Detection:
    decision = element.required("decision")
    accepted = DECISIONS.get(decision.upper())
    if accepted is None:
        raise element.error(f"has a decision other than YES or NO: {quoted(decision)}")
    start, end = element.span()
    recording, channel = element.required("file"), element.required("channel")
    return Detection(term, recording, start, end, element.number("score"), accepted, channel)


def to_kwslist(keywords: KeywordList, detections: Iterable[Detection]) -> str:
    """Every keyword gets an entry. Its hits are the detections whose term is its text."""
    hits = defaultdict(list)
    for detection in detections:
        hits[detection.term].append(_hit_line(detection))
    filename, language = _attribute(keywords.filename), _attribute(keywords.language)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<kwslist kwlist_filename={filename} language={language} system_id="saidwhen">',
    ]
    for kwid, text in keywords.texts.items():
        # The schema demands both figures. Terms are not timed one by one, and there is no vocabulary to be out of.
        lines.append(f'  <detected_kwlist kwid={_attribute(kwid)} search_time="0" oov_count="NA">')
        lines += hits[text]
        lines.append("  </detected_kwlist>")
    return "\n".join([*lines, "</kwslist>", ""])


def _hit_line(hit: Detection) -> str:
    channel = channel_number(hit.channel)
    if channel is None:
        raise InputError(
            f"A kwslist numbers its channels, but {quoted(hit.recording)} has the channel {quoted(hit.channel)}. "
            "Index it with channels named 1, 2 or A, B, or choose another format."
        )
    start = round(hit.start, 3)
    # Every digit of the score is kept, because rounding would make ties and so change the figures.
    score = Decimal(repr(float(hit.score)))
    return (
        f'    <kw file={_attribute(hit.recording)} channel="{channel}" tbeg="{start:.3f}" '
        f'dur="{round(hit.end, 3) - start:.3f}" score="{score:f}" decision="{"YES" if hit.accepted else "NO"}"/>'
    )


@lru_cache(maxsize=4096)
def _attribute(text: str) -> str:
    return quoteattr(NOT_XML.sub("\ufffd", text))
