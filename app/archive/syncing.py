"""Keeping folders in step: what changed is read, what was renamed is followed, and what has gone is removed."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from saidwhen.app.archive import origins
from saidwhen.app.archive.audio.sources import AudioSource
from saidwhen.app.archive.choices import AudioChoices, IndexOptions
from saidwhen.app.archive.ingest import Task
from saidwhen.app.archive.leaving import SyncScope
from saidwhen.app.archive.ledger import Holdings, Ledger
from saidwhen.app.archive.matching import match_media
from saidwhen.app.archive.preparing import check_name
from saidwhen.app.archive.report import IndexReport
from saidwhen.app.store.rows import Origin
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError
from saidwhen.indexer.files import names
from saidwhen.indexer.files.finding import File, Found, origin_of, recording_of
from saidwhen.indexer.reading import read_files

NOTHING_REMOVED = "Nothing was synced or removed."


def check_folders(folders: Sequence[Path], found: Found) -> None:
    """A drive that is not mounted looks just like a folder whose files have all gone."""
    if not folders:
        raise InputError("A sync needs a folder.")
    for folder in folders:
        try:
            os.scandir(folder).close()
        except FileNotFoundError:
            raise NotFoundError(f"{folder}: no such folder. {NOTHING_REMOVED}") from None
        except NotADirectoryError:
            raise InputError(f"{folder} is a file, and only a folder can be synced. {NOTHING_REMOVED}") from None
        except OSError as error:
            raise InputError(f"{folder}: can't be read: {error.strerror}. {NOTHING_REMOVED}") from error
        if not _holds_speech(folder, found):
            raise InputError(f"{folder}: there are no transcripts or audio files in this folder. {NOTHING_REMOVED}")


def _holds_speech(folder: Path, found: Found) -> bool:
    """A file is opened only if its name leaves that in doubt, as a document's does."""
    real = folder.resolve()

    def is_inside(path: Path | bytes) -> bool:
        return isinstance(path, Path) and (path.is_relative_to(folder) or path.parent.resolve().is_relative_to(real))

    def is_speech(file: File) -> bool:
        is_sure = not file.doubt and names.is_transcript(file.name) and not names.is_side_file(file.name)
        return is_sure or bool(read_files([file]).recordings)

    files = (it for group in found.groups for it in group if is_inside(it.content))
    return any(map(is_inside, [*found.media, *found.media_among_transcripts])) or any(map(is_speech, files))


