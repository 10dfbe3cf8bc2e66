"""ELAN's .eaf. A tier's annotations point to slots, which are in milliseconds."""

import re
from collections.abc import Mapping

from saidwhen.indexer.files.xml import Element, read_tree
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tiers import MAX_TIERS, Tier, to_transcript
from saidwhen.indexer.formats.tokens import FormatError, in_time_order, span
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

# In a project from Toolbox or FLEx, the timed tier only numbers the utterances, and such a tier below it has the words.
_TRANSCRIPTION = re.compile(r"(?i)(?<![a-z])(?:tx|txt|text|trs|transcri\w+|orth\w*)(?![a-z])")
_NUMBERING = re.compile(r"(?i)(?<![a-z])(?:ref|id|segnum)(?![a-z])")


def read(source: TextFile) -> list[Transcript]:
    root = read_tree(source.text, source.name, "ANNOTATION_DOCUMENT")
    if any(it.attributes.get("TIME_UNITS", "milliseconds") != "milliseconds" for it in root.all("HEADER")):
        raise FormatError("its times are not in milliseconds. Save it again with ELAN")
    # Annotations count from where the first media file was set to begin.
    origin = next(
        (it.number("TIME_ORIGIN") if "TIME_ORIGIN" in it.attributes else 0 for it in root.all("MEDIA_DESCRIPTOR")), 0
    )
    timed = (it for it in root.all("TIME_SLOT") if "TIME_VALUE" in it.attributes)
    slots = {it.required("TIME_SLOT_ID"): (origin + it.number("TIME_VALUE")) / 1000 for it in timed}
    if len(tiers := list(root.all("TIER"))) > MAX_TIERS:
        raise FormatError(f"more than the limit of {MAX_TIERS} tiers")
    return [to_transcript([_tier(it, tiers, slots) for it in tiers if "PARENT_REF" not in it.attributes])]


def _tier(tier: Element, tiers: list[Element], slots: Mapping[str, Seconds]) -> Tier:
    name, annotations = tier.required("TIER_ID"), list(tier.all("ALIGNABLE_ANNOTATION"))
    texts = {it.required("ANNOTATION_ID"): it.text.strip() for it in annotations}
    if _NUMBERING.search(name) or not any(texts.values()):
        below = (
            it
            for it in tiers
            if it.attributes.get("PARENT_REF") == name and _TRANSCRIPTION.search(it.required("TIER_ID"))
        )
        texts = {it.required("ANNOTATION_REF"): it.text.strip() for it in next(below, tier).all("REF_ANNOTATION")}
    tokens = []
    for annotation in annotations:
        if text := texts.get(annotation.required("ANNOTATION_ID")):
            times = span(*(slots.get(annotation.required(f"TIME_SLOT_REF{side}")) for side in "12"))
            if times[0] is None:
                raise annotation.error("points to no time slot with a time")
            tokens.append(Token(text, *times))
    return Tier(name, in_time_order(tokens), tier.attributes.get("PARTICIPANT", "").strip())
