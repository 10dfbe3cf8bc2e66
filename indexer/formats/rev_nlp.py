"""Rev's .nlp: a header, then `token|speaker|ts|endTs|punctuation|case|tags` for each word."""

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MARKER_STARTS, MAX_SECONDS, FormatError, Times, is_marker, number, span
from saidwhen.indexer.model.transcript import Token, Transcript


def read(source: TextFile) -> list[Transcript]:
    lines = source.lines()
    header_line = next(filter(str.strip, lines))
    header = [name.strip().lower() for name in header_line.split("|")]
    if "token" not in header or len(header) < 2:
        raise FormatError("an .nlp file starts with `token|speaker|ts|endTs|...`")
    width = len(header)
    # A column that the file lacks is read from the empty cell that is added to each row.
    word_at, speaker_at, start_at, end_at, confidence_at = (
        header.index(name) if name in header else -1 for name in ("token", "speaker", "ts", "endts", "confidence")
    )
    needed = max(word_at, speaker_at, start_at, end_at, 1) + 1
    # The fields that stay as they are, since Token's own constructor takes a quarter of a line's time.
    before, after = Token("")[4 : (at := Token._fields.index("speaker"))], Token("")[at + 1 :]
    tokens = []
    for line in lines:
        cells = (line + "|").split("|")
        if len(cells) <= width:
            if not line.strip():
                continue
            if len(cells) <= needed:
                raise FormatError(f"expected {width} columns, separated by |")
            cells += [""] * width
        word = cells[word_at].strip()
        if not word or (word[0] in MARKER_STARTS and is_marker(word)) or line == header_line:
            continue
        start, end = _times(cells[start_at], cells[end_at])
        confidence = _optional(cells[confidence_at]) if cells[confidence_at] else None
        speaker = cells[speaker_at].strip() or None
        tokens.append(tuple.__new__(Token, (word, start, end, confidence, *before, speaker, *after)))
    return [Transcript(tuple(tokens))]


def _times(start: str, end: str) -> Times:
    """Nearly all are two plain numbers in order, or are both missing, and are worth a short cut."""
    if not (start or end):
        return None, None
    try:
        if 0 < (first := float(start)) <= (last := float(end)) <= MAX_SECONDS:
            return first, last
    except ValueError:
        pass
    return span(_optional(start), _optional(end))


def _optional(cell: str) -> float | None:
    return number(cell) if cell.strip() else None
