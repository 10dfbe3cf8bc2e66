"""Which files belong to which recording and recognizer, judged by their paths alone."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path, PurePath, PurePosixPath
from typing import Literal, NamedTuple

from saidwhen.indexer.errors import InputError, NotFoundError, quoted
from saidwhen.indexer.files import layout, names
from saidwhen.indexer.files.layout import IdFrom
from saidwhen.indexer.files.text import read_bytes

MAX_DEPTH = 64

SIDE_FILE = "a side file, read only with the output or audio that it belongs to"
LONE_SIDE_FILE = f"{SIDE_FILE}. Give at least one transcript with it, or rename this file"


@dataclass(frozen=True)
class File:
    name: str
    """As the user gave it. It is empty for a request's body."""
    content: bytes | Path
    recognizer: str = ""
    """If given, it wins over the folder and the name."""
    origin: str = ""
    """The resolved path of a file on disk."""
    folder: str = ""
    """The absolute folder of a file on disk."""
    named: bool = True
    """Whether the user asked for this very file."""
    doubt: str = ""
    """Why it is skipped if it turns out to be plain text."""
    failure: InputError | None = None
    hearing: str = ""
    """For a transcript that was made here, a digest of its audio and its model."""
    is_in_recording: bool = False
    """Whether its folder is one recording's, and gives the id."""
    called: str = ""
    """The user's name for the recognizer. Unlike `recognizer`, it leaves a transcript's exports to be skipped."""

    def naming(self) -> names.Name:
        """What its path and the user say. The content may say otherwise."""
        path = PurePath(self.name)
        name = layout.name_in(PurePath(self.folder or path.parent).name, path.name, self.is_in_recording)
        return name._replace(recognizer=self.recognizer or self.called or name.recognizer)

    def read(self) -> bytes:
        if self.failure:
            raise self.failure
        return read_bytes(self.content) if isinstance(self.content, Path) else self.content

    def loaded(self) -> "File":
        """With its bytes in it, for a machine that does not have the file."""
        try:
            return replace(self, content=self.read())
        except InputError as error:
            return replace(self, content=b"", failure=error)


class Skipped(NamedTuple):
    name: str
    reason: str


@dataclass
class Found:
    groups: list[Sequence[File]] = field(default_factory=list)
    """Each holds the files of one recording, and then their side files."""
    media: list[Path] = field(default_factory=list)
    media_among_transcripts: list[Path] = field(default_factory=list)
    media_ids: dict[Path, str] = field(default_factory=dict)
    """For the media that lie in a recording's own folder."""
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[InputError] = field(default_factory=list)


@dataclass
class Placement:
    role: Literal["transcript", "media", "side", "skipped"]
    recording: str = ""
    recognizer: str = ""
    """Empty where neither the file's name nor a folder tells."""
    language: str = ""
    doubt: str = ""
    """Why it is left out, unless the user says otherwise."""


def find(
    paths: Sequence[Path], exclude: Sequence[str] = (), id_from: str | None = None, recognizer: str | None = None
) -> Found:
    """A glob in `exclude` is matched against the end of a file's or folder's path."""
    if not all(PurePath(glob).parts for glob in exclude):
        raise InputError("--exclude needs a name or a pattern, such as 'drafts' or '*.txt'.")
    if id_from not in (None, *IdFrom):
        raise InputError(f"An id comes from the {' or the '.join(IdFrom)}, not from {quoted(str(id_from))}.")
    if recognizer is not None and not recognizer.strip():
        raise InputError("--as needs a recognizer's name, such as 'whisper'.")
    walk = _Walk(exclude, id_from, recognizer or "")
    for path in paths:
        walk.add(path)
    return walk.finish()


def recording_of(group: Sequence[File]) -> str:
    """The id that the names suggest. The content may name another."""
    return group[0].naming().recording


def media_under(folder: Path) -> list[Path]:
    """The audio and video files in a folder and below it."""
    return [path for path in _Walk(()).files_under(folder) if names.is_media(path.name)]


def place(file_names: Sequence[str]) -> list[Placement]:
    """What each of these relative paths seems to be. As in `find`, text that comes with no folder is not stray."""
    paths = list(map(PurePosixPath, file_names))
    held: dict[PurePath, list[str]] = defaultdict(list)
    for path in paths:
        held[path.parent].append(path.name)
    recordings = {folder for folder, own in held.items() if layout.is_one_recording(folder.name, own)}
    placements = [_placement(path, path.parent in recordings) for path in paths]
    placed = [(path, it) for path, it in zip(paths, placements, strict=True) if it.role in ("transcript", "media")]
    mixed = _mixed_folders(path for path, _ in placed)
    mixed.pop(PurePosixPath(), None)
    richest: dict[tuple[PurePath, str, str], PurePath] = {}
    for path, it in sorted(placed, key=lambda pair: -names.richness(pair[0].name)):
        if it.role == "transcript":
            it.doubt = names.doubt(path.name, mixed.get(path.parent, ""))
            best = path if it.doubt else richest.setdefault((path.parent, it.recording, it.recognizer), path)
            if names.richness(path.name) < names.richness(best.name):
                it.doubt = f"probably the same transcript as {best.name}"
    return placements


