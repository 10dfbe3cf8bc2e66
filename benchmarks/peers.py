"""What searching is timed against. Each peer has only the pivot's phonemes or words."""

from collections.abc import Sequence

import edlib
import numpy as np
import sassy
import tantivy

from benchmarks.corpus import pivot_entries
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.network import FIRST_SYMBOL
from saidwhen.search.blocks import Block
from saidwhen.search.blocks.entries import words_at

# sassy's ASCII alphabet ignores letter case, so the phonemes get characters that have no other case here.
CHARACTERS = np.frombuffer(b"???abcdefghijklmnopqrstuvwxyz0123456789#$%&*+-=", np.uint8)
PASSAGE_WORDS = 30


class OneString:
    """edlib finds only the best distance, and sassy every match."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._block = blocks[0]
        paths = [
            self._block.encode(block.symbols)[block.cells_of(network)[:, 0]].astype(np.uint8)
            for block in blocks
            for network in range(len(block.members))
        ]
        self.text = b"".join(CHARACTERS[path[path >= FIRST_SYMBOL]].tobytes() for path in paths)
        self._sassy = sassy.Searcher("ascii", rc=False)

    def edlib(self, phonemes: Phonemes, edits: int) -> object:
        return edlib.align(self._encode(phonemes), self.text, mode="HW", task="distance", k=edits)

    def sassy(self, phonemes: Phonemes, edits: int) -> object:
        return self._sassy.search(self._encode(phonemes), self.text, edits)

    def _encode(self, phonemes: Phonemes) -> bytes:
        return CHARACTERS[self._block.encode(phonemes)].tobytes()


class Passages:
    """In Tantivy, in memory and in this process."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self._schema = tantivy.SchemaBuilder().add_text_field("text", stored=True).build()
        index = tantivy.Index(self._schema)
        writer = index.writer(heap_size=1_000_000_000, num_threads=1)
        for block in blocks:
            spellings = np.array([it for _, it, _ in words_at(block, np.arange(len(block.vocabulary.traits)))], object)
            for words in (spellings[entries].tolist() for entries in pivot_entries(block)):
                for first in range(0, len(words), PASSAGE_WORDS):
                    writer.add_document(tantivy.Document(text=" ".join(words[first : first + PASSAGE_WORDS])))
        writer.commit()
        writer.wait_merging_threads()
        index.reload()
        self._searcher = index.searcher()

    def fuzzy(self, word: str, limit: int) -> list[str]:
        """A page of the passages that have it within one edit. All of them are counted."""
        found = self._searcher.search(tantivy.Query.fuzzy_term_query(self._schema, "text", word.lower()), limit)
        return [self._searcher.doc(address)["text"][0] for _, address in found.hits]
