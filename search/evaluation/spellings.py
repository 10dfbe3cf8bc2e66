"""Matches the terms and recordings of one file to those of another, though they were typed a little differently."""

from collections import Counter
from collections.abc import Collection
from unicodedata import normalize


class Spellings(dict[str, str]):
    """Maps a name to the listed one that differs only in case, spacing or Unicode form, and any other to itself."""

    def __init__(self, listed: Collection[str]) -> None:
        super().__init__(zip(listed, listed, strict=True))
        folded = {name: _folded(name) for name in listed}
        rivals = Counter(folded.values())
        self._unambiguous = {form: name for name, form in folded.items() if rivals[form] == 1}

    def __missing__(self, name: str) -> str:
        return self.setdefault(name, self._unambiguous.get(_folded(name), name))


def _folded(name: str) -> str:
    return " ".join(normalize("NFKC", name).casefold().split())
