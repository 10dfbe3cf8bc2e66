"""A recording's transcripts in, its selected networks out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from saidwhen.indexer.arrays import Floats, Ints
from saidwhen.indexer.errors import InputError, MissingExtraError, OutputError
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.network import Network
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.speakers import choose_diarizer

# Every search asks for the version, so the code that builds comes only when it is needed.
if TYPE_CHECKING:
    from saidwhen.indexer.alignment.combine import Alignment
    from saidwhen.indexer.oov import Classifier

# Raise it whenever the same transcripts would give another network, as under a new shipped classifier or default
# threshold: stored networks are then rebuilt.
VERSION = 11


class TokenTimes(NamedTuple):
    """For each spoken word of a transcript, its token's position and the times that the alignment gave it."""

    tokens: Ints
    starts: Floats
    ends: Floats


@dataclass(frozen=True)
class Built:
    network: Network
    phoneme_bins: int
    arcs_before_selection: int
    placed: Mapping[tuple[str, int], TokenTimes]
    """By recognizer and rank."""


def builder_version(language: str) -> str:
    return f"network {VERSION}; {get_language(language).version}"


def is_outdated(builder: str, language: str) -> bool:
    """Whether networks of this `builder_version` should be built again. Those that need a missing extra stay."""
    return builder != builder_version(language) and get_language(language).can_rebuild(builder)


def build(
    transcripts: Sequence[Transcript],
    recipe: Recipe,
    unchecked: set[str] | None = None,
    classifier: "Classifier | None" = None,
) -> list[Built]:
    """A network for each channel that holds speech, and then one for each channel and other script.

    The `unchecked` recognizers are refused if they plainly heard other speech than the rest. The `classifier` is the
    one that the recipe names, if it names any.
    """
    from saidwhen.indexer.foreign import by_language

    if recipe.model and not classifier:
        raise ValueError(f"the recipe's classifier, {recipe.model}, must be given")
    diarizer, _ = choose_diarizer(transcripts, recipe.diarizer)
    (_, own), *others = by_language(transcripts, recipe.language).items()
    built = list(_by_channel(own, recipe, diarizer, unchecked, classifier))
    if not built:
        raise InputError(f"There is no speech to index: nothing in it can be pronounced in `{recipe.language}`.")
    for code, parts in others:
        with suppress(MissingExtraError, OutputError):  # the rest of the recording is worth having
            foreign = _by_channel(parts, replace(recipe, language=code), diarizer, None, classifier)
            built += [replace(it, network=replace(it.network, is_foreign=True)) for it in foreign]
    return built


def _by_channel(
    transcripts: Sequence[Transcript],
    recipe: Recipe,
    diarizer: str | None,
    unchecked: set[str] | None,
    classifier: "Classifier | None",
) -> Iterator[Built]:
    from saidwhen.indexer.alignment.combine import align, count_arcs
    from saidwhen.indexer.alignment.likeness import strangers
    from saidwhen.indexer.alignment.rivals import without_needless_rivals
    from saidwhen.indexer.oov import Evidence, shipped_classifier
    from saidwhen.indexer.selection.posteriors import select_posteriors
    from saidwhen.indexer.selection.strategies import posterior_threshold, select

    for channel in sorted({transcript.channel for transcript in transcripts}):
        outputs = [transcript for transcript in transcripts if transcript.channel == channel]
        alignment = align(outputs, get_language(recipe.language), diarizer)
        if alignment is None:
            continue
        if unchecked and (odd := strangers(alignment, unchecked)):
            rest = sorted({path.source.recognizer for path in alignment.paths} - set(odd))
            # With no majority, there is no telling which of them belongs under this id.
            culprits = odd if len(rest) > len(odd) else odd + rest
            raise OutputError(f"The output of {', '.join(odd)} is not the same speech as that of {rest[0]}.", culprits)
        evidence = Evidence(alignment, outputs)
        scores = (classifier or shipped_classifier()).scores(evidence)
        alignment = without_needless_rivals(alignment)
        network = select(alignment, scores, evidence.lineup, recipe)
        threshold = posterior_threshold(alignment, evidence.lineup, recipe)
        network = replace(network, posteriors=select_posteriors(alignment, outputs, scores, threshold))
        yield Built(network, len(alignment.starts), count_arcs(alignment), _placed(alignment))


def _placed(alignment: "Alignment") -> dict[tuple[str, int], TokenTimes]:
    return {
        (path.source.recognizer, path.source.rank): TokenTimes(path.tokens, *alignment.word_times(row))
        for row, path in enumerate(alignment.paths)
        if not path.source.rival
    }
