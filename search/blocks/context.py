"""The words at and around a hit."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import count_up_to, kernel
from saidwhen.indexer.languages import get_language
from saidwhen.search.blocks.block import Block, Unpacked
from saidwhen.search.blocks.chunks import LONG_BINS
from saidwhen.search.blocks.tables import WordTable, words_over

CONTEXT_WORDS = 6
# On either side of a span: the bins that have its context, and those that have the rest of a word such as `$1,250`.
CONTEXT_BINS, WORD_BINS = LONG_BINS, 64
FIRST_PRESENT = -1


def contexts(unpacked: Unpacked, source: int = FIRST_PRESENT) -> list[tuple[str, tuple[int, int]]]:
    """Each span's text, and the characters of it that matched.

    They are as one source wrote them. By default that is the pivot or, where it dropped the passage, the next one.
    """
    separator = get_language(unpacked.block.language).word_separator
    parts = _lines(unpacked, "text", source, CONTEXT_WORDS, bool(separator))
    result = []
    for before, matched, after in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        matched = matched.removesuffix(separator)
        text = f"{before}{matched}{separator}{after}".removesuffix(separator)
        result.append((text, (len(before), len(before) + len(matched))))
    return result


def spellings_over(unpacked: Unpacked, source: int = FIRST_PRESENT) -> list[str]:
    """The spoken words that matched in each span, each with a space after it."""
    return _lines(unpacked, "letter", source, 0, True)[1::3]


def texts_over(block: Block, firsts: Ints, lasts: Ints) -> list[str]:
    """The same as they are written. Each may end with a space."""
    is_spaced = bool(get_language(block.language).word_separator)
    return _lines(block.around(firsts, lasts, WORD_BINS), "text", FIRST_PRESENT, 0, is_spaced)[1::3]


def next_words(block: Block, bins: Ints) -> Ints:
    """After each bin, the last bin of the next word, or itself if none is near."""
    unpacked = block.around(bins, bins, CONTEXT_BINS)
    words, (_, _, stops, ends) = unpacked.words, _spans(unpacked, FIRST_PRESENT, 1).T
    found, after = bins.copy(), stops[ends > stops]
    found[ends > stops] = unpacked.to_block_bins(words.firsts[after]) + words.spans[after]
    return found


def _lines(unpacked: Unpacked, name: str, source: int, beside: int, is_spaced: bool) -> list[str]:
    joined, offsets = unpacked.block.arrays[f"{name}s"], unpacked.block.arrays[f"{name}_offsets"]
    lines = _written(unpacked.words.entries, joined, offsets, _spans(unpacked, source, beside), is_spaced)
    return lines.tobytes().decode().split("\n")


def _spans(unpacked: Unpacked, source: int, beside: int) -> Ints:
    text_offsets = unpacked.block.arrays["text_offsets"]
    return _word_spans(unpacked.words, unpacked.runs.bin_offsets, *unpacked.spans, text_offsets, source, beside)


@kernel
def _word_spans(
    words: WordTable, bin_offsets: Ints, firsts: Ints, lasts: Ints, text_offsets: Ints, source: int, beside: int
) -> Ints:
    """For each hit, the words at which its context begins, its match begins, its match ends and its context ends."""
    spans = np.empty((len(firsts), 4), np.int64)
    for hit in range(len(firsts)):
        run = count_up_to(bin_offsets, firsts[hit]) - 1
        path = words.path_offsets[run] + max(0, source)
        for other in range(path, words.path_offsets[run + 1] if source == FIRST_PRESENT else path):
            start, stop = words_over(words, other, firsts[hit], lasts[hit])
            if start < stop:
                path = other
                break
        start, stop = words_over(words, path, firsts[hit], lasts[hit])
        low, high = words.word_offsets[path], words.word_offsets[path + 1]
        # The text of `Q3` stands with `q`, though only `three` may have matched.
        while low < start < stop and text_offsets[words.entries[start]] == text_offsets[words.entries[start] + 1]:
            start -= 1
        # No further than is sure to be unpacked, or a hit's context would depend on the others.
        low, high = (
            words_over(words, path, firsts[hit] - CONTEXT_BINS, lasts[hit] + CONTEXT_BINS) if beside else (low, high)
        )
        spans[hit, 0], spans[hit, 1] = min(start, max(low, start - beside)), start
        spans[hit, 2], spans[hit, 3] = stop, max(stop, min(high, stop + beside))
    return spans


@kernel
def _written(entries: Ints, texts: Ints, offsets: Ints, spans: Ints, spaced: bool) -> Ints:
    """Three lines for each hit: the words before it, in it and after it."""
    size = 0
    for span in spans:
        size += 3
        for word in range(span[0], span[3]):
            size += offsets[entries[word] + 1] - offsets[entries[word]] + 1
    lines = np.empty(size, np.uint8)
    size = 0
    for span in spans:
        for part in range(3):
            for word in range(span[part], span[part + 1]):
                start, stop = offsets[entries[word]], offsets[entries[word] + 1]
                for byte in range(start, stop):
                    lines[size] = max(texts[byte], 32)  # control characters become spaces
                    size += 1
                if spaced and start < stop:
                    lines[size] = 32
                    size += 1
            lines[size] = 10
            size += 1
    return lines[:size]
