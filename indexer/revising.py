"""Adding outputs to the ones that a recording already has."""

from collections import Counter
from collections.abc import Sequence

from indexer.alignment.likeness import same_speech
from indexer.errors import ConflictError, OutputError
from indexer.languages import Language
from indexer.network import Source
from indexer.pronounced import Path, Vocabulary, to_path
from indexer.transcript import Kind, Transcript

# An output that replaces a longer one of the same recognizer would lose the rest of the recording.
LEAST_SHARE_KEPT = 0.5
LEAST_TOKENS_GUARDED = 50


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
    if not _same_recording(stored, sent, vocabulary):
        if not replace:
            raise ConflictError("it already holds other speech")
        return None
    ranks = {(new.recognizer, new.channel, new.rank) for new in sent}
    kept = []
    for old in stored:
        if not ranks & {(old.recognizer, old.channel, 1), (old.recognizer, old.channel, old.rank)}:
            kept.append(old)
        elif not replace and old.rank == 1 and _is_cut_short(old, sent):
            raise ConflictError(f"it holds a much longer output of {old.recognizer}")
    return kept


def _is_cut_short(old: Transcript, sent: Sequence[Transcript]) -> bool:
    def size(transcript: Transcript) -> int:
        return sum(len(token.text.split()) for token in transcript.tokens)

    news = [new for new in sent if (new.recognizer, new.channel) == (old.recognizer, old.channel)]
    return size(old) >= LEAST_TOKENS_GUARDED and max(map(size, news)) < LEAST_SHARE_KEPT * size(old)


def _same_recording(stored: Sequence[Transcript], sent: Sequence[Transcript], vocabulary: Vocabulary) -> bool:
    """Judged on the shared channel with the most speech. A channel that is new has nothing to contradict."""
    channels = {old.channel for old in stored if old.tokens} & {new.channel for new in sent}
    if not channels:
        return True
    channel = max(sorted(channels), key=lambda name: sum(len(old.tokens) for old in stored if old.channel == name))
    olds, news = (_best_paths(transcripts, channel, vocabulary) for transcripts in (stored, sent))
    return not olds or any(same_speech(old, new, vocabulary) for old in olds for new in news)


def _best_paths(transcripts: Sequence[Transcript], channel: str, vocabulary: Vocabulary) -> list[Path]:
    on_channel = [transcript for transcript in transcripts if transcript.channel == channel]
    best = min(transcript.rank for transcript in on_channel)
    paths = [
        to_path(transcript.tokens, Source(transcript.recognizer, transcript.kind or Kind.WORD), vocabulary)
        for transcript in on_channel
        if transcript.rank == best
    ]
    return [path for path in paths if len(path.symbols)]
