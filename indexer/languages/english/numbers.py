"""The ways to say a number in English, likeliest first."""

from decimal import Decimal

from saidwhen.indexer.languages.quantities import Numerals

ONES = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"),
    *("thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SCALES = {"trillion": 10**12, "billion": 10**9, "million": 10**6, "thousand": 1000}
LONGEST_CARDINAL = 15
_ORDINALS = {
    **{"one": "first", "two": "second", "three": "third", "five": "fifth"},
    **{"eight": "eighth", "nine": "ninth", "twelve": "twelfth"},
}
_YEARS = range(1100, 2100)


def cardinal(number: int, conjunction: str = "") -> str:
    """`conjunction` is `and ` for `one hundred and five`."""
    if number < 20:
        return ONES[number]
    if number < 100:
        return TENS[number // 10] + (f" {ONES[number % 10]}" if number % 10 else "")
    name, size = next(((name, size) for name, size in SCALES.items() if number >= size), ("hundred", 100))
    count, rest = divmod(number, size)
    head = f"{cardinal(count, conjunction)} {name}"
    return f"{head} {conjunction if rest < 100 else ''}{cardinal(rest, conjunction)}" if rest else head


def digit_by_digit(digits: str, zero: str = "zero") -> str:
    return " ".join(zero if digit == "0" else ONES[int(digit)] for digit in digits)


def in_pairs(number: int) -> str:
    """`nineteen oh five`, `seven thirty seven`, `fifteen hundred`."""
    high, low = divmod(number, 100)
    return f"{cardinal(high)} {'hundred' if low == 0 else f'oh {ONES[low]}' if low < 10 else cardinal(low)}"


def integer(written: str, *, is_amount: bool = False) -> list[str]:
    """An amount (of money, or before a decimal point) is never a year or a code."""
    digits = written.replace(",", "")
    if len(digits) > LONGEST_CARDINAL or (len(digits) > 1 and digits[0] == "0"):
        return [digit_by_digit(digits, "oh" if len(digits) == 2 else "zero"), *_as_code(digits)]
    number = int(digits)
    ways = [cardinal(number), cardinal(number, "and ")]
    if 100 < number < 10_000 and number % 1000 >= 10:
        is_year = number in _YEARS and digits == written and not is_amount
        ways.insert(0 if is_year or (number in _YEARS and number % 100 == 0) else 2, in_pairs(number))
    elif 1000 < number < 10_000 and number % 1000:
        ways.append(in_pairs(number))
    if ways[0].startswith("one ") and number >= 100:
        ways += ["a" + way.removeprefix("one") for way in (ways[1], ways[0])]
    if number == 0:
        ways.append("oh")
    elif number > 100 and number % 100 and digits == written and not is_amount:
        ways += _as_code(digits)
    return list(dict.fromkeys(ways))


def _as_code(digits: str) -> list[str]:
    return [digit_by_digit(digits), digit_by_digit(digits, "oh")]


def decimal(written: str, *, is_amount: bool = False) -> list[str]:
    whole, _, fraction = written.partition(".")
    if not fraction:
        return integer(whole, is_amount=is_amount)
    heads = {"0": ["zero", "", "oh"], "": ["", "zero"]}.get(whole) or integer(whole, is_amount=True)[:2]
    tails = _as_code(fraction)
    if len(fraction) == 2 and fraction[0] != "0":
        tails.append(cardinal(int(fraction)))
    ways = [f"{head} point {tail}".strip() for tail in tails for head in heads]
    if fraction.endswith("0"):  # `2.60` and `2.6` are one number
        ways[1:1] = decimal(f"{whole or 0}.{fraction.rstrip('0')}", is_amount=is_amount)[:1]
    elif len(fraction) == 1:
        ways.append(f"{ways[0]} zero")
    if fraction == "5":
        ways.append(f"{heads[0]} and a half" if whole.strip("0") else "half")
    return list(dict.fromkeys(ways))


def ordinal(spoken: str) -> str:
    head, space, last = spoken.rpartition(" ")
    return head + space + _ORDINALS.get(last, last[:-1] + "ieth" if last.endswith("y") else last + "th")


def plural(spoken: str) -> str:
    return spoken[:-1] + "ies" if spoken.endswith("y") else spoken + ("es" if spoken.endswith("x") else "s")


def from_words(words: list[str]) -> int | None:
    """The number that these words are a way to say, if there is one."""
    phrase = " ".join(words)
    splits = [(_sum_of(words[:cut]), _sum_of(words[cut:])) for cut in (1, 2)]
    as_code = sum(VALUES.get(word, 0) * 10**place for place, word in enumerate(reversed(words)))
    for number in [_sum_of(words), *(high * 100 + low for high, low in splits), as_code]:
        if phrase in integer(str(number)):
            return number
    return None


VALUES = {word: n for n, word in enumerate(ONES)} | {word: 10 * n for n, word in enumerate(TENS) if word} | {"a": 1}

CURRENCIES = {
    "$": ("dollar", "dollars", "cent", "cents"),
    "€": ("euro", "euros", "cent", "cents"),
    "£": ("pound", "pounds", "penny", "pence"),
    "¥": ("yen", "yen", "", ""),
    "₹": ("rupee", "rupees", "", ""),
}
_MULTIPLIERS = SCALES | {"hundred": 100}
_RANKS = {ordinal(cardinal(n)): n for n in [*range(1, 20), *range(20, 100, 10)]}
NUMERALS = Numerals(
    {tuple(cardinal(n).split()): n for n in range(100)}
    | {(word,): value for word, value in (_MULTIPLIERS | _RANKS).items()},
    frozenset(_MULTIPLIERS),
    grouped=r"\d{1,3}(?:(,)\d{3})+(?:\.\d+)?",
    ordinals=frozenset(_RANKS),
    point="point",
    conjunction="and",
    fractions={("and", "a", "half"): Decimal("0.5")},
    currencies=frozenset(name for names in CURRENCIES.values() for name in names[:2]),
)


def _sum_of(words: list[str]) -> int:
    total = group = 0
    for word in words:
        if word in SCALES:
            total, group = total + group * SCALES[word], 0
        else:
            group = group * 100 if word == "hundred" else group + VALUES.get(word, 0)
    return total + group
