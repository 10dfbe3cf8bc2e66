"""Matching the names of terms, recordings and topics that were typed a little differently."""

from collections import Counter
from collections.abc import Collection
from unicodedata import normalize


class Spellings(dict[str, str]):
    """Maps a name to the listed one that differs only in case, spacing or Unicode form, and any other to itself."""

    def __init__(self, listed: Collection[str]) -> None:
        super().__init__(zip(listed, listed, strict=True))
        forms = {name: folded(name) for name in listed}
        rivals = Counter(forms.values())
        self._unambiguous = {form: name for name, form in forms.items() if rivals[form] == 1}

    def __missing__(self, name: str) -> str:
        return self.setdefault(name, self._unambiguous.get(folded(name), name))


def folded(name: str) -> str:
    """Without what is lost in typing a name again: case, spacing and Unicode form."""
    return " ".join(normalize("NFKC", name).casefold().split())
