"""The words at and around a hit."""

import numpy as np

from saidwhen.indexer.arrays import Ints
from saidwhen.indexer.compiled import kernel
from saidwhen.indexer.languages import get_language
from saidwhen.search.blocks.block import Block, WordTable, words_over

CONTEXT_WORDS = 6
FIRST_PRESENT = -1


def contexts(block: Block, firsts: Ints, lasts: Ints, source: int = FIRST_PRESENT) -> list[tuple[str, tuple[int, int]]]:
    """Each span's text, and the characters of it that matched.

    They are as one source wrote them. By default that is the pivot or, where it dropped the passage, the next one.
    """
    separator = get_language(block.language).word_separator
    texts, offsets, spans = block.arrays["texts"], block.arrays["text_offsets"], _spans(block, firsts, lasts, source)
    parts = _written(block.words.entries, texts, offsets, spans, bool(separator)).tobytes().decode().split("\n")
    result = []
    for before, matched, after in zip(parts[::3], parts[1::3], parts[2::3], strict=False):
        matched = matched.removesuffix(separator)
        text = f"{before}{matched}{separator}{after}".removesuffix(separator)
        result.append((text, (len(before), len(before) + len(matched))))
    return result


def spellings_over(block: Block, firsts: Ints, lasts: Ints, source: int = FIRST_PRESENT) -> list[list[str]]:
    """The spoken words that matched in each span."""
    return [line.split() for line in _matched(block, "letter", _spans(block, firsts, lasts, source), True)]


def texts_over(block: Block, firsts: Ints, lasts: Ints) -> list[str]:
    """The same as they are written. Each may end with a space."""
    is_spaced = bool(get_language(block.language).word_separator)
    return _matched(block, "text", _spans(block, firsts, lasts, FIRST_PRESENT), is_spaced)


def next_words(block: Block, bins: Ints) -> Ints:
    """After each bin, the last bin of the next word."""
    after = _spans(block, bins, bins, FIRST_PRESENT)[:, 2].clip(max=len(block.words.firsts) - 1)
    return block.words.firsts[after] + block.words.spans[after]


def _matched(block: Block, name: str, spans: Ints, is_spaced: bool) -> list[str]:
    joined, offsets = block.arrays[f"{name}s"], block.arrays[f"{name}_offsets"]
    lines = _written(block.words.entries, joined, offsets, spans[:, [1, 1, 2, 2]].copy(), is_spaced)
    return lines.tobytes().decode().split("\n")[1::3]


def _spans(block: Block, firsts: Ints, lasts: Ints, source: int) -> Ints:
    return _word_spans(block.words, block.networks_of(firsts), firsts, lasts, block.arrays["text_offsets"], source)


@kernel
def _word_spans(words: WordTable, networks: Ints, firsts: Ints, lasts: Ints, text_offsets: Ints, source: int) -> Ints:
    """For each hit, the words at which its context begins, its match begins, its match ends and its context ends."""
    spans = np.empty((len(firsts), 4), np.int64)
    for hit, network in enumerate(networks):
        path = words.path_offsets[network] + max(0, source)
        for other in range(path, words.path_offsets[network + 1] if source == FIRST_PRESENT else path):
            start, stop = words_over(words, other, firsts[hit], lasts[hit])
            if start < stop:
                path = other
                break
        start, stop = words_over(words, path, firsts[hit], lasts[hit])
        low, high = words.word_offsets[path], words.word_offsets[path + 1]
        # The text of `Q3` stands with `q`, though only `three` may have matched.
        while low < start < stop and text_offsets[words.entries[start]] == text_offsets[words.entries[start] + 1]:
            start -= 1
        spans[hit, 0], spans[hit, 1] = max(low, start - CONTEXT_WORDS), start
        spans[hit, 2], spans[hit, 3] = stop, min(high, stop + CONTEXT_WORDS)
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
