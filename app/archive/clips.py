"""Hits, cut from their recordings' audio or video."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from saidwhen.app.archive.media import MediaLibrary
from saidwhen.indexer.clips import DEFAULT_MARGIN, WIDEST_MARGIN
from saidwhen.indexer.clips.naming import clip_name, reel_name, unused_path
from saidwhen.indexer.errors import InputError, missing_extra, quoted
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.model.transcript import Seconds

if TYPE_CHECKING:
    from saidwhen.indexer.clips.encoding import ClipEncoder
    from saidwhen.indexer.clips.excerpts import Footage
    from saidwhen.search.results import Hit

# A stretch's sound is held in memory, at 12 MB a minute.
LONGEST_JOINED: Seconds = 600
CLIP_COLUMNS = ("file", "at", "recording", "start", "end", "approximate", "heard", "problem")


@dataclass(frozen=True)
class Clip:
    """What became of one hit."""

    hit: "Hit"
    file: Path | None = None
    at: Seconds | None = None
    """Where the hit starts in the file."""
    problem: str | None = None
    """Why there is no file."""

    @property
    def approximate(self) -> bool:
        """The hit's time is an estimate, so its words may lie outside the clip."""
        return self.hit.timing != "word"

    def row(self) -> tuple[str | float | bool | None, ...]:
        """For CLIP_COLUMNS."""
        hit, name = self.hit, self.file.name if self.file else None
        return name, self.at, hit.recording, hit.start, hit.end, self.approximate, hit.heard, self.problem


@dataclass
class Cut:
    """A stretch of one recording, and the hits in it."""

    start: Seconds
    end: Seconds
    hits: list["Hit"]

    @property
    def recording(self) -> str:
        return self.hits[0].recording


def cuts_for(hits: Iterable["Hit"], margin: Seconds, reel: bool) -> list[Cut]:
    """In a reel, a hit that overlaps the one before it is joined to it, so that nothing is heard twice in a row."""
    if not 0 <= margin <= WIDEST_MARGIN:
        raise InputError(f"The margin must be from 0 to {WIDEST_MARGIN:g} seconds.")
    cuts: list[Cut] = []
    for hit in hits:
        start, end = max(0.0, hit.start - margin), hit.end + margin
        if reel and cuts and (last := cuts[-1]).recording == hit.recording and start <= last.end and last.start <= end:
            joined = Cut(min(start, last.start), max(end, last.end), [*last.hits, hit])
            if joined.end - joined.start <= LONGEST_JOINED:
                cuts[-1] = joined
                continue
        cuts.append(Cut(start, end, [hit]))
    return cuts


class Clips:
    def __init__(self, media: MediaLibrary) -> None:
        self._media = media

    def cut(
        self,
        hits: Iterable["Hit"],
        out: str | PathLike[str],
        *,
        margin: Seconds = DEFAULT_MARGIN,
        reel: bool = False,
        track: int = 1,
        checkpoint: Callable[[], object] = lambda: None,
    ) -> list[Clip]:
        """Write a file for each hit, or one reel, into the folder `out`. No file there is replaced.

        A hit that can't be cut has a `problem`, and stops no other. `checkpoint` is called often, and may raise.
        """
        if not find_spec("av"):
            raise missing_extra("Cutting clips", "audio")
        if track < 1:
            raise InputError("Audio tracks are counted from 1.")
        cuts, folder = cuts_for(hits, margin, reel), Path(out)
        sources = {id: self._footage(id, track) for id in {it.recording for it in cuts}}
        if reel and cuts:
            return _write(cuts, sources, folder, reel_name(cuts[0].hits[0].matched), checkpoint)
        clips = []
        for number, cut in enumerate(cuts, 1):
            name = clip_name(number, len(cuts), cut.hits[0].matched, cut.recording, cut.hits[0].start)
            clips += _write([cut], sources, folder, name, checkpoint)
        return clips

    def _footage(self, recording: str, track: int) -> "Footage | str":
        """Or else why there is none."""
        from saidwhen.indexer.clips.excerpts import Footage

        try:
            path, _ = self._media.locate(recording)
        except InputError as error:
            return str(error)
        try:
            return Footage.from_path(path, track)
        except InputError as error:
            return _problem(error, path, recording)


class _NothingCutError(Exception):
    """Gives up a file that would be empty."""


def _write(
    cuts: Sequence[Cut], sources: dict[str, "Footage | str"], folder: Path, name: str, checkpoint: Callable[[], object]
) -> list[Clip]:
    from saidwhen.indexer.clips.encoding import encoding, suffix_for

    own = [sources[it.recording] for it in cuts]
    if not (playable := [it for it in own if not isinstance(it, str)]):
        return [clip for cut, problem in zip(cuts, own, strict=True) for clip in _left_out(cut, str(problem))]
    folder.mkdir(parents=True, exist_ok=True)
    path, clips = unused_path(folder, name, suffix_for(playable)), list[Clip]()
    with (
        suppress(_NothingCutError),
        written_whole(path, False) as file,
        encoding(file, playable, checkpoint) as encoder,
    ):
        for cut, source in zip(cuts, own, strict=True):
            clips += _left_out(cut, source) if isinstance(source, str) else _add(cut, source, encoder, path)
        if not encoder.seconds:
            raise _NothingCutError
    return clips


def _add(cut: Cut, source: "Footage", encoder: "ClipEncoder", path: Path) -> list[Clip]:
    shift = encoder.seconds - cut.start
    try:
        encoder.add(source, cut.start, cut.end, needed=min(it.start for it in cut.hits))
    except InputError as error:
        return _left_out(cut, _problem(error, source.path, cut.recording))
    too_late = f"The media of {quoted(cut.recording)}: its sound ends before the hit."
    return [
        Clip(it, path, round(it.start + shift, 2)) if it.start + shift < encoder.seconds else Clip(it, problem=too_late)
        for it in cut.hits
    ]


def _left_out(cut: Cut, problem: str) -> list[Clip]:
    return [Clip(it, problem=problem) for it in cut.hits]


def _problem(error: InputError, path: Path, recording: str) -> str:
    """Without the file's path, which is not for a service's readers."""
    return f"The media of {quoted(recording)}{str(error).removeprefix(str(path))}."
