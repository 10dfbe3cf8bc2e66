"""An archive's metadata and speakers' names, in the order of its blocks."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints
from saidwhen.indexer.metadata import DATE, TITLE, URL, Metadata, field_name
from saidwhen.search.blocks import BlockSet
from saidwhen.search.metadata.column import Column
from saidwhen.search.metadata.fields import Fields, MetadataReader
from saidwhen.search.options import NO_FILTER, SPEAKER, Filter


class Caption(NamedTuple):
    """What a hit shows of its recording."""

    title: str | None
    date: str | None
    url: str | None
    speakers: Mapping[str, str]
    """Their names, by label."""


NO_CAPTION = Caption(None, None, None, {})


class Shown(NamedTuple):
    """What a filter leaves."""

    networks: Bools
    speakers: Bools | None


class NoMetadata:
    def fields(self) -> Collection[str]:
        return ()

    def values(self, field: str) -> Mapping[str, str]:
        return {}

    def captions(self, ids: Collection[str]) -> Mapping[str, Metadata]:
        return {}

    def speaker_names(self, ids: Collection[str] | None = None) -> Mapping[str, Mapping[str, str]]:
        return {}

    def has_any(self) -> tuple[bool, bool]:
        return False, False


class Catalog:
    """It reads only what a search asks for, and remembers it. Threads may share it."""

    def __init__(self, blocks: BlockSet, reader: MetadataReader | None = None) -> None:
        self._blocks, self._reader = blocks, reader or NoMetadata()
        self._captions: dict[str, Caption] = {}
        self._last: tuple[Filter, Shown] = NO_FILTER, Shown(blocks.wanted, None)

    @cached_property
    def fields(self) -> Fields:
        return Fields(self._blocks.recording_ids, self._reader)

    @cached_property
    def speakers(self) -> Column:
        """For each of the blocks' speakers, the name that it was given, or else its label."""
        names = self._reader.speaker_names()
        own = [names.get(it.recording, {}).get(label, label) for it in self._blocks.members for label in it.speakers]
        return Column.from_values(SPEAKER, [*own, None])

    def shown(self, filter: Filter) -> Shown:
        """The last is remembered, since all the queries of a batch have the same filter."""
        if (last := self._last)[0] != filter:
            last = self._last = filter, self._shown(filter)
        return last[1]

    def holds(self, recording: str) -> bool:
        return recording in self._blocks.recording_numbers

    def column(self, name: str) -> Column:
        """What hits can be counted by."""
        return self.speakers if field_name(name) == SPEAKER else self.fields.column(name)

    def captions(self, firsts: Ints) -> Mapping[str, Caption]:
        """It has those of the recordings that these bins are in, unless there is nothing to show."""
        if any(self._has_any):
            members, known = self._blocks.members, self._captions
            ids = {members[it].recording for it in np.unique(self._blocks.networks_of(firsts)).tolist()}
            if missing := [id for id in ids if id not in known]:
                has_metadata, has_names = self._has_any
                metadata = self._reader.captions(missing) if has_metadata else {}
                names = self._reader.speaker_names(missing) if has_names else {}
                for id in missing:
                    own = metadata.get(id, {})
                    known[id] = Caption(own.get(TITLE), own.get(DATE), own.get(URL), names.get(id, {}))
        return self._captions

    @cached_property
    def _has_any(self) -> tuple[bool, bool]:
        return self._reader.has_any()

    def _shown(self, filter: Filter) -> Shown:
        blocks, speakers = self._blocks, None
        networks = blocks.wanted
        if filter.recordings is not None:
            networks = networks & blocks.networks_in(filter.recordings)
        if filter.where:
            networks = networks & np.append(self.fields.meeting(filter.where), False)[blocks.recordings]
        if filter.speakers is not None:
            speakers = self.speakers.among(filter.speakers)
            networks = networks & blocks.networks_with(speakers)
        return Shown(networks, speakers)
