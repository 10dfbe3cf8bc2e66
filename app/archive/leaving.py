"""Which of a recording's outputs a sync may touch, and which go as the new ones come."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from saidwhen.app.archive.origins import is_under
from saidwhen.app.store.rows import Origin, Origins, Rows
from saidwhen.indexer.errors import OutputError
from saidwhen.indexer.files.finding import Skipped
from saidwhen.indexer.languages import get_language
from saidwhen.indexer.model.transcript import Kind
from saidwhen.indexer.reading import Sourced
from saidwhen.indexer.revising import Slot, revise, slot_of


class SyncScope(NamedTuple):
    folders: frozenset[str]
    """The digests of those that are kept in step."""
    gone: frozenset[Origin]


def from_elsewhere(sent: Sequence[Sourced], origins: Origins, stored: Rows, scope: SyncScope) -> dict[Slot, Skipped]:
    """What is sent for a place that an upload or another folder's file holds."""
    held, found = {(it["recognizer"], it["channel"]) for it in stored.outputs}, {}
    for it in sent:
        old = stored.origins.get(slot := slot_of(it.transcript))
        if slot in held and not is_under(old, scope.folders) and not (old and old.path == origins[slot].path):
            reason = (
                f"{stored.recording['id']} holds an output of {slot[0]} from elsewhere, which a sync leaves alone. "
                "To take this one, index it once without --sync"
            )
            found[slot] = Skipped(it.file, reason)
    return found


def leaving(origins: Origins, stored: Rows, scope: SyncScope) -> set[Slot]:
    """Those whose files have gone, and those that the same file now gives under another recognizer's name."""
    files = {(it.path, it.content) for it in origins.values()}
    return {
        slot
        for slot, old in stored.origins.items()
        if not (slot in origins and origins[slot].content == old.content)
        and (old in scope.gone or (slot not in origins and (old.path, old.content) in files))
    }


def is_other_speech(sent: Sequence[Sourced], origins: Origins, stored: Rows) -> bool:
    """Whether files that take the place of all that it had are of another recording, whose media this is not."""
    if {it.content for it in origins.values()} & {it.content for it in stored.origins.values()}:
        return False
    new = [replace(it.transcript, kind=it.transcript.kind or Kind.from_name(it.transcript.recognizer)) for it in sent]
    try:
        return revise(stored.transcripts, new, get_language(stored.recipe.language), replace=True) is None
    except OutputError:
        return True


def without(stored: Rows, slots: set[Slot], origins: Origins) -> Rows:
    """The recording as if it had never had them. Its speakers follow their file to another recognizer's name."""
    outputs = [it for it in stored.outputs if (it["recognizer"], it["channel"]) not in slots]
    positions, recipe = {it["position"] for it in outputs}, stored.recipe
    diarized = {stored.origins[slot].content for slot in slots if slot[0] == recipe.diarizer}
    diarizer = next((slot[0] for slot, it in origins.items() if it.content in diarized), recipe.diarizer)
    # With no builder, its networks count as outdated and are built again.
    changed = {"builder": "", "recipe": replace(recipe, diarizer=diarizer).to_json()}
    return replace(
        stored,
        recording=stored.recording | changed,
        outputs=outputs,
        passages=[it for it in stored.passages if it["output"] in positions],
        origins={slot: it for slot, it in stored.origins.items() if slot not in slots},
    )
