"""Kaldi's `text`: an utterance id and its words on each line, placed in their recordings by `segments`."""

from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import cue
from saidwhen.indexer.model.transcript import Transcript


def read(source: TextFile) -> list[Transcript]:
    rows = [(source.line_number, fields) for fields in source.rows()]
    has_ids = kaldi_files.are_word_ids((word for _, fields in rows for word in fields[1:]), source)
    spell = kaldi_files.speller(source) if has_ids else str
    utterances = kaldi_files.Utterances(source, [fields[0] for _, fields in rows])
    for key, *words in source.visit(rows):
        segment = utterances.segment(key)
        times = (segment.start, segment.end) if segment else (None, None)
        utterances.add(key, cue(" ".join(map(spell, words)), *times))
    return utterances.transcripts()
