"""One field's values, for all recordings."""

import operator
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from saidwhen.indexer.arrays import Bools, Ints, Numbering
from saidwhen.indexer.errors import InputError, quoted
from saidwhen.indexer.files.values import decimal_mark, is_day_first, read_date, read_number
from saidwhen.indexer.metadata import require_date
from saidwhen.search.names import folded

ORDERS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
}
# A longer run of digits is a code, which a float would round.
EXACT_NUMBERS = 10**15


@dataclass(frozen=True)
class Column:
    field: str
    values: Sequence[str]
    """Each once."""
    codes: Ints
    """For each recording, its value's position. One past the last if it has none."""
    is_date: bool = False
    is_id: bool = False
    """Whether its values are compared just as they are written."""

    @classmethod
    def from_values(cls, field: str, values: Sequence[str | None], is_date: bool = False) -> "Column":
        """Those that differ only in case or spacing are one value, and are shown as most often written."""
        numbers, codes, shown = Numbering[str](), dict[str | None, int](), dict[int, str]()
        counts = Counter(filter(None, values))
        for value in sorted(sorted(counts), key=counts.__getitem__, reverse=True):
            codes[value] = numbers[folded(value)]
            shown.setdefault(codes[value], value)
        codes[None] = len(shown)
        return cls(field, list(shown.values()), np.fromiter(map(codes.__getitem__, values), np.int64), is_date)

    def meeting(self, comparison: str, text: str) -> Bools:
        """For each recording. `!=` is all that `=` is not, and only one with no value equals the empty text."""
        if comparison in ORDERS:
            if not text:
                raise InputError(f"A value must follow {self.field}{comparison}")
            return np.append(self._compared(ORDERS[comparison], text), False)[self.codes]
        equal = np.append(self._equal(text) if text else np.zeros(len(self.values), np.bool_), not text)
        return equal[self.codes] != (comparison == "!=")

    def among(self, texts: Sequence[str]) -> Bools:
        """For each recording, whether its value reads as one of these."""
        return np.append(np.isin(self._texts, list(map(folded, texts))), False)[self.codes]

    def containing(self, text: str) -> Bools:
        part = folded(text)
        return np.array([*(part in folded(value) for value in self.values), False])[self.codes]

    def ranks(self, is_descending: bool = False) -> Ints:
        """For each value, its place in their order: numbers, dates and then texts. Having none comes last."""
        return np.append(len(self.values) - 1 - self._ranks if is_descending else self._ranks, len(self.values))

    def _equal(self, text: str) -> Bools:
        """For each value. What is written just so comes first, so that `1.10` is not `1.1` where both are."""
        same = self._texts == (text if self.is_id else folded(text))
        return (
            same
            if self.is_id or (same.any() and not self._is_period(text))
            else same | self._compared(operator.eq, text)
        )

    def _is_period(self, text: str) -> bool:
        return self.is_date or (text.isdecimal() and len(text) == 4 and self._looks_dated)

    def _compared(self, compare: Callable[[Any, Any], Any], text: str) -> Bools:
        """For each value. A date stands for all of its day, month or year."""
        if self.is_id:
            return np.asarray(compare(self._texts, text), np.bool_)
        number, is_number = read_number(text, self._mark), ~np.isnan(self._numbers)
        number = read_number(text, decimal_mark([text])) if number is None else number
        is_exact = number is not None and (abs(number) < EXACT_NUMBERS or compare is not operator.eq)
        if is_exact and is_number.any() and not self._is_period(text):
            return compare(self._numbers, number)
        if self.is_date or self._looks_dated:
            date = (require_date if self.is_date else read_date)(text, None if self.is_date else self._day_first)
            if date and (has_date := self._dates != "").any():
                return has_date & compare(self._dates.astype(f"U{len(date)}"), date)
        if number is None and is_number.all() and is_number.any():
            raise InputError(f"The field {self.field} holds numbers, unlike {quoted(text)}.")
        return np.asarray(compare(self._texts, folded(text)), np.bool_)

    @cached_property
    def _mark(self) -> str:
        return decimal_mark(() if self.is_date else self.values)

    @cached_property
    def _day_first(self) -> bool | None:
        return is_day_first(self.values)

    @cached_property
    def _texts(self) -> np.ndarray:
        return np.array(self.values if self.is_id else list(map(folded, self.values)), object)

    @cached_property
    def _numbers(self) -> np.ndarray:
        return np.array(
            [None if self.is_date or self.is_id else read_number(it, self._mark) for it in self.values], float
        )

    @cached_property
    def _looks_dated(self) -> bool:
        """Reading every title as a date would take long."""
        return not self.is_id and any(_may_be_date(it) and read_number(it, self._mark) is None for it in self.values)

    @cached_property
    def _dates(self) -> np.ndarray:
        if self.is_date or not self._looks_dated:
            return np.array(self.values if self.is_date else [""] * len(self.values), str)
        try:
            return np.array([(_may_be_date(it) and read_date(it, self._day_first)) or "" for it in self.values], str)
        except InputError as error:
            raise InputError(f"The field {self.field} can't be compared as dates. {error}.") from error

    @cached_property
    def _ranks(self) -> Ints:
        numbers, dates = self._numbers.tolist(), self._dates.tolist()
        keys = [
            (1, date, text) if date else (0, number, text) if number == number else (2, "", text)
            for number, date, text in zip(numbers, dates, self._texts.tolist(), strict=True)
        ]
        return np.argsort(sorted(range(len(keys)), key=keys.__getitem__)).astype(np.int64)


def _may_be_date(text: str) -> bool:
    """It has digits, and no words but a weekday, a month and such as `pm` and `UTC`."""
    return (
        len(re.findall(r"[^\W\d]+", text)) <= 5
        and re.search(r"\d{4}|\d[/.]\d+[/.]\d\d|\d-[^\W\d]+-\d\d", text) is not None
    )
