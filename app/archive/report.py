"""What became of the files that were sent to be indexed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from saidwhen.app.archive.preparing import Change, Status
from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.finding import Skipped
from saidwhen.indexer.model.transcript import Kind, Seconds
from saidwhen.indexer.reading import Sourced
from saidwhen.indexer.revising import slot_of


@dataclass(frozen=True)
class OutputRead:
    recognizer: str
    file: str
    format: str
    kind: Kind
    channel: str
    rank: int
    tokens: int
    timed: bool


@dataclass(frozen=True)
class Indexed:
    """`read` is what was taken from the files, and `recognizers` are all that the recording now holds."""

    recording: str
    status: Status
    language: str
    read: list[OutputRead]
    recognizers: list[str]
    seconds: Seconds
    words: int
    arcs: int
    notes: list[str]
    """What was decided without being asked, such as the language, or that a loop is indexed once."""


@dataclass
class IndexReport:
    recordings: list[Indexed] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)
    attached: dict[str, str] = field(default_factory=dict)
    """The audio or video file that each recording was given."""
    unchanged: list[str] = field(default_factory=list)
    """The recordings whose files a sync had no need to read."""
    renamed: dict[str, str] = field(default_factory=dict)
    """The new id of each recording whose files a sync found under other names."""
    removed: list[str] = field(default_factory=list)
    """The recordings that a sync removed with their last output."""
    unheard: dict[str, str] = field(default_factory=dict)
    """In a dry run, the audio that would be transcribed for each recording, unless it has been already."""

    def add(self, change: Change, sent: Sequence[Sourced]) -> None:
        row, kinds = change.rows.recording, {it["recognizer"]: Kind(it["kind"]) for it in change.rows.outputs}
        read = []
        for it, file, format, *_ in sent:
            if twin := change.duplicates.get(slot_of(it)):
                reason = f"{it.recognizer} has the same words and times as {twin}, which {row['id']} holds"
                if (file, reason) not in self.skipped[-1:]:
                    self.skipped.append(Skipped(file, reason))
            else:
                timed = any(token.start is not None for token in it.tokens)
                about = kinds[it.recognizer], it.channel, it.rank, len(it.tokens), timed
                read.append(OutputRead(it.recognizer, file, format, *about))
        sizes = row["seconds"], row["words"], row["arcs"]
        notes = [*change.notes, *(note for it in sent for note in it.notes if change.status is not Status.UNCHANGED)]
        self.recordings.append(Indexed(row["id"], change.status, row["language"], read, sorted(kinds), *sizes, notes))

    @classmethod
    def whole(cls, parts: Iterable["IndexReport"]) -> "IndexReport":
        """Raises IncompleteError if any part has a failure."""
        report = cls()
        for part in parts:
            report.recordings += part.recordings
            report.skipped += part.skipped
            report.failures += part.failures
            report.attached |= part.attached
            report.unchanged += part.unchanged
            report.renamed |= part.renamed
            report.removed += part.removed
            report.unheard |= part.unheard
        if report.failures:
            raise IncompleteError(report)
        return report


class IncompleteError(InputError):
    """Some files or recordings failed. `report` has each failure, and the rest, which are stored."""

    def __init__(self, report: IndexReport) -> None:
        first, *more = report.failures
        super().__init__(f"{first} ({len(more):,} more failed.)" if more else str(first))
        self.report = report
