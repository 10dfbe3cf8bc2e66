"""The kwlist: the terms to search for, each with an id."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.text import read_text
from saidwhen.indexer.files.xml import read_elements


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


# The tags of a term and of its text, and the attribute with its id. STD 2006 had the second kind of list.
LAYOUTS = {"kwlist": ("kw", "kwtext", "kwid"), "termlist": ("term", "termtext", "termid")}


def is_kwlist(text: str) -> bool:
    return _root(text) is not None


def _root(text: str) -> str | None:
    found = text.lstrip().startswith("<") and re.search(rf"<({'|'.join(LAYOUTS)})[\s/>]", text)
    return found[1] if found else None


def read_kwlist(path: Path) -> KeywordList:
    texts: dict[str, str] = {}
    root = _root(text := read_text(path)) or "kwlist"
    term, wording, key = LAYOUTS[root]
    for element in read_elements(text, str(path), [root]):
        if element.tag == wording:
            keyword = element.inside(term)
            if (kwid := keyword.required(key)) in texts:
                raise keyword.error(f"repeats the {key} {quoted(kwid)}")
            texts[kwid] = " ".join(element.text.split())
        elif element.tag == term and not texts.get(element.required(key)):
            raise element.error(f"has no text in a <{wording}>")
    if not texts:
        raise InputError(f"{path}: the {root} has no <{term}>")
    ignores_case = element.attributes.get("compareNormalize", "lowercase") == "lowercase"
    return KeywordList(texts, path.name, element.attributes.get("language", ""), ignores_case)
