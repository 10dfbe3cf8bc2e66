"""Rev's .nlp: a header, then `token|speaker|ts|endTs|punctuation|case|tags` for each word."""

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MARKER_STARTS, FormatError, is_marker, number, span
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
        start, end = span(_optional(cells[start_at]), _optional(cells[end_at]))
        confidence = _optional(cells[confidence_at])
        speaker = cells[speaker_at].strip() or None
        tokens.append(Token(word, start, end, confidence, speaker=speaker))
    return [Transcript(tuple(tokens))]


def _optional(cell: str) -> float | None:
    return number(cell) if cell.strip() else None