def _placement(path: PurePath, is_in_recording: bool) -> Placement:
    reasons = [names.reason_to_skip(folder, is_folder=True) for folder in path.parent.parts]
    if reason := next(filter(None, [*reasons, names.reason_to_skip(path.name, is_folder=False)]), None):
        return Placement("skipped", doubt=reason)
    if names.is_side_file(path.name):
        described = names.described_by(path.name) or ""
        return Placement("side", path.parent.name if described and is_in_recording else described)
    name = layout.name_in(path.parent.name, path.name, is_in_recording)
    if names.is_media(path.name):
        return Placement("media", name.recording)
    return Placement("transcript", *name)


def _mixed_folders(paths: Iterable[PurePath]) -> dict[PurePath, str]:
    """The folders that hold more than plain text, in them or below them, each with the name of one such file."""
    mixed: dict[PurePath, str] = {}
    for path in paths:
        if path.parent not in mixed and not names.is_plain(path.name):
            for folder in path.parents:
                mixed.setdefault(folder, path.name)
    return mixed


def _collections(named_folders: Sequence[Path]) -> dict[Path, Path]:
    """Sibling folders hold the same recordings. So do folders named one by one, unless a recognizer would repeat."""
    siblings: dict[Path, list[Path]] = defaultdict(list)
    for folder in dict.fromkeys(named_folders):
        siblings[folder.parent].append(folder)
    recognizers: dict[Path, set[str]] = {}
    collections: dict[Path, Path] = {}
    for parent, folders in siblings.items():
        own = {folder.name for folder in folders}
        home = next((other for other, taken in recognizers.items() if not taken & own), parent)
        recognizers.setdefault(home, set()).update(own)
        collections |= dict.fromkeys(folders, home)
    return collections


def _absolute(path: Path) -> Path:
    """With `.` and `..` resolved but not links, whose names the user chose."""
    return Path(os.path.normpath(path.absolute()))


def _storable(path: Path | str) -> str:
    """Names in a legacy encoding reach Python with lone surrogates."""
    return os.fsencode(path).decode(errors="backslashreplace")


def origin_of(path: Path | str) -> str:
    return _storable(os.path.realpath(path))


