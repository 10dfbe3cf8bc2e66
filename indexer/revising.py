"""Adding outputs to the ones that a recording already has."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from operator import attrgetter

from saidwhen.indexer.alignment.likeness import same_speech
from saidwhen.indexer.errors import ConflictError, OutputError
from saidwhen.indexer.languages import Language
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary, best_path

# An output that replaces a longer one of the same recognizer would lose the rest of the recording.
LEAST_SHARE_KEPT = 0.5
# In a voice memo or a command, a word or two is all that tells one recording from the next.
LEAST_PHONEMES_GUARDED = 100
# Two unrelated sentences are often a little alike, and nothing else says that outputs sent apart belong together.
LUCK = 1.5

Slot = tuple[str, str]
"""A recognizer and a channel."""
Paths = dict[str, dict[str, PhonemePath]]
"""By channel and recognizer."""


def check_distinct(transcripts: Sequence[Transcript]) -> None:
    counts = Counter((transcript.recognizer, transcript.channel, transcript.rank) for transcript in transcripts)
    for (recognizer, channel, rank), count in counts.items():
        if count > 1:
            raise OutputError(
                f"{recognizer} has {count} outputs of rank {rank} on channel {channel}. "
                "Give each its own recognizer name, rank or channel.",
                [recognizer],
            )


def slot_of(transcript: Transcript) -> Slot:
    return transcript.recognizer, transcript.channel


def duplicates(kept: Sequence[Transcript], sent: Sequence[Transcript]) -> dict[Slot, str]:
    """The sent outputs that would vote twice, each with the recognizer that has the same words and times."""
    voters: dict[object, str] = {}
    found, lengths = {}, Counter(len(it.tokens) for it in [*kept, *sent])
    for position, it in enumerate([*kept, *sent]):
        if it.rank == 1 and it.tokens and lengths[len(it.tokens)] > 1:
            content = tuple(map(attrgetter("text", "start", "end", "posteriors"), it.tokens))
            first = voters.setdefault((it.channel, content), it.recognizer)
            if first != it.recognizer and position >= len(kept):
                found[slot_of(it)] = first
    return found


def revise(
    stored: Sequence[Transcript],
    sent: Sequence[Transcript],
    language: Language,
    replace: bool,
    edited: Collection[Slot] = (),
) -> list[Transcript] | None:
    """The stored outputs that stay beside the sent ones, or None if those are other speech and replace them all.

    Raises ConflictError if speech would be lost or mixed up, unless `replace` allows the sent outputs to take over.
    The `edited` ones come from the same files as before.
    """
    vocabulary = Vocabulary(language)
    olds, news = _best_paths(stored, vocabulary), _best_paths(sent, vocabulary)
    channels = {new.channel for new in sent}
    is_short = all(_size(path) < LEAST_PHONEMES_GUARDED for it in channels for path in olds.get(it, {}).values())
    stays_short = is_short and all(
        _size(path) < LEAST_PHONEMES_GUARDED for own in news.values() for path in own.values()
    )
    is_edit = stays_short and all(slot_of(new) in edited for new in sent)
    if not (is_edit or _same_recording(olds, news, channels, vocabulary)):
        if not replace:
            raise ConflictError("it already holds other speech")
        return None
    best = {slot_of(old): old for old in stored if old.rank == 1}
    for new in (new for new in sent if new.rank == 1 and not replace):
        old = best.get(slot_of(new))
        if not old or _words(old) != _words(new):  # the same words are shorter once their loops are marked
            _check_nothing_lost(olds, news, new)
        if is_short and old and slot_of(new) not in edited and _words(old) not in ([], _words(new)):
            raise ConflictError(f"it holds a short output of {new.recognizer} with other words")
    ranks = {(new.recognizer, new.channel, new.rank) for new in sent}
    return [old for old in stored if ranks.isdisjoint((old.recognizer, old.channel, rank) for rank in (1, old.rank))]


def _check_nothing_lost(olds: Paths, news: Paths, new: Transcript) -> None:
    was, now = _paths_of(olds, new.recognizer), _paths_of(news, new.recognizer)
    before = _size(was.get(new.channel))
    # What a mono output had may now be spread over more channels.
    after = sum(_size(path) for channel, path in now.items() if channel == new.channel or channel not in was)
    if before >= LEAST_PHONEMES_GUARDED and after < LEAST_SHARE_KEPT * before:
        raise ConflictError(f"it holds a much longer output of {new.recognizer}")


def _words(transcript: Transcript) -> list[str]:
    return re.findall(r"\w+", " ".join(token.text for token in transcript.tokens).casefold())


def _paths_of(paths: Paths, recognizer: str) -> dict[str, PhonemePath]:
    return {channel: own[recognizer] for channel, own in paths.items() if recognizer in own}


def _size(path: PhonemePath | None) -> int:
    return len(path.symbols) if path else 0


def _same_recording(olds: Paths, news: Paths, channels: set[str], vocabulary: Vocabulary) -> bool:
    """Every shared channel with enough speech to tell must agree. A channel that is new has nothing to contradict."""
    longest = {channel: max(map(_size, olds[channel].values())) for channel in channels & olds.keys()}
    for channel, size in longest.items():
        if size >= min(LEAST_PHONEMES_GUARDED, max(longest.values())):
            # An excerpt can't vouch for a recording: it may be only the preamble that two calls share.
            whole = [old for old in olds[channel].values() if _size(old) >= LEAST_SHARE_KEPT * size]
            if not any(
                same_speech(old, new, vocabulary, LUCK) for old in whole for new in news.get(channel, {}).values()
            ):
                return False
    return True


def _best_paths(transcripts: Sequence[Transcript], vocabulary: Vocabulary) -> Paths:
    """Those that hold speech."""
    best = {(it.channel, it.recognizer): it for it in sorted(transcripts, key=lambda it: -it.rank)}
    paths: Paths = {}
    for (channel, recognizer), transcript in best.items():
        path = best_path(transcript, vocabulary)
        if len(path.symbols):
            paths.setdefault(channel, {})[recognizer] = path
    return paths
