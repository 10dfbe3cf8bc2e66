"""Which files belong to which recording, judged by their paths alone."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.text import read_bytes
from saidwhen.indexer.folders import names
from saidwhen.indexer.folders.strays import stray_texts
from saidwhen.indexer.formats import is_companion

MAX_DEPTH = 64

_SIDE_FILE = "a side file, read only with the Kaldi output beside it"


class Skipped(NamedTuple):
    path: Path
    reason: str


class Entry(NamedTuple):
    """A file to read. `named` says that the user asked for this very file."""

    path: Path
    folder: Path
    named: bool
    companions: tuple[Path, ...]
    stray: str = ""
    """Why it seems out of place, if it is plain text."""


@dataclass(frozen=True)
class Batch:
    """The files that by their paths belong to one recording."""

    entries: tuple[Entry, ...]
    contents: Mapping[Path, bytes | InputError] | None = None
    """The files' bytes, where the batch is read on a machine that does not have the files."""

    def with_contents(self) -> "Batch":
        contents: dict[Path, bytes | InputError] = {}
        for path in {path for entry in self.entries for path in (entry.path, *entry.companions)}:
            try:
                contents[path] = read_bytes(path)
            except InputError as error:
                contents[path] = error
        return Batch(self.entries, contents)

    def read(self, path: Path) -> bytes:
        content = read_bytes(path) if self.contents is None else self.contents[path]
        if isinstance(content, InputError):
            raise content
        return content

    @property
    def stem(self) -> str:
        return names.parse(self.entries[0].path.name).recording

    @property
    def files(self) -> tuple[Path, ...]:
        return tuple(entry.path for entry in self.entries)


@dataclass
class Survey:
    batches: list[Batch] = field(default_factory=list)
    media: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def survey(paths: Sequence[Path]) -> Survey:
    walk = _Walk()
    for path in paths:
        walk.add(path)
    folders_read = {entry.folder for entry in walk.entries.values()}
    alone = [path for path in walk.named_side_files if _absolute(path.parent) not in folders_read]
    walk.found.failures += [f"{path}: {_SIDE_FILE}. Name that output too, or rename this file" for path in alone]
    collections = _collections(walk.named_folders)
    groups: dict[tuple[str, Path], list[Entry]] = defaultdict(list)
    files = [*(entry.path for entry in walk.entries.values()), *walk.found.media, *walk.media_beside]
    strays = stray_texts(files, os.path.getsize)
    for entry in walk.entries.values():
        entry = entry._replace(stray=strays.get(entry.path, ""))
        collection = collections.get(entry.folder, entry.folder.parent)
        groups[names.parse(entry.path.name).recording, collection].append(entry)
    walk.found.batches = [Batch(tuple(groups[key])) for key in sorted(groups, key=lambda key: key[0])]
    return walk.found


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


def _absolute(folder: Path) -> Path:
    """With `.` and `..` resolved but not links, whose names the user chose."""
    return Path(os.path.normpath(folder.absolute()))


class _Walk:
    def __init__(self) -> None:
        self.found = Survey()
        self.entries: dict[tuple[Path, str], Entry] = {}
        self.named_folders: list[Path] = []
        self.named_side_files: list[Path] = []
        self.media_beside: list[Path] = []
        self._visited: set[Path] = set()
        self._companions: dict[Path, tuple[Path, ...]] = {}

    def add(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_named_folder(path)
            elif not path.exists():
                self.found.failures.append(f"{path}: no such file or folder")
            elif names.extension(path.name) in names.MEDIA:
                self.found.media.append(path)
            elif is_companion(path.name):
                self.named_side_files.append(path)
            else:
                self.named_folders.append(_absolute(path.parent))
                self._add_file(path, named=True)
        except OSError as error:
            self.found.failures.append(f"{path}: can't be read: {error.strerror}")

    def _add_named_folder(self, folder: Path) -> None:
        if folder.resolve() in self._visited:
            return
        self.named_folders.append(_absolute(folder))
        visited_before = len(self._visited)
        files = self._files_under(folder, 0)
        media = [path for path in files if names.extension(path.name) in names.MEDIA]
        others = [path for path in files if names.extension(path.name) not in names.MEDIA]
        kaldi_folders = {p.parent for p in others if p.name == "text" or names.extension(p.name) in ("ctm", "sau")}
        for path in others:
            if not is_companion(path.name):
                self._add_file(path, named=False)
            elif path.parent not in kaldi_folders:
                self.found.skipped.append(Skipped(path, _SIDE_FILE))
        if any(_is_likely_transcript(path.name) for path in others):
            self.found.skipped += [Skipped(path, "audio or video beside transcripts") for path in media]
            self.media_beside += media
        else:
            self.found.media += media
        if not media and all(is_companion(path.name) for path in others) and len(self._visited) > visited_before:
            self.found.failures.append(f"{folder}: there are no transcripts or audio files in this folder")

    def _files_under(self, folder: Path, depth: int) -> list[Path]:
        if folder.resolve() in self._visited:
            self.found.skipped.append(Skipped(folder, "a folder that was already read"))
            return []
        self._visited.add(folder.resolve())
        if depth > MAX_DEPTH:
            self.found.failures.append(f"{folder}: folders nested deeper than the limit of {MAX_DEPTH}")
            return []
        files = []
        try:
            # Links come last, so that a folder is read under its own name.
            for path in sorted(folder.iterdir(), key=lambda path: (path.is_symlink(), path.name)):
                if reason := names.reason_to_skip(path.name, path.is_dir()):
                    self.found.skipped.append(Skipped(path, reason))
                elif path.is_dir():
                    files += self._files_under(path, depth + 1)
                elif path.is_file():
                    files.append(path)
                elif path.is_symlink() and names.extension(path.name) in names.TRANSCRIPTS:
                    self.found.failures.append(f"{path}: a link to a file that is not there")
                else:
                    self.found.skipped.append(Skipped(path, "not an ordinary file"))
        except OSError as error:
            self.found.failures.append(f"{folder}: can't be read: {error.strerror}")
        return files

    def _add_file(self, path: Path, named: bool) -> None:
        folder = _absolute(path.parent)
        if folder not in self._companions:
            beside = sorted(path.parent.iterdir()) if os.access(folder, os.R_OK) else []
            self._companions[folder] = tuple(file for file in beside if is_companion(file.name) and file.is_file())
        if named or (folder, path.name) not in self.entries:
            self.entries[folder, path.name] = Entry(path, folder, named, self._companions[folder])


def _is_likely_transcript(file_name: str) -> bool:
    if is_companion(file_name) or file_name.lower().endswith(".info.json"):
        return False
    if names.extension(file_name) in ("txt", "text") and names.is_notes(file_name):
        return False
    return names.extension(file_name) in names.TRANSCRIPTS | {"out"} or file_name == "text"


def media_under(folder: Path) -> list[Path]:
    """The audio and video files in a folder and below it, apart from hidden ones."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if names.extension(path.name) in names.MEDIA
        and path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