def _files_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [it.name for it in entries if not it.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def _side_names(file: File, beside: Iterable[str]) -> list[str]:
    """In a recording's own folder, yt-dlp's file is about that recording whatever it is called."""
    infos = filter(names.described_by, beside) if file.is_in_recording else ()
    return [*names.side_files_of(PurePath(file.name).name), *infos]


class _Walk:
    def __init__(self, exclude: Sequence[str], id_from: str | None = None, recognizer: str = "") -> None:
        self._exclude, self._id_from, self._recognizer = exclude, id_from, recognizer
        self._is_recording = cache(self._is_recording_folder)
        self._found = Found()
        self._visited: set[Path] = set()
        self._roots: set[Path] = set()
        self._named_folders: list[Path] = []
        # The rest know a file by its absolute path.
        self._given: dict[Path, Path] = {}
        self._named: set[Path] = set()
        self._trees: list[list[Path]] = []

    def add(self, path: Path) -> None:
        try:
            if reason := self._exclusion(path, *path.parents[:-1]):
                self._skip(path, reason)
            elif path.is_dir():
                self._add_folder(path)
            elif not path.exists():
                self._found.failures.append(NotFoundError(f"{_storable(path)}: no such file or folder"))
            elif names.is_media(path.name):
                self._given[_absolute(path)] = path
                self._trees.append([_absolute(path)])
            else:
                self._named_folders.append(_absolute(path.parent))
                self._named.add(_absolute(path))
                self._given[_absolute(path)] = path
        except OSError as error:
            self._fail(path, f"can't be read: {error.strerror}")

    def _add_folder(self, folder: Path) -> None:
        if folder.resolve() in self._visited:
            return
        tree = {_absolute(path): path for path in self.files_under(folder)}
        self._given |= tree
        self._trees.append(list(tree))
        is_bare = all(names.is_side_file(path.name) for path in tree)
        if is_bare and not any(other.is_relative_to(_absolute(folder)) for other in self._named_folders):
            self._fail(folder, "there are no transcripts or audio files in this folder")
        self._named_folders.append(_absolute(folder))
        self._roots.add(_absolute(folder))

    def files_under(self, folder: Path, depth: int = 0) -> Iterator[Path]:
        if folder.resolve() in self._visited:
            return self._skip(folder, "a folder that was already read")
        self._visited.add(folder.resolve())
        if depth > MAX_DEPTH:
            return self._fail(folder, f"folders nested deeper than the limit of {MAX_DEPTH}")
        try:
            # Links come last, so that a folder is read under its own name.
            for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
                is_folder = path.is_dir()
                if reason := self._exclusion(path) or names.reason_to_skip(path.name, is_folder):
                    self._skip(path, reason)
                elif is_folder:
                    yield from self.files_under(path, depth + 1)
                elif path.is_file():
                    yield path
                elif path.is_symlink() and names.extension(path.name) in names.TRANSCRIPTS:
                    self._fail(path, "a link to a file that is not there")
                else:
                    self._skip(path, "not an ordinary file")
        except OSError as error:
            self._fail(folder, f"can't be read: {error.strerror}")

    def finish(self) -> Found:
        mixed = _mixed_folders(self._given)
        files = {}
        for path, given in self._given.items():
            if not names.is_media(path.name) and not names.is_side_file(path.name):
                doubt = "" if path in self._named else names.doubt(path.name, mixed.get(path.parent, ""))
                files[path] = self._on_disk(given, path.parent, path in self._named, _storable(doubt))
        for tree in self._trees:
            media = [self._given[path] for path in tree if names.is_media(path.name)]
            if any(path in files and not files[path].doubt and names.is_transcript(path.name) for path in tree):
                self._found.media_among_transcripts += media
            else:
                self._found.media += media
        for path, given in self._given.items():
            if names.is_media(path.name) and self._is_recording(path.parent):
                self._found.media_ids[given] = _storable(path.parent.name)
        self._group(files)
        return self._found

    def _is_recording_folder(self, folder: Path) -> bool:
        """By all that is on disk, so that an id does not depend on which paths were named or excluded."""
        if self._id_from:
            return self._id_from == IdFrom.FOLDER and bool(folder.name)
        return layout.is_one_recording(folder.name, _files_in(folder))

    def _on_disk(self, path: Path, folder: Path, named: bool, doubt: str = "") -> File:
        where = origin_of(path), _storable(folder)
        is_in_recording = self._is_recording(folder)
        return File(
            _storable(path), path, "", *where, named, doubt, is_in_recording=is_in_recording, called=self._recognizer
        )

    def _group(self, files: dict[Path, File]) -> None:
        collections = _collections([it for it in self._named_folders if self._roots.isdisjoint(it.parents)])
        side_files_in = cache(self._side_files_in)
        groups: dict[tuple[str, Path], list[Path]] = defaultdict(list)
        for path, file in files.items():
            home = path.parent if file.is_in_recording else collections.get(path.parent, path.parent.parent)
            groups[file.naming().recording, home].append(path)
        used: set[Path] = set()
        for key in sorted(groups, key=lambda key: key[0]):
            sides = {
                path.parent / side.name: self._on_disk(side, path.parent, named=False)
                for path in groups[key]
                if (beside := side_files_in(self._given[path].parent))
                for name in _side_names(files[path], beside)
                if (side := beside.get(name))
            }
            used.update(sides)
            self._found.groups.append((*(files[path] for path in groups[key]), *sides.values()))
        kaldi_folders = {path.parent for path in files if names.is_kaldi_output(path.name)}
        media = (it for it in self._given if names.is_media(it.name))
        used.update(it.with_name(name) for it in media for name in names.info_files_of(it.name))
        for path, given in self._given.items():
            if not names.is_side_file(path.name) or path in used:
                continue
            if path in self._named and not names.described_by(path.name):
                self._fail(given, LONE_SIDE_FILE)
            elif path.parent not in kaldi_folders:
                self._skip(given, SIDE_FILE)

    def _side_files_in(self, folder: Path) -> dict[str, Path]:
        """They are read even where only the output was named."""
        beside = sorted(folder.iterdir()) if os.access(folder, os.R_OK) else []
        sides = [path for path in beside if names.is_side_file(path.name) and path.is_file()]
        return {names.plain_name(path.name): path for path in sides if not self._exclusion(path)}

    def _exclusion(self, *paths: Path) -> str | None:
        globs = (glob for glob in self._exclude for path in paths if path.match(glob) or _absolute(path).match(glob))
        return next((f"excluded by {_storable(glob)}" for glob in globs), None)

    def _skip(self, path: Path, reason: str) -> None:
        self._found.skipped.append(Skipped(_storable(path), reason))

    def _fail(self, path: Path, cause: str) -> None:
        self._found.failures.append(InputError(f"{_storable(path)}: {cause}"))
