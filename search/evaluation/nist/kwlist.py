"""The kwlist: the terms to search for, each with an id."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.search.evaluation.nist.elements import read_elements


@dataclass(frozen=True)
class KeywordList:
    texts: Mapping[str, str]
    """By kwid."""
    filename: str = ""
    language: str = ""
    ignores_case: bool = True

    @classmethod
    def from_terms(cls, terms: Iterable[str]) -> Self:
        return cls({f"KW-{number:04}": term for number, term in enumerate(dict.fromkeys(terms), 1)})

    @property
    def terms(self) -> list[str]:
        """What to search for: each text once, though several ids may share it."""
        return list(dict.fromkeys(self.texts.values()))


def is_kwlist(text: str) -> bool:
    return text.lstrip("\ufeff \t\r\n").startswith("<") and re.search(r"<kwlist[\s/>]", text) is not None


def read_kwlist(path: Path) -> KeywordList:
    texts: dict[str, str] = {}
    for element in read_elements(path, "kwlist"):
        if element.tag == "kwtext":
            keyword = element.inside("kw")
            kwid = keyword.required("kwid")
            if kwid in texts:
                raise keyword.error(f"repeats the kwid {quoted(kwid)}")
            texts[kwid] = " ".join("".join(element.pieces).split())
        elif element.tag == "kw" and not texts.get(element.required("kwid")):
            raise element.error("has no text in a <kwtext>")
    if not texts:
        raise InputError(f"{path}: the kwlist has no <kw>")
    ignores_case = element.attributes.get("compareNormalize", "lowercase") == "lowercase"
    return KeywordList(texts, path.name, element.attributes.get("language", ""), ignores_case)
