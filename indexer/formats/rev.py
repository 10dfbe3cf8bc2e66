"""Rev AI's JSON: monologues, whose elements are words and the punctuation between them."""

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import word
from saidwhen.indexer.model.transcript import Transcript


def read(root: Node) -> list[Transcript]:
    tokens = []
    for monologue in root["monologues"]:
        speaker = monologue["speaker"].label()
        for element in monologue["elements"]:
            if element["type"].value not in ("punct", "unknown"):
                times, confidence = element.times("ts", "end_ts"), element["confidence"].number()
                tokens += word(element["value"].text(), *times, confidence=confidence, speaker=speaker)
    return [Transcript(tuple(tokens))]
