"""Where indexing reads and writes recordings: the database, or for a dry run a layer over it that is thrown away."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from saidwhen.app.archive.preparing import Change, Status
from saidwhen.app.jobs.tracking import Job
from saidwhen.app.store import media, metadata, recordings, watching
from saidwhen.app.store.blocks import Filling
from saidwhen.app.store.database import Database
from saidwhen.app.store.rows import Origin, Rows
from saidwhen.indexer.revising import Slot

Holdings = dict[str, dict[Slot, Origin | None]]
"""Each recording's outputs, with where they came from."""


class Ledger:
    is_dry = False

    def __init__(self, database: Database) -> None:
        self.database = database

    def read(self, ids: Iterable[str]) -> dict[str, Rows | None]:
        with self.database.read_to_write() as connection:
            return {id: recordings.read(connection, id) for id in ids}

    def holdings(self) -> Holdings:
        with self.database.read_to_write() as connection:
            return recordings.all_origins(connection)

    def media(self) -> dict[str, media.MediaFile]:
        with self.database.read_to_write() as connection:
            return recordings.all_media(connection)

    def commit(self, changes: Sequence[Change], revisions: Mapping[str, int | None], job: Job) -> bool:
        """False, with nothing stored, if another writer was first."""
        with self.database.write_plainly() as connection:
            job.check()  # the wait for the lock may have been long
            if not recordings.are_at(connection, revisions):
                return False
            filling = Filling()
            for change in changes:
                rows, brought, given = change.rows, change.brought, change.given
                if rows.networks:
                    key = recordings.write(connection, rows, filling)
                else:
                    recordings.write_origins(connection, key := rows.recording["key"], rows.origins)
                if change.status is Status.REPLACED:  # they are of the old speech
                    media.release(connection, key)
                    metadata.forget_brought(connection, key)
                    recordings.forget_marks(connection, key)
                    watching.forget_recording(connection, key)
                if brought or given:
                    metadata.write(connection, {key: metadata.changes(metadata.read(connection, key), brought, given)})
        return True

    def rename(self, new_ids: Mapping[str, str], seen: Holdings) -> bool:
        """False, with nothing renamed, if another writer has changed any of these ids since they were `seen`."""
        with self.database.write_plainly() as connection:
            now = recordings.all_origins(connection)
            if any(now.get(id) != seen.get(id) for id in (*new_ids, *new_ids.values())):
                return False
            recordings.rename(connection, new_ids)
        return True

    def remove(self, ids: Collection[str], heirs: Mapping[str, str], seen: Holdings) -> list[str]:
        """Gives those that went. One stays if another writer has changed its outputs since they were `seen`."""
        with self.database.write_plainly() as connection:
            now = recordings.all_origins(connection)
            for id in (removed := [id for id in ids if now.get(id) == seen[id]]):
                if id in heirs and (heir := recordings.find(connection, heirs[id])):
                    recordings.hand_over(connection, recordings.require(connection, id), heir)
                recordings.remove(connection, id)
        return removed

    def update_origins(self, new: Mapping[Origin, Origin]) -> None:
        with self.database.write_plainly() as connection:
            for pair in new.items():
                recordings.update_origin(connection, *pair)


class DryLedger(Ledger):
    """It remembers what would be written, so that later files meet what earlier ones would have left."""

    is_dry = True

    def __init__(self, database: Database) -> None:
        super().__init__(database)
        self._written: dict[str, Rows | None] = {}

    def read(self, ids: Iterable[str]) -> dict[str, Rows | None]:
        return {id: self._written.get(id, rows) for id, rows in super().read(ids).items()}

    def holdings(self) -> Holdings:
        held = {id: own for id, own in super().holdings().items() if id not in self._written}
        for id, rows in self._written.items():
            if rows:
                slots = ((it["recognizer"], it["channel"]) for it in rows.outputs)
                held[id] = {slot: rows.origins.get(slot) for slot in slots}
        return held

    def commit(self, changes: Sequence[Change], revisions: Mapping[str, int | None], job: Job) -> bool:
        for rows in (it.rows for it in changes):
            id = rows.recording["id"]
            if not rows.networks and (stored := self.read([id])[id]):
                rows = replace(stored, origins=rows.origins)
            self._written[id] = replace(rows, recording=rows.recording | {"revision": 0}, networks=[])
        return True

    def rename(self, new_ids: Mapping[str, str], seen: Holdings) -> bool:
        stored = self.read(new_ids)
        self._written |= dict.fromkeys(new_ids)
        for old, rows in stored.items():
            self._written[new_ids[old]] = rows and replace(rows, recording=rows.recording | {"id": new_ids[old]})
        return True

    def remove(self, ids: Collection[str], heirs: Mapping[str, str], seen: Holdings) -> list[str]:
        self._written |= dict.fromkeys(ids)
        return list(ids)

    def update_origins(self, new: Mapping[Origin, Origin]) -> None:
        for id, own in self.holdings().items():
            if not new.keys().isdisjoint(own.values()) and (rows := self.read([id])[id]):
                self._written[id] = replace(rows, origins={at: new.get(it, it) for at, it in rows.origins.items()})
