"""What Julius prints: results among log lines, with forced alignments and confusion networks if they were asked for."""

import re
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from rapidfuzz.distance import Levenshtein

from saidwhen.indexer.formats.julius_result import JuliusResult, spoken_phones, spoken_word
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MAX_ALTERNATIVES, FormatError, Times, best_of, is_marker, number
from saidwhen.indexer.model.transcript import Alternative, Token

_FIELD = re.compile(r"\s*+(sentence|wseq|phseq|cmscore)([0-9]{1,6})(?:\[[^\]]*\])?:(.*)")
_AUDIO = re.compile(r"(?:Stat: \w+: )?input (?:speech|MFCC )file: *(.+)")
_SAMPLES = re.compile(r"STAT: [0-9]+ samples \(([0-9.]+) sec")
_ALIGNMENT = re.compile(r"\s*+-- (\w+) alignment --")
_UNIT = re.compile(r"\s*+\[ *([0-9]+) +([0-9]+)\]\s+\S+\s*(.*)")
_RIVAL = re.compile(r"\(([^()]*):([0-9.]+)\)")


@dataclass
class _Sentence:
    line_number: int
    fields: dict[str, str] = field(default_factory=dict)
    alignments: dict[str, list[tuple[Times, str]]] = field(default_factory=dict)


@dataclass
class _Input(JuliusResult):
    sentences: list[_Sentence] = field(default_factory=list)
    bins: list[list[Token]] = field(default_factory=list)


def results(source: TextFile) -> list[JuliusResult]:
    inputs = _inputs(source)
    for one in inputs:
        one.hypotheses += map(_tokens, source.visit((it.line_number, it) for it in one.sentences))
        if one.bins:
            one.hypotheses[:1] = [_with_rivals(next(iter(one.hypotheses), []), one.bins)]
    return [one for one in inputs if one.hypotheses or one.seconds]


def _inputs(source: TextFile) -> list[_Input]:
    inputs = [_Input()]
    units: list[tuple[Times, str]] = []
    in_network = False
    for line in source.lines():
        current = inputs[-1]
        if match := _FIELD.match(line):
            name, rank, value = match.groups()
            if name == "sentence":
                if rank == "1" and current.sentences:
                    inputs.append(_Input(current.audio))
                inputs[-1].sentences.append(_Sentence(source.line_number))
            if inputs[-1].sentences:
                inputs[-1].sentences[-1].fields.setdefault(name, value)
        elif match := _AUDIO.match(line):
            inputs.append(_Input(match[1].strip()))
        elif (match := _SAMPLES.match(line)) and not current.sentences:
            current.seconds = number(match[1])
        elif (match := _ALIGNMENT.match(line)) and current.sentences:
            units = current.sentences[-1].alignments[match[1]] = []
        elif match := _UNIT.match(line):
            units.append((current.times(number(match[1]), number(match[2])), match[3]))
        elif "confusion network" in line and line.lstrip().startswith("--"):
            in_network = "begin" in line
            if in_network and current.bins:
                inputs.append(_Input(current.audio))
        elif in_network and (rivals := _RIVAL.findall(line)):
            current.bins.append([_rival(text, number(posterior)) for text, posterior in rivals])
    return inputs


def _rival(text: str, posterior: float) -> Token:
    is_nothing = text in ("-", "、", "。") or is_marker(text)
    return Token("" if is_nothing else text, confidence=min(posterior, 1.0))


def _tokens(sentence: _Sentence) -> list[Token]:
    fields = sentence.fields
    scores = [min(number(score), 1.0) for score in fields.get("cmscore", "").split()]
    phones = fields["phseq"].split("|") if "phseq" in fields else []
    displays = _displays(fields, phones)
    phones = phones or [""] * len(displays)
    confidences = scores if len(scores) == len(displays) else [None] * len(displays)
    return list(filter(None, map(spoken_word, displays, phones, confidences, _word_times(sentence, phones))))


def _displays(fields: dict[str, str], phones: list[str]) -> list[str]:
    """One display form for each word. An empty one shows only as a second space, which editors remove."""
    exact, shown = fields["sentence"].split(" ")[1:], fields["sentence"].split()
    count = len(phones) or len(fields.get("wseq", "").split()) or len(shown)
    for displays in shown, exact:
        if len(displays) == count:
            return displays
    if not phones:
        return shown
    words = [text for text in shown if any(map(str.isalnum, text)) and not is_marker(text)]
    is_spoken = [bool(spoken_phones(names)) for names in phones]
    if len(words) == sum(is_spoken):
        texts = iter(words)
        return [next(texts) if spoken else "" for spoken in is_spoken]
    entries = [entry.partition("+")[0] for entry in fields.get("wseq", "").split()]
    if len(entries) != count:
        raise FormatError("the words of this sentence don't match those of its phseq")
    return ["" if entry.isdecimal() else entry for entry in entries]


def _word_times(sentence: _Sentence, phones: list[str]) -> list[Times]:
    by_word = sentence.alignments.get("word", [])
    if len(by_word) == len(phones):
        return [times for times, _ in by_word]
    by_phone = [times for times, unit in sentence.alignments.get("phoneme", []) if spoken_phones(_logical(unit))]
    counts = [len(spoken_phones(names)) for names in phones]
    if len(by_phone) != sum(counts):
        return [(None, None)] * len(phones)
    bounds = pairwise(accumulate(counts, initial=0))
    return [(by_phone[first][0], by_phone[after - 1][1]) if after > first else (None, None) for first, after in bounds]


def _logical(unit: str) -> str:
    """A phone is printed as `name`, `{name}` or `name[physical]`."""
    return unit.partition("[")[0].strip("{} ")


def _with_rivals(tokens: list[Token], bins: list[list[Token]]) -> list[Token]:
    """The sentence has times and phones, and the network has rivals. Match them by their best words."""
    winners = [winner for rivals in bins if (winner := best_of(rivals))]
    filled = [index for index, winner in enumerate(winners) if winner.text]
    blocks = Levenshtein.opcodes([winners[index].text for index in filled], [token.text for token in tokens])
    places = {
        filled[block.src_start + step]: block.dest_start + step
        for block in blocks
        if block.tag in ("equal", "replace")
        for step in range(block.src_end - block.src_start)
    }
    merged: list[Token] = []
    done = 0
    for index, winner in enumerate(winners):
        if index not in places:
            merged.append(winner)
            continue
        token = tokens[places[index]]
        rivals = (Alternative(winner.text, winner.confidence), *winner.alternatives)
        others = tuple(rival for rival in rivals if rival.text != token.text)[:MAX_ALTERNATIVES]
        merged += [*tokens[done : places[index]], token._replace(alternatives=others)]
        done = places[index] + 1
    return merged + tokens[done:]
