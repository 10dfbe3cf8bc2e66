"""Working out what a recording becomes when outputs are sent for it. Nothing here touches the database."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum

from saidwhen.app.selection_settings import chosen_classifier, chosen_thresholds
from saidwhen.app.store.rows import UNSTORABLE, Rows, Stored, to_rows
from saidwhen.indexer.build import build, builder_version
from saidwhen.indexer.channels import by_channel
from saidwhen.indexer.errors import ConflictError, InputError, OutputError, TooLargeError, quoted
from saidwhen.indexer.languages import get_language, language_code
from saidwhen.indexer.model.recipe import Recipe, Selection, Unit
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.oov import Classifier
from saidwhen.indexer.revising import check_distinct, revise

MAX_NAME_CHARACTERS = 255
MAX_OUTPUTS = 200


@dataclass(frozen=True)
class IndexOptions:
    """What the user asked for. Where that is nothing, the recording keeps what it has."""

    language: str | None = None
    selection: Selection | None = None
    unit: Unit | None = None
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    replace: bool = False
    classifier: Classifier | None = field(default_factory=chosen_classifier)
    """Like the thresholds, it comes from the settings unless it is given."""
    thresholds: Mapping[str, float] = field(default_factory=chosen_thresholds)
    reset: bool = False
    """Start from the shipped classifier and thresholds, and not from the recording's."""


def parse_kinds(pairs: Sequence[str]) -> dict[str, Kind]:
    kinds = {}
    for pair in pairs:
        name, _, kind = pair.rpartition("=")
        if not name or kind.lower() not in list(Kind):
            raise InputError(f"A kind is given as NAME=KIND, not {quoted(pair)}. The kinds are {', '.join(Kind)}.")
        kinds[name] = Kind(kind.lower())
    return kinds


class Status(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"


@dataclass(frozen=True)
class Prepared:
    recording: str
    status: Status
    revision: int | None
    """The stored revision that this builds on."""
    rows: Rows | None
    """None if nothing changes."""


def prepare(recording: str, sent: Sequence[Transcript], stored: Stored | None, options: IndexOptions) -> Prepared:
    """With nothing sent, the stored outputs are built again if the options or the builder differ."""
    _check_name("recording id", recording)
    declared = _declared_language(sent, options)
    sent = [_completed(transcript, stored, options) for transcript in sent]
    check_distinct(sent)
    kept: list[Transcript] | None = []
    recipe, status = Recipe(declared or Recipe.language), Status.CREATED
    is_known = stored is not None and all(new in stored.transcripts for new in sent)
    if stored:
        try:
            kept = _kept(stored, sent, declared, options)
        except ConflictError as error:
            advice = "Send this under another id, or ask to replace it (--replace, replace=true)"
            raise ConflictError(f"The recording {quoted(recording)} is unchanged: {error}. {advice}.") from error
        status = Status.REPLACED if kept is None else Status.UPDATED
        if kept is None:
            recipe = Recipe(declared or stored.recipe.language)
        else:
            # What a file says yields to the recording's language, unless the file is a new version of all it has.
            is_overruled = options.language or not (kept or is_known)
            recipe = replace(stored.recipe, language=(declared if is_overruled else None) or stored.recipe.language)
    recipe = _with_options(recipe, options)
    transcripts = [*(kept or []), *sent]
    if len(transcripts) > MAX_OUTPUTS:
        raise TooLargeError(f"The recording would have {len(transcripts)} outputs. The limit is {MAX_OUTPUTS}.")
    if stored and is_known and (stored.recipe, stored.builder) == (recipe, builder_version(recipe.language)):
        return Prepared(recording, Status.UNCHANGED, stored.revision, None)
    parts = by_channel(transcripts, get_language(recipe.language))
    classifier = options.classifier or (stored.classifier if stored and recipe.model else None)
    built = build(parts, recipe, {transcript.recognizer for transcript in sent}, classifier)
    return Prepared(
        recording,
        status,
        stored.revision if stored else None,
        to_rows(recording, recipe, transcripts, built, classifier),
    )


def _check_name(what: str, name: str) -> None:
    if not name.strip() or UNSTORABLE.search(name) or len(name) > MAX_NAME_CHARACTERS:
        raise InputError(
            f"The {what} {quoted(name)} must be 1 to {MAX_NAME_CHARACTERS} characters, with no control character."
        )


def _declared_language(sent: Sequence[Transcript], options: IndexOptions) -> str | None:
    if options.language:
        return language_code(options.language)
    votes = Counter(language_code(transcript.language) for transcript in sent if transcript.language)
    return max(sorted(votes), key=votes.__getitem__, default=None)


def _completed(transcript: Transcript, stored: Stored | None, options: IndexOptions) -> Transcript:
    """The transcript as it is stored: with its kind, and without what its recording records."""
    name = transcript.recognizer
    _check_name("recognizer name", name)
    _check_name("channel", transcript.channel)
    earlier = [old.kind for old in stored.transcripts if old.recognizer == name] if stored else []
    kind = transcript.kind or options.kinds.get(name) or next(iter(earlier), Kind.from_name(name))
    return replace(transcript, kind=kind, recording="", language="")


def _kept(
    stored: Stored, sent: Sequence[Transcript], declared: str | None, options: IndexOptions
) -> list[Transcript] | None:
    if all(new in stored.transcripts for new in sent):
        return [old for old in stored.transcripts if old not in sent]
    language = declared or stored.recipe.language
    try:
        return revise(stored.transcripts, sent, get_language(language), options.replace)
    except OutputError:
        if language == stored.recipe.language:
            raise
        if not options.replace:
            raise ConflictError(f"it holds speech in `{stored.recipe.language}`") from None
        return None


def _with_options(recipe: Recipe, options: IndexOptions) -> Recipe:
    """Naming a selection lifts a unit that was forced earlier."""
    if options.classifier or options.reset:
        recipe = replace(recipe, model=options.classifier.digest if options.classifier else None)
    recipe = replace(recipe, thresholds={**({} if options.reset else recipe.thresholds), **options.thresholds})
    if options.selection:
        return replace(recipe, selection=options.selection, unit=options.unit)
    return replace(recipe, unit=options.unit or recipe.unit)
