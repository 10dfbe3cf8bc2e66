"""Word forms: which written words are one word with other endings, particles or compound parts."""

import re
import threading
from collections.abc import Callable
from functools import cached_property

from Stemmer import Stemmer

from saidwhen.indexer.languages.caching import cached_if_short
from saidwhen.indexer.languages.frequency import zipf_frequency
from saidwhen.indexer.languages.irregular import IRREGULAR_FORMS
from saidwhen.indexer.languages.spelling import INNER_CAPITAL, fold, normalize, unmarked
from saidwhen.indexer.packaged import version
from saidwhen.indexer.patterns import pattern

RULES_VERSION = 1
SHORTEST_PART = 4

_SNOWBALL = {code: code for code in re.findall(r"\w+", "ar ca cs da de el en eo es et eu fa fi fr ga hi hu hy id it")}
_SNOWBALL |= {code: code for code in re.findall(r"\w+", "lt ne nl pl pt ro ru sr sv ta tr")}
_SNOWBALL |= {"bs": "sr", "hr": "sr", "hyw": "hy", "nb": "no"}
# Its dictionaries take a second to load, so it serves only where Snowball has no rules.
_SIMPLEMMA = frozenset(re.findall(r"\w+", "bg cy gd grc he is ka la lb lv mk ml ms sk sl sq sw uk"))
_COMPOUNDING = frozenset({"af", "da", "de", "et", "fi", "hu", "is", "lb", "nb", "nl", "sv"})
_PLURAL_S_KEPT = frozenset({"de", "nl"})  # by Snowball, after a vowel, as in `Autos`
_ENDINGS_AFTER_APOSTROPHE = frozenset({"az", "tr"})

_WORD = pattern(r"\w(?:.*[^\s\x00-/:-@\[-`{-\xbf…])?")
_ENGLISH_ENDING = pattern("|e|y|ie|i?e?s|.?i?e?d|.?ing")
_ARABIC_CONJUNCTION = pattern("^[وف][\u064e]?(?=ال|بال|لل)")
_LINK = "(?:e?[sn]|e|er)?"
_KOREAN_ENDINGS = pattern(
    """(?:님)?(?:들)?(?:
        (?:에서|에게서|에게|한테|께서|께|으?로서|으?로써|으?로|부터|까지|보다|처럼|만큼|마다|밖에|조차|마저|대로|이?랑|이?나
            |이?든지?|에|와|과|만|뿐){0,3}(?:이|가|은|는|을|를|의|도|요|엔)?
        |(?:에서|으?로|까지|뿐)?(?:입니|이[다라란며고죠지기었어에야자므잖거니면네]|인|일|였|예요|라[고는면서도]|란|죠|잖).*
        |(?:하|한|할|함|합|해|했|되|된|될|됨|됩|돼|됐|시[키켜킨킬켰]).*
    )""",
    re.VERBOSE,
)


class Morphology:
    """One language's rules. Words are as `written_word` gives them."""

    def __init__(self, code: str, lemma: Callable[[str], str] | None = None) -> None:
        self.code, self.compounds = code, code in _COMPOUNDING
        self._lemma = lemma or (_korean_stem if code == "ko" else None)
        self._stemmer, self._lock = Stemmer(_SNOWBALL[code], 0) if code in _SNOWBALL else None, threading.Lock()
        self.stem = cached_if_short(self._stem)

    @cached_property
    def version(self) -> str:
        """It changes whenever a stem may."""
        stemmer = version("simplemma") if self.code in _SIMPLEMMA else version("PyStemmer", "Stemmer")
        return f"{RULES_VERSION} {stemmer}"

    def written_word(self, spelling: str, text: str) -> str:
        """A word as stemmers want it: in lower case, with its accents, and without punctuation or a possessive."""
        if text.isascii() and text.isalpha():
            return spelling
        if fold(text) != spelling or not (found := _WORD.search(normalize(text))):
            return spelling
        head, _, tail = found[0].partition("'")
        return head if tail == "s" or self.code in _ENDINGS_AFTER_APOSTROPHE else found[0]

    def stems_of(self, asked: str) -> set[str]:
        """Those that its forms may have. A stemmer may take the end of a bare word for an ending."""
        if self.code != "en":
            plurals = [asked + "s"] if self.code in _PLURAL_S_KEPT else []
            return {unmarked(fold(asked)), *map(self.stem, [asked, *plurals])}
        plurals = [asked + "es", asked.removesuffix("is") + "es"] if asked.endswith("s") else []
        return {self.stem(word) for word in (asked, *plurals, *IRREGULAR_FORMS.get(asked, ()))}

    def is_form(self, asked: str, heard: str) -> bool:
        if self.stem(heard) not in self.stems_of(asked):
            return False
        if self.code != "en" or heard in IRREGULAR_FORMS.get(asked, ()):
            return True
        from rapidfuzz.distance import Prefix  # which indexing can do without

        # Snowball also strips what makes another word, as in `customs` and `customer`, or `market` and `marketing`.
        shared = Prefix.similarity(asked, heard)
        return (
            min(len(asked), len(heard)) > 2
            and all(_ENGLISH_ENDING.fullmatch(word[shared:]) for word in (asked, heard))
            and (asked == heard or any(word.endswith(("s", "d", "ing")) for word in (asked, heard)))
            and (not asked.endswith("ing") or shared == len(asked))
            and not _is_plural_of_y(*sorted((asked, heard), key=len))
        )

    def is_compound_of(self, part: str, spelling: str, text: str) -> bool:
        """Whether all the rest of a word is common words."""
        before, found, after = spelling.partition(part)
        if not found or len(part) < SHORTEST_PART or INNER_CAPITAL.search(text):
            return False
        is_last = self.is_form(part, part + after) or not after
        return (not before or self._is_words(before)) and (is_last or any(map(self._is_words, _unlinked(after))))

    def _is_words(self, letters: str, most: int = 3) -> bool:
        """Each may have a linking ending."""
        for cut in range(len(letters), SHORTEST_PART - 1, -1):
            if zipf_frequency(self.code, letters[:cut]):
                rests = _unlinked(letters[cut:])
                if "" in rests or (most > 1 and any(self._is_words(rest, most - 1) for rest in rests)):
                    return True
        return False

    def _stem(self, word: str) -> str:
        if self._stemmer:
            with self._lock:
                word = self._stemmer.stemWord(_ARABIC_CONJUNCTION.sub("", word) if self.code == "ar" else word)
        elif self._lemma:
            word = self._lemma(word)
        elif self.code in _SIMPLEMMA and word:
            from simplemma import lemmatize

            word = lemmatize(word, self.code)
        return unmarked(fold(word))


def _is_plural_of_y(shorter: str, longer: str) -> bool:
    """`cities` is a form of `city`, and not of `Citi`."""
    return shorter.endswith("i") and longer == f"{shorter}es"


def _unlinked(letters: str) -> list[str]:
    return [letters[cut:] for cut in range(min(len(letters), 2) + 1) if re.fullmatch(_LINK, letters[:cut])]


def _korean_stem(word: str) -> str:
    """The longest listed word that particles or a verb's ending follow. The list tells `회의` from `회` and `의`."""
    stems = [word[:cut] for cut in range(len(word), 0, -1) if _KOREAN_ENDINGS.fullmatch(word, cut)]
    listed = (stem for stem in stems if zipf_frequency("ko", stem))
    return next(listed, None) or min((stem for stem in stems if len(stem) > 1), key=len, default=word)
