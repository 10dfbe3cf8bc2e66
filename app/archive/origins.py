"""What is recorded of the files that outputs came from. All are digests, since a path may hold a person's name."""

import os
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from hashlib import file_digest, sha256
from importlib.metadata import version
from pathlib import Path

from saidwhen.app.archive.choices import IndexOptions
from saidwhen.app.store.home import Home
from saidwhen.app.store.rows import Origin
from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.files.finding import File, origin_of
from saidwhen.indexer.files.names import is_side_file

_version = cache(version)


def origins_of(files: Sequence[File], options: IndexOptions, home: Home) -> dict[str, Origin]:
    """By resolved path. Take them before the files are read, so that a later change never passes for none."""
    on_disk = [it for it in files if it.origin and not is_side_file(it.name)]
    stamp = stamp_of(files, options) if on_disk else ""
    found = {}
    for file in on_disk:
        if file.origin in found:
            continue
        if file.origin.startswith(home.prefix):  # uploaded audio waits there, which may be within a synced folder
            found[file.origin] = Origin("")
        elif file.hearing:  # it is named after its audio
            found[file.origin] = origin_at(Path(file.name))
        elif options.recording is None and isinstance(file.content, Path):
            found[file.origin] = origin_at(file.content)._replace(stamp=stamp)
        else:  # its id is the caller's choice, which a sync would undo
            found[file.origin] = Origin("")
        found[file.origin] = found[file.origin]._replace(path=_digest(file.origin))
    return found


def origin_at(path: Path) -> Origin:
    return Origin(path_digest(path), "", _folders_from(origin_of(path.parent)), content_digest(path))


def path_digest(path: Path | str) -> str:
    return _digest(origin_of(path))


def folder_digest(folder: Path | str) -> str:
    """A short one, since every output has one for each folder above it."""
    return short_digest(os.fsencode(origin_of(folder)))


def content_digest(path: Path) -> str:
    """Empty if it can't be read."""
    with suppress(OSError):
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                return file_digest(file, "sha256").hexdigest()
    return ""


def stamp_of(files: Sequence[File], options: IndexOptions) -> str:
    """It stays the same while reading these files would give the same, as far as can be told without opening them."""
    chosen = options.model_dump(exclude={"replace", "classifier"}), options.classifier and options.classifier.digest
    states = [(it.origin, it.naming(), it.doubt, state_of(it.content)) for it in files if isinstance(it.content, Path)]
    return _digest(ascii((_version("saidwhen"), chosen, sorted(states, key=ascii))))


def audio_stamp(path: Path, *choices: object) -> str:
    return _digest(ascii((origin_of(path), state_of(path), choices)))


def state_of(path: Path) -> tuple[int, int] | None:
    """Its size, and when it was changed."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns


def counted(stamp: str, outputs: int) -> str:
    """A stamp is stored with the number of outputs that have it, so that it shows when one has been deleted."""
    return f"{stamp} {outputs}"


def is_under(origin: Origin | None, folders: Collection[str]) -> bool:
    return origin is not None and any(it in folders for it in origin.folders.split())


def gone_from(roots: Iterable[Path], missed: Collection[Origin]) -> set[Origin]:
    """Those whose files are surely not there. What is hidden or excluded is there, and so is all in a closed folder."""
    wanted = {folder for it in missed for folder in it.folders.split()}
    waiting, present, closed = [os.path.realpath(it) for it in roots] if missed else [], set(), set()
    while waiting:
        folder = waiting.pop()
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    if not entry.is_dir(follow_symlinks=False):
                        present.add(path_digest(entry.path))
                    elif folder_digest(entry.path) in wanted:
                        waiting.append(entry.path)
        except OSError:
            closed.add(folder_digest(folder))
    return {it for it in missed if it.path not in present and not is_under(it, closed)}


@lru_cache(maxsize=64)
def _folders_from(folder: str) -> str:
    return " ".join(short_digest(os.fsencode(it)) for it in (Path(folder), *Path(folder).parents))


def _digest(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()
