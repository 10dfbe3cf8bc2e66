"""Kaldi's `text`: an utterance id and its words on each line, placed in their recordings by `segments`."""

from saidwhen.indexer.formats import kaldi_files
from saidwhen.indexer.formats.text_file import TextFile
from saidwhen.indexer.formats.tokens import cue
from saidwhen.indexer.model.transcript import Transcript


def read(source: TextFile) -> list[Transcript]:
    rows = [(number, line, fields) for number, line in source.lines() if (fields := line.split())]
    if kaldi_files.are_word_ids((word for _, _, fields in rows for word in fields[1:]), source):
        spell = kaldi_files.speller(source)
        rows = [(number, line, [fields[0], *map(spell, fields[1:])]) for number, line, fields in rows]
    utterances = kaldi_files.Utterances(source, [fields[0] for _, _, fields in rows])
    for number, line, (key, *words) in rows:
        segment = utterances.segment(key, number, line)
        times = (segment.start, segment.end) if segment else (None, None)
        utterances.add(key, cue(" ".join(words), *times))
    return utterances.transcripts()
