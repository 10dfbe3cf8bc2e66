"""ASS and SSA, SAMI, MicroDVD and MPL2, as pysubs2 reads them."""

import re
import warnings

from pysubs2 import SSAFile
from pysubs2.exceptions import Pysubs2Error, UnknownFPSError

from saidwhen.indexer.formats.cues import Cue, to_tokens
from saidwhen.indexer.formats.recognition import text_format
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, span
from saidwhen.indexer.model.transcript import Transcript

_COMMENT = re.compile(r"\{(?!\\)[^{}]*\}")


def read(source: TextFile) -> list[Transcript]:
    text = "\n".join(line.strip() for line in source.lines())
    try:
        with warnings.catch_warnings(action="ignore"):
            events = SSAFile.from_string(text, text_format(source)).get_text_events()
    except UnknownFPSError:
        raise FormatError("its times are frames. Give their rate in a first line such as {1}{1}25") from None
    except (Pysubs2Error, ArithmeticError, AssertionError, LookupError, TypeError, ValueError) as error:
        raise FormatError(f"these subtitles are damaged: {str(error)[:100]}") from None
    cues = {}
    for event in events:
        start, end = span(*(min(it, 10**12) / 1000 for it in (event.start, event.end)))
        lines = re.split(r"\\[Nn]", _COMMENT.sub("", event.text).replace(r"\h", " "))
        # A line comes once for each layer that it is drawn in.
        cues[start, end, event.plaintext] = Cue(start or 0.0, end or 0.0, lines, event.name.strip() or None)
    return [Transcript(tuple(to_tokens(list(cues.values()))))]
