"""A recording as the rows that store it. They are plain data, so that workers can read and make them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from saidwhen.app.store.metadata import Value
from saidwhen.app.store.plain import Row
from saidwhen.indexer.build import Built, TokenTimes, builder_version
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.packing import pack_network, pack_tokens, posterior_bytes, unpack_tokens
from saidwhen.indexer.model.recipe import UNITS, Recipe
from saidwhen.indexer.model.transcript import Kind, Token, Transcript
from saidwhen.indexer.oov import Classifier
from saidwhen.indexer.parallel import batched
from saidwhen.indexer.speakers import choose_diarizer

PASSAGE_TOKENS = 1024

# Control characters and lone surrogates. No name holds one, and a database may refuse even to look for it.
UNSTORABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class Origin(NamedTuple):
    """Where an output came from, as digests."""

    path: str
    hearing: str = ""
    """Its audio and model, if it was transcribed here."""
    folders: str = ""
    """Its folder and each one above that, with spaces between. A sync of any of them answers for it."""
    content: str = ""
    """Its bytes, by which it is known under another name."""
    stamp: str = ""
    """The sizes and times of the files that were read together, and the options. Empty if they are to be read again."""


Origins = Mapping[tuple[str, str], Origin]
"""By recognizer and channel. An upload has none."""


@dataclass(frozen=True)
class Rows:
    recording: Row
    outputs: list[Row]
    passages: list[Row]
    networks: list[Row]
    """Left empty where they are not needed."""
    origins: Origins
    classifier: Classifier | None
    """The user's own, if the networks were built with it."""
    metadata: Mapping[str, Value] = field(default_factory=dict)
    """As it is stored. Writing the rows leaves it alone."""

    @property
    def recipe(self) -> Recipe:
        return Recipe.from_json(self.recording["recipe"])

    @cached_property
    def transcripts(self) -> list[Transcript]:
        return to_transcripts(self.outputs, self.passages)


def to_transcripts(outputs: Sequence[Row], passages: Sequence[Row]) -> list[Transcript]:
    tokens: dict[int, list[Token]] = {it["position"]: [] for it in outputs}
    for passage in passages:
        tokens[passage["output"]] += unpack_tokens(passage["tokens"])
    return [
        Transcript(tuple(tokens[it["position"]]), it["recognizer"], Kind(it["kind"]), it["rank"], it["channel"])
        for it in outputs
    ]


def to_rows(
    recording: str,
    recipe: Recipe,
    classifier: Classifier | None,
    transcripts: Sequence[Transcript],
    origins: Origins,
    built: Sequence[Built],
) -> Rows:
    ordered = sorted(transcripts, key=lambda transcript: (transcript.channel, transcript.recognizer, transcript.rank))
    networks = [{"channel": _key(part.network)} | pack_network(part.network)._asdict() for part in built]
    passages: list[Row] = [
        {"output": position} | passage
        for position, transcript in enumerate(ordered)
        for passage in _passages(transcript, _placings(transcript, ordered, built))
    ]
    sizes = {part: sum(len(network[part]) for network in networks) for part in ("arcs", "times", "words")}
    sizes["transcripts"] = sum(len(passage["tokens"]) for passage in passages)
    for part, size in (
        ("words", sum(posterior_bytes(it.network) for it in built)),
        ("transcripts", _posterior_bytes(ordered)),
    ):
        if size:
            sizes[part], sizes["posteriors"] = sizes[part] - size, sizes.get("posteriors", 0) + size
    arcs = np.sum([np.bincount(it.network.bin_units(), it.network.arcs_per_bin(), len(UNITS)) for it in built], 0)
    by_unit = {unit.value: int(count) for unit, count in zip(UNITS, arcs, strict=True)}
    diarizer, labels = choose_diarizer(transcripts, recipe.diarizer)
    return Rows(
        recording={
            "id": recording,
            "language": recipe.language,
            "recipe": recipe.to_json(),
            "builder": builder_version(recipe.language),
            "seconds": max(part.network.seconds for part in built),
            "bins": sum(part.phoneme_bins for part in built),
            "words": sum(part.network.pivot_words for part in built),
            "arcs": sum(by_unit.values()),
            "breakdown": {
                "timed": all(part.network.timed for part in built),
                "references": {it.network.channel: it.network.sources[0].recognizer for it in reversed(built)},
                "foreign": sorted({part.network.language for part in built if part.network.is_foreign}),
                "arcs_before_selection": sum(part.arcs_before_selection for part in built),
                "arcs_by_unit": by_unit,
                "bytes": sizes,
                "diarizer": diarizer,
                "speakers": labels,
            },
        },
        outputs=[
            {"position": position, "tokens": len(transcript.tokens)}
            | {name: getattr(transcript, name) for name in ("recognizer", "kind", "rank", "channel")}
            for position, transcript in enumerate(ordered)
        ],
        passages=passages,
        networks=networks,
        origins=origins,
        classifier=classifier,
    )


def _key(network: Network) -> str:
    """No channel's name holds a tab."""
    return f"{network.channel}\t{network.language}" if network.is_foreign else network.channel


def _posterior_bytes(transcripts: Sequence[Transcript]) -> int:
    """How much smaller their passages would be without."""
    passages = (it for own in transcripts for it in batched(own.tokens, PASSAGE_TOKENS))
    return sum(
        len(pack_tokens(tokens)) - len(pack_tokens([it._replace(posteriors=None) for it in tokens]))
        for tokens in passages
        if any(map(attrgetter("posteriors"), tokens))
    )


def _placings(transcript: Transcript, transcripts: Sequence[Transcript], built: Sequence[Built]) -> list[TokenTimes]:
    """A mono output's words may be in several channels' networks."""
    key = transcript.recognizer, transcript.rank
    others = {it.channel for it in transcripts if it.recognizer == transcript.recognizer} - {transcript.channel}
    return [part.placed[key] for part in built if key in part.placed and part.network.channel not in others]


def _passages(transcript: Transcript, placings: Sequence[TokenTimes]) -> Iterator[Row]:
    """Each spans its tokens' own times and the times that the networks gave to those that have none."""
    for position, first in enumerate(range(0, len(transcript.tokens), PASSAGE_TOKENS)):
        tokens = transcript.tokens[first : first + PASSAGE_TOKENS]
        times = [time for token in tokens for time in token[1:3] if time is not None]
        for placed in placings if len(times) < 2 * len(tokens) else ():
            inside = slice(*np.searchsorted(placed.tokens, [first, first + PASSAGE_TOKENS]))
            times += [*placed.starts[inside].tolist(), *placed.ends[inside].tolist()]
        start, end = min(times, default=0.0), max(times, default=0.0)
        yield {"position": position, "start": start, "end": end, "tokens": pack_tokens(tokens)}
