"""Google Speech-to-Text, v1 and v2, in camelCase or snake_case, alone or inside a finished operation or batch."""

from collections import Counter, defaultdict

from saidwhen.indexer.errors import quoted
from saidwhen.indexer.formats.json_text import Node, storable
from saidwhen.indexer.formats.tokens import Hypotheses, Times, cue, number, ranked, word
from saidwhen.indexer.model.transcript import Seconds, Token, Transcript

# A word takes in the silence before it. One longer than this allows is cut back towards its end.
LONGEST_WORD_SECONDS = 1.0
SECONDS_PER_CHARACTER = 0.15
SECONDS_PER_DIGIT = 0.6


def read(root: Node) -> list[Transcript]:
    results = (root["response"] or root)["results"]
    if not isinstance(results.value, dict):
        return _transcripts(results, "")
    # A batch has a result for each audio file, by its URI.
    transcripts = []
    for uri in results.value:
        file = results[uri].at("inlineResult.transcript|inline_result.transcript|transcript")
        if not file:
            cause = (
                results[uri].at("error.message").text() or "its transcript was written to Cloud Storage. Download it"
            )
            raise root.error(f"there are no words for {quoted(_name(uri))}: {cause}")
        transcripts += _transcripts(file["results"], _name(uri) if len(results.value) > 1 else "")
    return transcripts


def _name(uri: str) -> str:
    return storable(uri.partition("?")[0].rpartition("/")[2])


def _transcripts(results: Node, recording: str) -> list[Transcript]:
    channels: dict[int, list[Hypotheses]] = defaultdict(list)
    ends: dict[int, Seconds] = defaultdict(float)
    languages: Counter[str] = Counter()
    for result in results:
        channel = max(int(result.either("channelTag", "channel_tag").number() or 1), 1)
        end = _seconds(result.either("resultEndTime", "resultEndOffset", "result_end_time", "result_end_offset"))
        times = result.span(min(ends[channel], end), end) if end else (None, None)
        hypotheses = []
        for alternative in result["alternatives"]:
            hypotheses.append(_tokens(alternative, times))
            if hypotheses[0]:
                times = hypotheses[0][0].start, hypotheses[0][-1].end
        ends[channel] = end or times[1] or ends[channel]
        languages[result.either("languageCode", "language_code").text()] += 1
        if hypotheses and hypotheses[0]:
            _add(channels[channel], hypotheses)
    language = next((code for code, _ in languages.most_common() if code), "")
    details = {"language": language, "recording": recording}
    return [it for key in sorted(channels) for it in ranked(channels[key], channel=str(key), **details)]


def _add(earlier: list[Hypotheses], hypotheses: Hypotheses) -> None:
    """With diarization, a result repeats every earlier word, now with its speaker."""
    best = hypotheses[0]
    if not earlier or best[0].speaker is None or best[0][:2] != earlier[0][0][0][:2]:
        earlier.append(hypotheses)
    elif len(best) == sum(len(result[0]) for result in earlier):
        repeated = iter(best)
        for result in earlier:
            result[0] = [token._replace(speaker=next(repeated).speaker) for token in result[0]]
    else:
        earlier[:] = [hypotheses]


def _tokens(alternative: Node, times: Times) -> list[Token]:
    overall = alternative["confidence"].number() or None
    if not alternative["words"]:
        return cue(alternative["transcript"].text(), *times, confidence=overall)
    tokens = []
    for item in alternative["words"]:
        # Japanese words come as `spelling|reading`.
        text = item["word"].text().partition("|")[0]
        start = _seconds(item.either("startTime", "startOffset", "start_time", "start_offset"))
        end = _seconds(item.either("endTime", "endOffset", "end_time", "end_offset"))
        if end is not None:
            longest = LONGEST_WORD_SECONDS + sum(
                SECONDS_PER_DIGIT if c.isdigit() else SECONDS_PER_CHARACTER for c in text
            )
            start = max(start or 0.0, end - longest)
        labels = (
            item[key].label() for key in ("speakerLabel", "speaker_label", "speakerTag", "speaker_tag") if item[key]
        )
        confidence = item["confidence"].number() or overall
        tokens += word(text, *item.span(start, end), confidence=confidence, speaker=next(labels, None))
    return tokens


def _seconds(node: Node) -> Seconds | None:
    """`"1.700s"`, or `{"seconds": "1", "nanos": 700000000}` with any zero part left out."""
    if isinstance(node.value, dict):
        return (node["seconds"].number() or 0.0) + (node["nanos"].number(1e9) or 0.0)
    if not isinstance(node.value, str):
        return node.number()
    try:
        return number(node.value.removesuffix("s"))
    except ValueError:
        raise node.error('expected a time such as "1.700s"') from None
