"""Working out what a recording becomes when outputs are sent for it. Nothing here touches the database."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from saidwhen.app.archive.choices import IndexOptions
from saidwhen.app.store.rows import UNSTORABLE, Origins, Rows, to_rows
from saidwhen.indexer.build import build, builder_version
from saidwhen.indexer.channels import by_channel
from saidwhen.indexer.errors import ConflictError, InputError, NotFoundError, OutputError, TooLargeError, quoted
from saidwhen.indexer.foreign import foreign_languages, word_texts
from saidwhen.indexer.languages import get_language, language_code
from saidwhen.indexer.languages.codes import LANGUAGES
from saidwhen.indexer.languages.identifying import identify
from saidwhen.indexer.metadata import NO_METADATA, Metadata
from saidwhen.indexer.model.recipe import Recipe
from saidwhen.indexer.model.transcript import Kind, Transcript
from saidwhen.indexer.oov import Classifier
from saidwhen.indexer.revising import Slot, check_distinct, duplicates, revise, slot_of
from saidwhen.indexer.speakers import labels_by_recognizer

MAX_NAME_CHARACTERS = 255
MAX_OUTPUTS = 200


class Status(StrEnum):
    CREATED = "created"
    UPDATED = "updated"
    REPLACED = "replaced"
    UNCHANGED = "unchanged"


class Change(NamedTuple):
    status: Status
    rows: Rows
    duplicates: Mapping[Slot, str]
    """The outputs that were left out, each with the recognizer under whose name the recording holds the same."""
    brought: Metadata = NO_METADATA
    """The metadata that came in the files."""
    given: Metadata = NO_METADATA
    notes: Sequence[str] = ()


def prepare(
    recording: str,
    sent: Sequence[Transcript],
    origins: Origins,
    stored: Rows | None,
    options: IndexOptions,
    is_language_sure: bool = False,
) -> Change:
    """With nothing sent, the stored outputs are built again if the options or the builder differ.

    Unless it `is_language_sure`, the language of what is sent is only a suggestion, which its text may overrule.
    """
    check_name("recording id", recording)
    declared, held = _declared_language(sent, options), stored.transcripts if stored else []
    sent = [_completed(transcript, held, options) for transcript in sent]
    check_distinct(sent)
    notes = []
    if not (options.language or is_language_sure) and (not stored or declared or options.replace):
        suggested = declared or (stored.recipe if stored else Recipe).language
        if (found := identify(word_texts(sent), suggested)) != suggested:
            said = f", and not the {LANGUAGES[declared].names[0]} that the file says" if declared else ""
            advice = "If that is wrong, name the language (--language)"
            notes, declared = [f"Read as {LANGUAGES[found].names[0]}, by its text{said}. {advice}."], found
    kept = _kept(stored, sent, origins, declared, options) if stored else None
    if stored and kept is not None:
        # What a file says yields to the recording's language, unless the file is a new version of all it has.
        is_overruled = options.language or not (kept or all(new in held for new in sent))
        recipe = replace(stored.recipe, language=(declared if is_overruled else None) or stored.recipe.language)
        classifier = options.classifier or (None if options.reset else stored.classifier)
        # An upload of what is stored leaves it with the file that it came from.
        changed = {slot_of(new) for new in sent if new not in held}
        status, origins = (
            Status.UPDATED,
            {**{slot: it for slot, it in stored.origins.items() if slot not in changed}, **origins},
        )
    else:
        recipe, classifier = Recipe(declared or (stored.recipe if stored else Recipe).language), options.classifier
        status, kept = Status.REPLACED if stored else Status.CREATED, []
    recipe = _with_options(replace(recipe, model=classifier.digest if classifier else None), options)

    repeated = duplicates(kept, sorted(sent, key=lambda new: new not in held))
    transcripts = [*kept, *(new for new in sent if slot_of(new) not in repeated)]
    origins = {slot: origins[slot] for slot in map(slot_of, transcripts) if slot in origins}
    if len(transcripts) > MAX_OUTPUTS:
        raise TooLargeError(f"The recording would have {len(transcripts)} outputs. The limit is {MAX_OUTPUTS}.")
    if recipe.diarizer and recipe.diarizer not in labels_by_recognizer(transcripts):
        recipe = replace(recipe, diarizer=None)
    is_same = len(transcripts) == len(held) and all(new in held for new in transcripts)
    is_current = stored and stored.recording["builder"] == builder_version(recipe.language)
    if stored and is_same and is_current and stored.recipe == recipe:
        return Change(Status.UNCHANGED, replace(stored, passages=[], origins=origins), repeated)
    unchecked = set() if options.is_one_audio else {new.recognizer for new in sent}
    rows = build_rows(recording, recipe, classifier, transcripts, origins, unchecked)
    notes = notes if recipe.language == declared else []
    return Change(status, rows, repeated, notes=[*notes, *_foreign_notes(rows, transcripts)])


def _foreign_notes(rows: Rows, transcripts: Sequence[Transcript]) -> Iterator[str]:
    indexed = rows.recording["breakdown"]["foreign"]
    for code in foreign_languages(transcripts, rows.recipe.language).values():
        name = LANGUAGES[code].names[0]
        if code in indexed:
            yield f"Part of it is in {name}, and is searched in that language."
        else:
            yield f"Part of it is in {name}, and can't be searched: see what that needs in docs/languages.md."


def build_rows(
    recording: str,
    recipe: Recipe,
    classifier: Classifier | None,
    transcripts: Sequence[Transcript],
    origins: Origins,
    unchecked: Collection[str],
) -> Rows:
    """The `unchecked` recognizers are refused if they wrote other speech than the rest."""
    built = build(by_channel(transcripts, get_language(recipe.language)), recipe, set(unchecked), classifier)
    return to_rows(recording, recipe, classifier, transcripts, origins, built)


def check_name(what: str, name: str) -> None:
    if not name.strip() or UNSTORABLE.search(name) or len(name) > MAX_NAME_CHARACTERS:
        raise InputError(
            f"The {what} {quoted(name)} must be 1 to {MAX_NAME_CHARACTERS} characters, with no control character."
        )


def _declared_language(sent: Sequence[Transcript], options: IndexOptions) -> str | None:
    votes = Counter(language_code(transcript.language) for transcript in sent if transcript.language)
    return options.language or max(sorted(votes), key=votes.__getitem__, default=None)


def _completed(transcript: Transcript, held: Sequence[Transcript], options: IndexOptions) -> Transcript:
    """The transcript as it is stored: with its kind, and without what its recording records."""
    name = transcript.recognizer
    check_name("recognizer name", name)
    check_name("channel", transcript.channel)
    earlier = (old.kind for old in held if old.recognizer == name)
    kind = transcript.kind or options.kinds().get(name) or next(earlier, Kind.from_name(name))
    return replace(transcript, kind=kind, recording="", language="")


def _kept(
    stored: Rows, sent: Sequence[Transcript], origins: Origins, declared: str | None, options: IndexOptions
) -> list[Transcript] | None:
    """The stored outputs that stay. None if other speech replaces the recording."""
    if options.without is not None:
        check_removable(stored.recording["id"], [old.recognizer for old in stored.transcripts], options.without)
        return [old for old in stored.transcripts if old.recognizer != options.without]
    if all(new in stored.transcripts for new in sent):
        return [old for old in stored.transcripts if old not in sent]
    language = declared or stored.recipe.language
    edited = {
        slot for slot in origins.keys() & stored.origins.keys() if origins[slot].path == stored.origins[slot].path
    }
    is_beside = {new.channel for new in sent}.isdisjoint(old.channel for old in stored.transcripts)
    try:
        if is_beside and not (options.replace or options.is_same_run):
            raise ConflictError(f"it has no channel {sent[0].channel}, and none of its own channels came with this one")
        return revise(stored.transcripts, sent, get_language(language), options.replace, edited)
    except ConflictError as error:
        cause = str(error)
    except OutputError:
        if language == stored.recipe.language:
            raise
        if options.replace:
            return None
        cause = f"it holds speech in `{stored.recipe.language}`"
    advice = "Send this under another id, or ask to replace it (--replace, replace=true)"
    advice = "Check that this is its audio" if options.is_addition else advice
    raise ConflictError(f"The recording {quoted(stored.recording['id'])} is unchanged: {cause}. {advice}.")


def check_removable(recording: str, held: Collection[str], recognizer: str) -> None:
    if recognizer not in (names := sorted(set(held))):
        raise NotFoundError(f"{quoted(recording)} has no recognizer {quoted(recognizer)}. It has {', '.join(names)}.")
    if len(names) == 1:
        raise ConflictError(f"{quoted(recognizer)} is the only recognizer of {quoted(recording)}. Delete that whole.")


def _with_options(recipe: Recipe, options: IndexOptions) -> Recipe:
    """Naming a selection lifts a unit that was forced earlier."""
    recipe = replace(recipe, thresholds={**({} if options.reset else recipe.thresholds), **options.thresholds})
    if options.selection:
        return replace(recipe, selection=options.selection, unit=options.unit)
    return replace(recipe, unit=options.unit or recipe.unit)
