"""How many of the first unknown words of Earnings-21 are one misspelled word or name, and what spelling them gains.

python -m benchmarks.unknown_words [--split train] [--recognizers amazon,google] [--show]
"""

import argparse
from collections.abc import Sequence

import saidwhen
from benchmarks.common import CACHE, EARNINGS, print_table
from benchmarks.unknown_words_truth import Reference, is_everyday, misspelled_word
from saidwhen.search.unknown_words.finding import GroupFinder
from saidwhen.search.unknown_words.listing import UnknownWord

FIRST_GROUPS = 50


def indexed(split: str, recognizers: Sequence[str]) -> saidwhen.Archive:
    """It is kept in the user's cache."""
    (folder := CACHE / "unknown-words").mkdir(parents=True, exist_ok=True)
    archive = saidwhen.open(folder / f"{split}-{'-'.join(recognizers)}.db", create=True)
    archive.index(*(EARNINGS / split / name for name in recognizers))
    return archive


def places_found(archive: saidwhen.Archive, word: UnknownWord, term: str) -> int:
    hits = archive.search(term, limit=None).hits
    return sum(
        any(hit.recording == it.recording and hit.start < it.end and it.start < hit.end for hit in hits)
        for it in word.places
    )


def found_before_and_after(archive: saidwhen.Archive, word: UnknownWord, term: str) -> tuple[int, int]:
    before = places_found(archive, word, term)
    archive.unknown_words.spell(word.id, term)
    try:
        return before, places_found(archive, word, term)
    finally:
        archive.lexicon.remove(term)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="dev")
    parser.add_argument("--recognizers", default="amazon")
    parser.add_argument("--show", action="store_true", help="print each group")
    options = parser.parse_args()
    with indexed(options.split, options.recognizers.split(",")) as archive:
        blocks = archive.snapshots.current().engine.blocks
        reference = Reference(EARNINGS / options.split, blocks)
        groups = GroupFinder().find(blocks, blocks.wanted)[:FIRST_GROUPS]
        truths = [misspelled_word(reference.at(it.firsts, it.lasts)) for it in groups]
        judged = list(zip(archive.unknown_words.find(limit=FIRST_GROUPS, places=None), truths, strict=True))
        rare = [(word, truth) for word, truth in judged if truth and not is_everyday(truth)]
        found = [found_before_and_after(archive, *it) for it in rare]
    if options.show:
        spellings = (", ".join(f"{it.heard} {it.count}" for it in word.spellings[:6]) for word, _ in judged)
        print_table(["Spoken", "Written"], [[it or "", own] for it, own in zip(truths, spellings, strict=True)])
    figures = {
        "Groups": len(judged),
        "One word or name, mostly misspelled": sum(map(bool, truths)),
        "The same, of the first 20": sum(map(bool, truths[:20])),
        "Distinct words among them": len(set(filter(None, truths))),
        "Those that are no everyday word": len(rare),
        "Their places": sum(word.count for word, _ in rare),
        "Found by a search for the right spelling": sum(before for before, _ in found),
        "The same, once the group is given that spelling": sum(after for _, after in found),
    }
    print_table([f"{options.split}, {options.recognizers}", "Count"], list(figures.items()))


if __name__ == "__main__":
    main()
