"""Adding outputs to the ones that a recording already has."""

from collections import Counter
from collections.abc import Sequence

from saidwhen.indexer.alignment.likeness import is_correction, same_speech
from saidwhen.indexer.errors import ConflictError, OutputError
from saidwhen.indexer.languages import Language
from saidwhen.indexer.model.transcript import Transcript
from saidwhen.indexer.pronounced import PhonemePath, Vocabulary, best_path

# An output that replaces a longer one of the same recognizer would lose the rest of the recording.
LEAST_SHARE_KEPT = 0.5
LEAST_PHONEMES_GUARDED = 100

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


def revise(
    stored: Sequence[Transcript], sent: Sequence[Transcript], language: Language, replace: bool
) -> list[Transcript] | None:
    """The stored outputs that stay beside the sent ones, or None if those are other speech and replace them all.

    Raises ConflictError if speech would be lost or mixed up, unless `replace` allows the sent outputs to take over.
    """
    vocabulary = Vocabulary(language)
    olds, news = _best_paths(stored, vocabulary), _best_paths(sent, vocabulary)
    if not _same_recording(olds, news, {new.channel for new in sent}, vocabulary):
        if not replace:
            raise ConflictError("it already holds other speech")
        return None
    for new in sent:
        if new.rank == 1 and not replace:
            _check_nothing_lost(olds, news, new, vocabulary)
    ranks = {(new.recognizer, new.channel, new.rank) for new in sent}
    return [old for old in stored if ranks.isdisjoint((old.recognizer, old.channel, rank) for rank in (1, old.rank))]


def _check_nothing_lost(olds: Paths, news: Paths, new: Transcript, vocabulary: Vocabulary) -> None:
    was, now = _paths_of(olds, new.recognizer), _paths_of(news, new.recognizer)
    before = _size(was.get(new.channel))
    # What a mono output had may now be spread over more channels.
    after = sum(_size(path) for channel, path in now.items() if channel == new.channel or channel not in was)
    if before >= LEAST_PHONEMES_GUARDED and after < LEAST_SHARE_KEPT * before:
        raise ConflictError(f"it holds a much longer output of {new.recognizer}")
    # In a voice memo or a command, a word or two is all that tells one recording from the next.
    is_short = all(_size(path) < LEAST_PHONEMES_GUARDED for own in olds.values() for path in own.values())
    if is_short and before and new.channel in now:
        whole = [old for old in olds[new.channel].values() if _size(old) >= LEAST_SHARE_KEPT * before]
        if not any(is_correction(old, now[new.channel], vocabulary) for old in whole):
            raise ConflictError(f"it holds a short output of {new.recognizer} with other words")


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
            if not any(same_speech(old, new, vocabulary) for old in whole for new in news.get(channel, {}).values()):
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
