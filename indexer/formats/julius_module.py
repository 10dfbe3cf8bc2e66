"""Julius's module messages. They only look like XML: there is no root, and older versions leave `<s>` unescaped."""

import html
import re

from saidwhen.indexer.formats.julius_result import FRAMES_PER_SECOND, JuliusResult, spoken_word
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, number
from saidwhen.indexer.model.transcript import Token

_TAG = re.compile(r'<(/?[A-Z]++)((?:\s++[A-Z]++="[^"]*+")*+)\s*+/?>')
_ATTRIBUTE = re.compile(r'\s([A-Z]+)="([^"]*)"')


def results(source: TextFile) -> list[JuliusResult]:
    found: list[JuliusResult] = []
    result = JuliusResult()
    tokens: list[Token] = []
    first_clock = opened = None
    for line in source.lines():
        if "<!ENTITY" in line or "<!DOCTYPE" in line:
            raise FormatError("XML declarations and entities are not read, and Julius writes none")
        tags = _TAG.findall(line)
        if line.count("<WHYPO") > sum(tag == "WHYPO" for tag, _ in tags):
            raise FormatError("this WHYPO is damaged")
        for tag, text in tags:
            values = {key: html.unescape(value) for key, value in _ATTRIBUTE.findall(text)}
            if tag == "INPUT" and values.get("STATUS") == "STARTREC" and "TIME" in values:
                first_clock = number(values["TIME"]) if first_clock is None else first_clock
                result.start = number(values["TIME"]) - first_clock
            elif tag == "INPUTPARAM" and "FRAMES" in values:
                result.seconds = max(number(values["FRAMES"]) / FRAMES_PER_SECOND, 0.0)
            elif tag == "RECOGOUT":
                opened = source.line_number
            elif tag in ("SHYPO", "PHYPO"):
                tokens = []
                if tag == "SHYPO" and values.get("PASS") != "1":
                    result.hypotheses.append(tokens)
            elif tag == "WHYPO" and (word := _word(values, result)):
                tokens.append(word)
            elif tag == "/RECOGOUT" and not result.hypotheses:
                opened = None
            elif tag in ("/RECOGOUT", "RECOGFAIL", "REJECTED"):
                found.append(result)
                result, tokens, opened = JuliusResult(), [], None
    if opened:
        source.line_number = opened
        raise FormatError("the file is cut short inside this result")
    return found


def _word(values: dict[str, str], result: JuliusResult) -> Token | None:
    start = end = None
    if "BEGINFRAME" in values and "ENDFRAME" in values:
        start, end = result.times(number(values["BEGINFRAME"]), number(values["ENDFRAME"]))
    confidence = min(number(values["CM"]), 1.0) if "CM" in values else None
    return spoken_word(values.get("WORD", "").strip(), values.get("PHONE", ""), confidence, (start, end))
