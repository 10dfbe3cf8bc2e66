"""The experiment control file: which speech is scored."""

import math
import re
from collections import defaultdict
from pathlib import Path

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.files.xml import read_elements
from saidwhen.indexer.model.transcript import Seconds
from saidwhen.search.evaluation.truth import Excerpt

# Only a known suffix is dropped, because an id such as "news.1998.04" may stand without one.
FOLDER_OR_SUFFIX = re.compile(r"^.*[/\\]|\.(sph|wav|flac|mp3|mp4|m4a|ogg|opus)$", re.IGNORECASE)


def read_ecf(path: Path) -> tuple[list[Excerpt], Seconds]:
    """The excerpts, and their length with a recording's overlaps counted once, even across its channels."""
    excerpts = []
    weights = []
    for element in read_elements(read_text(path), str(path), ["ecf"]):
        if element.tag == "excerpt":
            recording = FOLDER_OR_SUFFIX.sub("", element.required("audio_filename"))
            excerpts.append(Excerpt(recording, *element.span(), element.required("channel")))
            # Each side of such a call is a file of its own, so F4DE counts half of it.
            weights.append(0.5 if element.attributes.get("source_type") == "splitcts" else 1.0)
    if not excerpts:
        raise InputError(f"{path}: the ECF has no <excerpt>")

    seconds = 0.0
    counted_until: dict[str, Seconds] = defaultdict(lambda: -math.inf)
    for (recording, start, end, _), weight in sorted(zip(excerpts, weights, strict=True)):
        if end > counted_until[recording]:
            seconds += weight * (end - max(start, counted_until[recording]))
            counted_until[recording] = end
    return excerpts, seconds
