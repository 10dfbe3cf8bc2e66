"""Rev's .nlp: a header, then `token|speaker|ts|endTs|punctuation|case|tags` for each word."""

from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import MARKER_STARTS, MAX_SECONDS, is_marker, number, span
from saidwhen.indexer.model.transcript import Token, Transcript


def read(source: TextFile) -> list[Transcript]:
    lines = source.lines()
    header_number, header_line = next((number, line) for number, line in lines if line.strip())
    header = [name.strip().lower() for name in header_line.split("|")]
    if "token" not in header or len(header) < 2:
        raise source.error(header_number, header_line, "an .nlp file starts with `token|speaker|ts|endTs|...`")
    width = len(header)
    # A column that the file lacks is read from the empty cell that is added to each row.
    word_at, speaker_at, start_at, end_at, confidence_at = (
        header.index(name) if name in header else -1 for name in ("token", "speaker", "ts", "endts", "confidence")
    )
    needed = max(word_at, speaker_at, start_at, end_at, 1) + 1
    tokens = []
    new_token = tuple.__new__
    for line_number, line in lines:
        cells = (line + "|").split("|")
        if len(cells) <= width:
            if not line.strip():
                continue
            if len(cells) <= needed:
                raise source.error(line_number, line, f"expected {width} columns, separated by |")
            cells += [""] * width
        word = cells[word_at].strip()
        if not word or (word[0] in MARKER_STARTS and is_marker(word)) or line == header_line:
            continue
        try:
            start, end = _times(cells[start_at], cells[end_at])
            confidence = _optional(cells[confidence_at]) if cells[confidence_at] else None
        except ValueError as error:
            raise source.error(line_number, line, error) from None
        speaker = cells[speaker_at].strip() or None
        tokens.append(new_token(Token, (word, start, end, confidence, None, None, None, (), speaker)))
    return [Transcript(tuple(tokens))]


def _times(start_cell: str, end_cell: str) -> tuple[float | None, float | None]:
    if not start_cell and not end_cell:
        return None, None
    try:
        start, end = float(start_cell), float(end_cell)
        if 0 <= start <= end <= MAX_SECONDS:
            return start, end
    except ValueError:
        pass
    return span(_optional(start_cell), _optional(end_cell))


def _optional(cell: str) -> float | None:
    return number(cell) if cell.strip() else None
