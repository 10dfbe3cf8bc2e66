"""IBM Watson. A word is a list of its text and times, and speakers are listed apart, by their words' starts."""

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import cue, word
from saidwhen.indexer.model.transcript import Transcript


def read(root: Node) -> list[Transcript]:
    # An asynchronous job holds a list of replies.
    replies = list(root["results"]) if root.at("results.0.results") else [root]
    speakers = {it["from"].number(): it["speaker"].label() for reply in replies for it in reply["speaker_labels"]}
    tokens = []
    for result in (it for reply in replies for it in reply["results"] if it["final"].value is not False):
        best = result.at("alternatives.0")
        confidences = [it.at("1").number() for it in best["word_confidence"]]
        for position, item in enumerate(best["timestamps"]):
            start, end = item.span(item.at("1").number(), item.at("2").number())
            confidence = confidences[position] if position < len(confidences) else best["confidence"].number()
            tokens += word(item.at("0").text(), start, end, confidence=confidence, speaker=speakers.get(start))
        if not best["timestamps"]:
            tokens += cue(best["transcript"].text(), None, None)
    return [Transcript(tuple(tokens))]