@dataclass
class Syncing:
    """One pass. Outputs are removed last, so a pass that is cut short has lost nothing, and the next one goes on."""

    ledger: Ledger
    ingest: Callable[[Sequence[Task]], Iterator[IndexReport]]
    folders: Sequence[Path]
    found: Found
    options: IndexOptions
    audio: AudioChoices

    def __post_init__(self) -> None:
        self._transcripts: dict[str, str] = {}
        """A file of each recording that has one in the folders."""
        self._digests = frozenset(map(origins.folder_digest, self.folders))
        self._media = list(dict.fromkeys([*self.found.media, *self.found.media_among_transcripts]))
        self._audio_stamps = {it: origins.audio_stamp(it, self.audio, self.options.language) for it in self._media}

    def run(self, index_media: Callable[[Sequence[AudioSource]], Iterable[IndexReport]]) -> Iterator[IndexReport]:
        held = self.ledger.holdings()
        changed = self._changed_groups(held)
        yield IndexReport(unchanged=list(self._transcripts))
        own = {it for outputs in held.values() for it in outputs.values() if it and origins.is_under(it, self._digests)}
        paths = [it.content for group in self.found.groups for it in group if isinstance(it.content, Path)]
        listed = set(map(origins.path_digest, [*paths, *self._media]))
        gone = origins.gone_from(self.folders, [it for it in own if it.path not in listed])
        unread = {origins.path_digest(it.content) for group in changed for it in group if isinstance(it.content, Path)}
        unread |= {origins.path_digest(it) for it in self._unheard(held)}
        loose = gone | {it for it in own if it.path in unread}
        arrivals = self._arrivals(changed, held, loose)
        yield from self._follow_renames(held, gone, loose, arrivals)
        gone -= self._follow_audio(held, gone)
        failures, scope = list[str](), SyncScope(self._digests, frozenset(gone))
        for report in self.ingest([Task(it, [recording_of(it)], self.options, scope=scope) for it in changed]):
            self._transcripts |= {it.recording: it.read[0].file if it.read else "" for it in report.recordings}
            failures += map(str, report.failures)
            yield report
        if loose:
            failed = {recording_of(group) for group in changed for it in failures if _names_one_of(it, group)}
            yield from self._remove(gone, loose, arrivals, failed)
        if self._media:
            yield from self._sync_media(index_media)

    def _sync_media(
        self, index_media: Callable[[Sequence[AudioSource]], Iterable[IndexReport]]
    ) -> Iterator[IndexReport]:
        stamped = _stamped(self.ledger.holdings())
        heard = {path: stamped[stamp][0] for path, stamp in self._audio_stamps.items() if stamp in stamped}
        # Audio that was transcribed before its folder held a transcript is still its recording's.
        among = [it for it in self.found.media_among_transcripts if it not in heard]
        found = replace(self.found, media=[*self.found.media, *heard], media_among_transcripts=among)
        sources, report = match_media(found, self._transcripts, None, self.audio.recognizers is not None)
        yield replace(report, unchanged=[id for id in heard.values() if id not in self._transcripts])
        if sources := self._due(sources, heard):
            stored, failures = set[str](), list[str]()
            for report in index_media(sources):
                stored.update(it.recording for it in report.recordings)
                failures += map(str, report.failures)
                yield report
            sources = [it for it in sources if not failures or it.recording in stored]
            self._note_heard([it for it in sources if not any(str(it.path) in failure for failure in failures)])

    def _due(self, sources: Sequence[AudioSource], heard: Mapping[Path, str]) -> list[AudioSource]:
        """Without the audio that is heard or attached already, which would be read whole to find that out."""
        attached = self.ledger.media()

        def is_due(source: AudioSource) -> bool:
            media, state = attached.get(source.recording), origins.state_of(source.path)
            if source.path not in heard and (self.audio.recognizers is not None or not source.has_transcript):
                return True
            if not media:
                return source.has_transcript
            is_moved = media.is_link and media.file != origin_of(source.path)
            return is_moved or not state or state[0] != media.bytes or self.audio.link_media > media.is_link

        return list(filter(is_due, sources))

    def _note_heard(self, sources: Sequence[AudioSource]) -> None:
        held, new = self.ledger.holdings(), dict[Origin, Origin]()
        for path, id, _ in sources:
            digest = origins.path_digest(path)
            if own := [it for it in held.get(id, {}).values() if it and it.hearing and it.path == digest]:
                now = origins.origin_at(path)._replace(stamp=origins.counted(self._audio_stamps[path], len(own)))
                new |= {it: now._replace(hearing=it.hearing) for it in own}
        if new:
            self.ledger.update_origins(new)

    def _changed_groups(self, held: Holdings) -> list[Sequence[File]]:
        stamped, changed = _stamped(held), []
        for group in self.found.groups:
            if ids := stamped.get(origins.stamp_of(group, self.options)):
                self._transcripts |= dict.fromkeys(ids, group[0].name)
            else:
                changed.append(group)
        return changed

    def _unheard(self, held: Holdings) -> list[Path]:
        stamped = _stamped(held) if self._media else {}
        return [path for path, stamp in self._audio_stamps.items() if stamp not in stamped]

    def _arrivals(self, changed: Sequence[Sequence[File]], held: Holdings, loose: set[Origin]) -> dict[str, set[str]]:
        """For the bytes of each loose output's file, the recordings that a file with those bytes now gives."""
        wanted, found = {it.content for it in loose} - {""}, defaultdict[str, set[str]](set)
        homes = _homes(held)
        for group in changed if wanted else ():
            contents = {it.origin: origins.content_digest(it.content) for it in group if isinstance(it.content, Path)}
            known = wanted.intersection(contents.values())
            found |= {content: set() for content in known - found.keys()}
            # Only a file's content tells for sure which recording it is of.
            for id, sent in read_files(group, encoding=self.options.encoding).recordings.items() if known else ():
                for content in known.intersection(contents[it.origin] for it in sent):
                    found[content].add(id)
        for path in self._unheard(held) if any(it.hearing for it in loose) else ():
            if (content := origins.content_digest(path)) in wanted:
                # Audio that goes with a transcript may have the id in other ways.
                kept = homes[content] & {names.parse(path.name).recording, path.name}
                found[content] |= {self.found.media_ids[path]} if path in self.found.media_ids else kept or {path.stem}
        return dict(found)

    def _follow_renames(
        self, held: Holdings, gone: set[Origin], loose: set[Origin], arrivals: Mapping[str, set[str]]
    ) -> Iterator[IndexReport]:
        """A recording gets a new id if that is free, and if none of its outputs stays behind."""
        new_ids: dict[str, str] = {}
        taken: set[str] = set()
        for id, outputs in held.items():
            if loose.issuperset(own := [it for it in outputs.values() if it]) and len(own) == len(outputs):
                targets = [arrivals.get(it.content, set()) for it in own if it.content in arrivals or it not in gone]
                new = min(set.intersection(*targets) - taken, default=None) if targets else None
                if new is not None and not any(id in it for it in targets) and _is_storable(new):
                    new_ids[id] = new
                    taken.add(new)
        while blocked := [old for old, new in new_ids.items() if new in held and new not in new_ids]:
            for old in blocked:
                del new_ids[old]
        if new_ids:
            if not self.ledger.rename(new_ids, held):
                raise StorageError("Another program changed these recordings during the sync. Try again.")
            yield IndexReport(renamed=new_ids)

    def _follow_audio(self, held: Holdings, gone: set[Origin]) -> set[Origin]:
        """What was heard here stays with its audio, which is then not heard again. Gives the outputs that stay."""
        if not (lost := [it for it in gone if it.hearing]):
            return set()
        places = {it.content: it for it in map(origins.origin_at, self._unheard(held)) if it.content}
        moved = {it: places[it.content]._replace(hearing=it.hearing) for it in lost if it.content in places}
        if moved:
            self.ledger.update_origins(moved)
        return set(moved)

    def _remove(
        self, gone: set[Origin], loose: set[Origin], arrivals: Mapping[str, set[str]], failed: set[str]
    ) -> Iterator[IndexReport]:
        """A recording stays while a file that failed has its id, or one that gave nothing has its bytes."""
        held = self.ledger.holdings()
        homes, whole, heirs, tasks = _homes(held), [], {}, []
        for id, outputs in held.items():
            going = set()
            for origin in filter(None, loose.intersection(outputs.values())):
                targets = arrivals.get(origin.content)
                settled = (targets or set()) & homes[origin.content] - {id}
                if targets and id not in targets:
                    heirs[id] = min(settled or targets)
                if (targets and id not in targets and settled) or (
                    origin in gone and (targets is None or settled or (targets and not failed))
                ):
                    going.add(origin)
            if going.issuperset(outputs.values()):
                whole += [] if id in failed else [id]
            elif going:
                tasks.append(Task((), [id], IndexOptions(), scope=SyncScope(self._digests, frozenset(going))))
        yield from self.ingest(tasks)
        if whole:
            yield IndexReport(removed=self.ledger.remove(whole, heirs, held))


def _names_one_of(failure: str, files: Sequence[File]) -> bool:
    return any(it.name in failure for it in files)


def _homes(held: Holdings) -> defaultdict[str, set[str]]:
    """For a file's bytes, the recordings that hold an output of it."""
    homes = defaultdict[str, set[str]](set)
    for id, outputs in held.items():
        for origin in filter(None, outputs.values()):
            homes[origin.content].add(id)
    return homes


def _stamped(held: Holdings) -> dict[str, list[str]]:
    """The stamps whose outputs are all still there, each with their recordings."""
    ids = defaultdict(list)
    for id, outputs in held.items():
        for origin in filter(None, outputs.values()):
            ids[origin.stamp].append(id)
    bare = {stamp: stamp.partition(" ")[0] for stamp in ids}
    return {bare[stamp]: own for stamp, own in ids.items() if stamp == origins.counted(bare[stamp], len(own))}


def _is_storable(id: str) -> bool:
    try:
        check_name("recording id", id)
    except InputError:
        return False
    return True
