"""Whole numbers in words, by the Unicode CLDR rules of each language."""

from functools import cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

LONGEST_CARDINAL = 12
_RULE_NAMES = {"nb": "no"}
_CENTURY_YEARS = range(1100, 2000)
_COUNTS_CENTURIES = frozenset({"da", "de", "nb", "nl", "sv"})


def spell_number(digits: str, code: str) -> list[str]:
    """The ways to say a run of digits, likeliest first. Digits stay where the language has no rules."""
    if len(digits) > LONGEST_CARDINAL or (len(digits) > 1 and digits[0] == "0"):
        return [digit_by_digit(digits, code)]
    number = int(digits)
    ways = _in_words(number, code, FormatPurpose.CARDINAL)
    if len(digits) == 4:
        year = _in_words(number, code, FormatPurpose.YEAR)[:1]
        ways = year + ways if number in _CENTURY_YEARS and code in _COUNTS_CENTURIES else ways[:1] + year + ways[1:]
    return list(dict.fromkeys(ways)) or [digits]


def spell_ordinal(digits: str, code: str) -> list[str]:
    """In each gender and case."""
    return _in_words(int(digits), code, FormatPurpose.ORDINAL) if len(digits) <= LONGEST_CARDINAL else []


def digit_by_digit(digits: str, code: str) -> str:
    names = {digit: spell_number(digit, code)[0] for digit in set(digits)}
    return " ".join(names[digit] for digit in digits)


def _in_words(number: int, code: str, purpose: FormatPurpose) -> list[str]:
    engine = _engine(code)
    if engine is None:
        return []
    try:
        result = engine.format_number(number, purpose)
    except (RbnfError, ValueError, RecursionError):  # Not every language has rules for every purpose and size.
        return []
    first = result.text_by_ruleset.get("spellout-ordinal-masculine", result.text)
    others = (way for rules, way in result.text_by_ruleset.items() if "plural" not in rules)
    return [way for way in dict.fromkeys([first, *others]) if way]


@cache
def _engine(code: str) -> RbnfEngine | None:
    name = _RULE_NAMES.get(code, code)
    return RbnfEngine.for_language(name) if name in RbnfEngine.get_supported_languages() else None
