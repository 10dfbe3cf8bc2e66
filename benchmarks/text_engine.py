"""A text engine to compare with: stems, one-letter spelling correction, and long phrases matched loosely."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq
from Stemmer import Stemmer

from benchmarks.baselines import merged_places, read_texts
from saidwhen.search.evaluation import Detection

# A number stays whole, without its currency sign.
TOKEN = re.compile(r"\d+(?:[.,]\d+)*|%|[^\W\d_]+")
LONG_PHRASE, LEAST_SHARE = 6, 0.6


def text_engine(folders: Sequence[Path], terms: Iterable[str]) -> list[Detection]:
    stem, texts = Stemmer("english").stemWords, list(read_texts(folders, _tokens))
    vocabulary = Counter(word for text in texts for word in text.words)
    words, stems, postings = list(vocabulary), [stem(text.words) for text in texts], defaultdict(list)
    for number, own in enumerate(stems):
        for position, word in enumerate(own):
            postings[word].append((number, position))

    def corrected(word: str) -> str:
        if stem([word])[0] in postings or not word.isalpha() or len(word) < 5:
            return word
        close = process.extract(word, words, scorer=OSA.distance, score_cutoff=1, limit=None)
        return max((it for it, *_ in close), key=vocabulary.__getitem__, default=word)

    def hits(term: str) -> Iterator[Detection]:
        asked = stem([corrected(word) for word in _tokens(term)])
        least = round(LEAST_SHARE * len(asked)) if len(asked) >= LONG_PHRASE else len(asked)
        rarest = sorted(range(len(asked)), key=lambda at: len(postings.get(asked[at], ())))[: len(asked) - least + 1]
        starts = {(number, max(0, it - at)) for at in rarest for number, it in postings.get(asked[at], ())}
        for number, first in starts:
            text, heard = texts[number], stems[number][first : first + len(asked) + (len(asked) - least) // 2]
            if (shared := LCSseq.similarity(asked, heard)) >= least:
                start, end = text.starts[first], text.ends[first + len(heard) - 1]
                yield Detection(term, text.recording, start, end, shared / len(asked), True, text.channel)

    return [hit for term in dict.fromkeys(terms) for hit in merged_places(hits(term))]


def _tokens(text: str) -> list[str]:
    plain = re.sub(r"['’]s\b|['’]", "", text.casefold())
    return ["percent" if token == "%" else token.replace(",", "") for token in TOKEN.findall(plain)]
