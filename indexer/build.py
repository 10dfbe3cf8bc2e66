"""A recording's transcripts in, its selected networks out."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from indexer.alignment import align, to_network
from indexer.alignment.likeness import strangers
from indexer.errors import InputError, OutputError
from indexer.languages import get_language
from indexer.network import UNITS, Network, Unit
from indexer.transcript import Transcript

# Raise it whenever the same transcripts would give another network: stored networks are then rebuilt.
VERSION = 1


class Selection(StrEnum):
    AUTO = "auto"
    NONE = "none"
    ARC = "arc"
    UNIT = "unit"
    BOTH = "both"


@dataclass(frozen=True)
class Recipe:
    """How a recording's networks are built. It is stored with the recording."""

    language: str = "en"
    selection: Selection = Selection.AUTO
    unit: Unit | None = None
    """Forces one unit throughout."""


@dataclass(frozen=True)
class Built:
    network: Network
    arcs_before_selection: int


def builder_version(language: str) -> str:
    return f"network {VERSION}; {get_language(language).version}"


def build(transcripts: Sequence[Transcript], recipe: Recipe, unchecked: set[str] | None = None) -> list[Built]:
    """A network for each channel that holds speech.

    The `unchecked` recognizers are refused if they plainly heard other speech than the rest.
    """
    if recipe.selection not in (Selection.AUTO, Selection.NONE):
        raise InputError(f"The selection `{recipe.selection}` is not available. Use `auto` or `none`.")
    language = get_language(recipe.language)
    built = []
    for channel in sorted({transcript.channel for transcript in transcripts}):
        alignment = align([transcript for transcript in transcripts if transcript.channel == channel], language)
        if alignment is None:
            continue
        if unchecked and (odd := strangers(alignment, unchecked)):
            reference = alignment.paths[0].source.recognizer
            raise OutputError(f"{', '.join(odd)} and {reference} are not outputs of the same speech.", odd)
        unit = UNITS.index(recipe.unit or Unit.PHONEME)
        network = to_network(alignment, np.full(len(alignment.utterances) - 1, unit, np.uint8))
        built.append(Built(network, int(network.arcs_per_bin().sum())))
    if not built:
        raise InputError(f"There is no speech to index: nothing in it can be pronounced in `{language.code}`.")
    return built
