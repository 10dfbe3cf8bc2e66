"""HTK's Standard Lattice Format, as HTK, PocketSphinx, Sphinx-4 and SRILM write it."""

import math
import re

from saidwhen.indexer.formats import lattice
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import FormatError, is_marker, number, span
from saidwhen.indexer.model.transcript import Seconds, Transcript

_FIELD = re.compile(r"""(?<!\S)(\w+)=(?:"((?:[^"\\]|\\.)*+)"(?!\S)|(\S*))""")
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_VARIANT = re.compile(r"\([0-9]+\)$")
_SHORT_NAMES = {
    **{"time": "t", "WORD": "W", "START": "S", "END": "E"},
    **{"acoustic": "a", "language": "l", "NODES": "N", "LINKS": "L"},
}
_HEADER_NUMBERS = ("base", "lmscale", "wdpenalty", "acscale", "tscale", "start", "end", "N", "L")
_SPHINX_4_BASE = 1.0001

_Fields = dict[str, str]


def read(source: TextFile) -> list[Transcript]:
    header: dict[str, float] = {}
    times: dict[int, Seconds] = {}
    words: dict[int, str] = {}
    link_lines = []
    for line in source.lines():
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        fields = {_SHORT_NAMES.get(key, key): quoted or bare for key, quoted, bare in _FIELD.findall(line)}
        if "J" in fields:
            link_lines.append((source.line_number, fields))
        elif "I" in fields:
            _add_node(fields, header, times, words)
        elif fields:
            header |= {key: number(fields[key]) for key in _HEADER_NUMBERS if key in fields}
        elif line.strip() != ".":
            raise FormatError("a lattice line holds fields such as I=0 t=0.25")
    if len(link_lines) < header.get("L", 0):
        raise FormatError(f"cut short, with {len(link_lines)} of its {header['L']:.0f} links")
    # In HTK a node's time is the end of its word. Both Sphinxes give the start.
    times_are_starts = "PocketSphinx" in source.text[:200] or header.get("base") == _SPHINX_4_BASE
    links = [_link(fields, header, words, times_are_starts) for fields in source.visit(link_lines)]
    first, last = (int(header[key]) if key in header else None for key in ("start", "end"))
    if times_are_starts and last is not None and words.get(last):
        # Where speech runs to the end of the audio, the last node holds a word, and no link leaves it.
        after = max(words) + 1
        links.append(lattice.Link(last, after, words[last], 0.0, 1.0))
        if last in times:
            times[after] = times[last]
        last = after
    return [Transcript(tuple(lattice.to_tokens(links, times, first, last) if links else ()))]


def _add_node(fields: _Fields, header: dict[str, float], times: dict[int, Seconds], words: dict[int, str]) -> None:
    node = int(number(fields["I"]))
    if node in words:
        raise FormatError("this node came before. Keep one lattice in a file")
    words[node] = _word(fields.get("W", ""))
    if "t" in fields:
        times[node] = span(number(fields["t"]) * header.get("tscale", 1.0), None)[0] or 0.0


def _link(fields: _Fields, header: dict[str, float], words: dict[int, str], times_are_starts: bool) -> lattice.Link:
    source, target = (int(number(fields.get(key, "-1"))) for key in "SE")
    if source not in words or target not in words:
        raise FormatError("a link needs S= and E=, which name nodes of the lattice")
    word = _word(fields["W"]) if "W" in fields else words[source if times_are_starts else target]
    acoustic, language = (_natural_log(fields.get(key), header.get("base", math.e)) for key in "al")
    lm_scale = header.get("lmscale") or 1.0
    score = (acoustic * header.get("acscale", 1.0) + header.get("wdpenalty", 0.0) * bool(word)) / lm_scale + language
    return lattice.Link(source, target, word, score, max(number(fields["p"]), 0.0) if "p" in fields else None)


def _natural_log(score: str | None, base: float) -> float:
    """A base of 0 says that scores are not logs."""
    if score is None:
        return 0.0
    return number(score) * math.log(base) if base > 0 else math.log(max(number(score), 1e-300))


def _word(text: str) -> str:
    if "\\" in text:
        # HTK writes the bytes of other scripts in octal.
        raw = _ESCAPE.sub(lambda m: bytes([int(m[1], 8)]) if len(m[1]) == 3 else m[1], text.encode())
        text = raw.decode(errors="replace").replace("\0", "")
    return "" if is_marker(text) or text in ("sil", "sp") else _VARIANT.sub("", text)
