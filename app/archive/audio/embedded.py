"""A video's own subtitles, stored as one more recognizer's output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from saidwhen.app.archive.audio.sources import AudioSource, info_beside
from saidwhen.app.archive.choices import IndexOptions
from saidwhen.app.archive.ingest import Task
from saidwhen.app.archive.report import IncompleteError, IndexReport
from saidwhen.app.store import recordings
from saidwhen.app.store.database import Database
from saidwhen.indexer import formats
from saidwhen.indexer.errors import ConflictError, InputError, OutputError
from saidwhen.indexer.files.finding import File, Skipped
from saidwhen.indexer.loops import WORD
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.recognizers.outputs import Provenance
from saidwhen.indexer.recognizers.subtitles import spoken_tracks

SUBTITLES = "subtitles"
# Each is a pass over the whole file.
MOST_TRIED = 3


@dataclass(frozen=True)
class EmbeddedSubtitles:
    database: Database
    ingest: Callable[[Sequence[Task]], Iterator[IndexReport]]
    options: IndexOptions
    audio_track: int

    def add(self, source: AudioSource) -> IndexReport:
        """Store the first track that the recording takes. One that it refuses is skipped, and is no failure."""
        (path, id, _), skipped = source, list[Skipped]()
        with self.database.read_to_write() as connection:
            row = recordings.find(connection, id)
        language = row["language"] if row else self.options.language
        changes = {"recording": id, "language": language, "encoding": "utf-8", "replace": False}
        options = self.options.model_copy(update=changes | {"is_addition": bool(row)})
        for track in spoken_tracks(path, language, self.audio_track)[:MOST_TRIED]:
            try:
                # An output of this name from elsewhere stays.
                if self._hearings(id).get(SUBTITLES) in ("", hearing := self._hearing(source)):
                    break
                file = File(str(path), track.as_ass(), SUBTITLES, str(path.resolve()), hearing=hearing)
                if self._holds_words_of(id, file):
                    break
                report = IndexReport.whole(self.ingest([Task([file, *info_beside(path)], [id], options)]))
                return IndexReport(report.recordings, skipped + report.skipped)
            except InputError as error:
                cause = "it is not the same speech" if _is_mismatch(error) else str(error).removeprefix(f"{path}: ")
                skipped.append(Skipped(str(path), f"its subtitle track {track.number} is left out: {cause}"))
        return IndexReport(skipped=skipped)

    def are_alone(self, source: AudioSource) -> bool:
        """Whether the recording holds this very file's subtitles, and nothing else."""
        held = self._hearings(source.recording)
        return held.keys() == {SUBTITLES} and source.path.is_file() and held[SUBTITLES] == self._hearing(source)

    def _hearing(self, source: AudioSource) -> str:
        return Provenance.from_path(source.path)._replace(model=SUBTITLES, track=self.audio_track).work

    def _hearings(self, id: str) -> dict[str, str]:
        with self.database.read_to_write() as connection:
            return recordings.hearings(connection, row["key"]) if (row := recordings.find(connection, id)) else {}

    def _holds_words_of(self, id: str, file: File) -> bool:
        """The same subtitles often lie beside the video too, and must not vote twice."""
        with self.database.read_to_write() as connection:
            stored = recordings.read(connection, id)
        own = _words(formats.read(file.read(), file.name, encoding="utf-8").transcripts)
        brought = {name for name, hearing in self._hearings(id).items() if not hearing}
        return stored is not None and any(_words([it]) == own for it in stored.transcripts if it.recognizer in brought)


def _words(transcripts: Iterable[Transcript]) -> list[str]:
    return WORD.findall(" ".join(token.text for it in transcripts for token in it.tokens).casefold())


def _is_mismatch(error: InputError) -> bool:
    """The archive's own advice, to rename or replace, is of no use for a track."""
    return isinstance(error, IncompleteError) and isinstance(error.report.failures[0], ConflictError | OutputError)
