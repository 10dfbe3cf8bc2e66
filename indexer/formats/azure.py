"""Azure Speech: batch, fast and real-time results. The last spells its keys with a capital."""

from collections import Counter, defaultdict

from saidwhen.indexer.formats.json_text import Node
from saidwhen.indexer.formats.tokens import Hypotheses, Times, cue, ranked, word
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

TICKS_PER_SECOND = 10_000_000

_CLOCKS = (
    ("offsetInTicks", "durationInTicks", TICKS_PER_SECOND),
    ("Offset", "Duration", TICKS_PER_SECOND),
    ("offsetMilliseconds", "durationMilliseconds", 1000),
)


def read(root: Node) -> list[Transcript]:
    phrases = root if isinstance(root.value, list) else root.either("recognizedPhrases", "phrases") or [root]
    channels: dict[int, list[tuple[Seconds, Hypotheses]]] = defaultdict(list)
    locales: Counter[str] = Counter()
    statuses = set()
    for phrase in phrases:
        status = _get(phrase, "recognitionStatus").value
        if status not in (None, 0, "Success"):
            statuses.add(_get(phrase, "recognitionStatus").label() or "")
            continue
        # The list is in the service's own order, which its confidences don't follow.
        hypotheses = [_tokens(hypothesis, phrase) for hypothesis in _get(phrase, "nBest") or [phrase]]
        channel = max(int(_get(phrase, "channel").number() or 0), 0) + 1
        channels[channel].append((_times(phrase)[0] or 0.0, hypotheses))
        locales[phrase["locale"].text() or phrase["PrimaryLanguage"]["Language"].text()] += 1
    if statuses and not channels:
        raise root.error(f"Azure recognized nothing ({min(statuses)[:40]}). Check the audio, and run the job again")
    language = next((locale for locale, _ in locales.most_common() if locale), "")
    transcripts = []
    for channel, timed in sorted(channels.items()):
        in_order = [hypotheses for _, hypotheses in sorted(timed, key=lambda pair: pair[0])]
        transcripts += ranked(in_order, channel=str(channel), language=language)
    return transcripts


def _get(node: Node, key: str) -> Node:
    return node.either(key, key[0].upper() + key[1:])


def _times(node: Node) -> Times:
    for offset, duration, per_second in _CLOCKS:
        if (start := node[offset].number(per_second)) is not None:
            return node.span(start, start + (node[duration].number(per_second) or 0.0))
    return None, None


def _tokens(hypothesis: Node, phrase: Node) -> list[Token]:
    speaker = phrase.either("speaker", "SpeakerId").label()
    overall = _get(hypothesis, "confidence").number()
    words = _get(hypothesis, "words") or _get(hypothesis, "displayWords")
    if not words:
        text = _get(hypothesis, "lexical") or hypothesis.either("display", "Display", "DisplayText", "text")
        return cue(text.text(), *_times(phrase), confidence=overall, speaker=speaker)
    tokens = []
    for item in words:
        text = item.either("word", "Word", "displayText", "text")
        tokens += word(
            text.text(), *_times(item), confidence=_get(item, "confidence").number() or overall, speaker=speaker
        )
    return tokens
