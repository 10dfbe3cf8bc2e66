"""Words and their readings, from Open JTalk."""

import contextlib
import io
import re
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from typing import Any

from saidwhen.indexer.errors import missing_extra
from saidwhen.indexer.languages.caching import cached_if_short
from saidwhen.indexer.languages.japanese.kana import KANA
from saidwhen.indexer.languages.spelling import normalize, script, without_accents

LONGEST_ACRONYM = 3
_LATIN_WORD = re.compile("[a-z]+")
_INFLECTED = re.compile("[\u4e00-\u9fff]{1,3}[ぁ-ん]{1,5}")
_PRICE = re.compile(r"([$€£¥])(\d+(?:[.,]\d+)*[万億兆]?)")
_CURRENCIES = {"$": "ドル", "€": "ユーロ", "£": "ポンド", "¥": "円"}
_READABLE_SCRIPTS = frozenset({"CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA"})
_import_lock = threading.Lock()


def has_ja_extra() -> bool:
    return find_spec("pyopenjtalk") is not None


def words_in_kana(passage: str) -> list[tuple[str, str]]:
    """Each word of a normalized passage, with how it is said."""
    text = _PRICE.sub(lambda price: price[2] + _CURRENCIES[price[1]], without_accents(passage))
    text = "".join(c if re.match("[a-z0-9.,%&+ ]", c) or script(c) in _READABLE_SCRIPTS else "、" for c in text)
    if not has_ja_extra():
        if any(character.isalnum() for character in KANA.sub("", text)):
            raise missing_extra("Japanese text other than kana", "ja")
        return [(word, word) for word in KANA.findall(text)]
    nodes = _analyze(_LATIN_WORD.sub(lambda word: _as_in_dictionary(word[0]), text))
    return [(normalize(node["string"]), node["pron"]) for node in nodes]


def dictionary_form(word: str) -> str:
    """Of a verb or an adjective that is written with kanji. Kana alone are too often another word."""
    nodes = _analyze(word) if _INFLECTED.fullmatch(word) else []
    return str(nodes[0]["orig"]) if nodes and nodes[0]["pos"] in ("動詞", "形容詞") else word


@cached_if_short
def _as_in_dictionary(word: str) -> str:
    """The dictionary knows `Google` and `iPhone` only so, and spells out `google`, which takes longer to say."""
    if len(word) <= LONGEST_ACRONYM:
        return word.upper()
    cases = [word.upper(), word.title(), word, word[0] + word[1:].title()]
    return min(cases, key=lambda cased: sum(len(node["pron"]) for node in _analyze(cased)))


def _analyze(text: str) -> list[dict[str, Any]]:
    return _frontend()(text, predict_nani=False)


@cache
def _frontend() -> Callable[..., Any]:
    # On import it prints advice about an optional model, which would land among a command's results.
    with _import_lock, contextlib.redirect_stdout(io.StringIO()):
        import pyopenjtalk

    return pyopenjtalk.run_frontend
