"""Dates and numbers, as people type them and spreadsheets save them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime, time

from saidwhen.indexer.errors import InputError, quoted

MOST_DATE_CHARACTERS = 60
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})([-/. ])\s*(\d{1,2})\2\s*(\d{4}|\d\d)(?![\d:])")
# dateutil would take the second year of `2021-03-04/2021-03-05` for a time of day.
_SPAN = re.compile(r"(?<![\d:])\d{4}\D.*(?<![\d:.+-])\d{4}(?!\d)")
_YEAR_FIRST = re.compile(r"(?<![\d:+])\d{4}[-/. ]+\d{1,2}(?![\d:])|^\d{8}")
_HAS_YEAR = re.compile(r"\d{4}|\d\W+\w+\W+\d\d|[a-z]\W+\d\d?\W+\d\d", re.IGNORECASE)
_EAST_ASIAN = str.maketrans("年月日년월일", "-- -- ")
# What a date leaves out comes from these, and so differs between them.
_FILLERS = datetime(2000, 1, 1), datetime(2004, 3, 3)
# By decimal mark, a number whose thousands may be grouped.
NUMBERS = {
    ".": re.compile(r"-?(?:\d*(?:\.\d+)?(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:[, '’]\d{3})+(?:\.\d+)?)"),
    ",": re.compile(r"-?(?:\d*(?:,\d+)?(?:[eE][-+]?\d+)?|[1-9]\d{0,2}(?:[. '’]\d{3})+(?:,\d+)?)"),
}
_UNIT = re.compile(r"^\+| ?[%$€£¥₹] ?")


def is_day_first(texts: Iterable[str]) -> bool | None:
    """The order of day and month in a column of dates, if some of them settle it and none says otherwise."""
    pairs = [(int(it[1]), int(it[3])) for it in map(_DAY_AND_MONTH.search, map(_plain, texts)) if it]
    orders = {first > second for first, second in pairs if max(first, second) > 12}
    return orders.pop() if len(orders) == 1 else None


def read_date(text: str, day_first: bool | None = None) -> str | None:
    """In ISO 8601, no more exact than it is given. None if it is no date. Raises if it may be either of two."""
    with suppress(ValueError):
        if (day := date.fromisoformat(text)).isoformat() == text:
            return day.isoformat()
    plain = _plain(text)
    if (
        len(plain) > MOST_DATE_CHARACTERS
        or not _HAS_YEAR.search(plain)
        or (plain.isdigit() and len(plain) not in (4, 8))
    ):
        return None
    if _SPAN.search(plain):
        return None
    if numbers := _DAY_AND_MONTH.search(plain):
        first, second = int(numbers[1]), int(numbers[3])
        if numbers[2] == "-" and len(numbers[4]) == 2 and second <= 12 and int(numbers[4]) <= 31:
            raise InputError(
                f"The date {quoted(text)} is ambiguous: its year may be first or last. Write all of the year"
            )
        # Only those who put the day first write dates with full stops.
        if (
            day_first is None
            and numbers[2] != "."
            and first != second
            and 0 < min(first, second) <= max(first, second) <= 12
        ):
            either = " or ".join(filter(None, (_parsed(plain, it) for it in (True, False))))
            if either:
                raise InputError(f"The date {quoted(text)} is ambiguous: it may be {either}. Write it as YYYY-MM-DD")
        return _parsed(plain, day_first is not False)
    return _parsed(plain, not _YEAR_FIRST.search(plain))


def decimal_mark(texts: Iterable[str]) -> str:
    """The one with which more of them are numbers, or else the point."""
    marked = [text for text in texts if "," in text or "." in text]
    return max(".,", key=lambda mark: sum(read_number(text, mark) is not None for text in marked))


def read_number(text: str, mark: str) -> float | None:
    plain = _UNIT.sub("", unicodedata.normalize("NFKC", text).strip().replace("−", "-"))
    with suppress(ValueError):
        return float(without_grouping(plain, mark)) if NUMBERS[mark].fullmatch(plain) else None
    return None


def without_grouping(number: str, mark: str) -> str:
    """As `float` takes it."""
    return re.sub(f"[^-+\\deE{mark}]", "", number).replace(",", ".")


def _plain(text: str) -> str:
    return text.strip() if text.isascii() else unicodedata.normalize("NFKC", text).translate(_EAST_ASIAN).strip(" -")


def _parsed(text: str, day_first: bool) -> str | None:
    from dateutil.parser import parse

    try:
        one, other = (parse(text, default=it, dayfirst=day_first, tzinfos=lambda _, offset: offset) for it in _FILLERS)
        if str(one.year) not in text and one.year > date.today().year:  # nothing was recorded in the future
            one, other = (it.replace(year=it.year - 100) for it in (one, other))
        written = one.isoformat(timespec="seconds")
    except (ValueError, ArithmeticError):
        return None
    is_misread = one.time() != time() and not re.search(r"\d:\d|\dT\d|\d ?[ap]\.?m\b", text, re.IGNORECASE)
    if is_misread or one.year != other.year or one.year < 1000 or (one.month != other.month and one.day == other.day):
        return None
    return written[
        : 4 if one.month != other.month else 7 if one.day != other.day else 10 if one.time() == time() else None
    ]
