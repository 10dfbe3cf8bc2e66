"""From written English to the words that are said: `$3.50` to `three dollars and fifty cents`."""

import re
from collections.abc import Iterator

from saidwhen.indexer.languages.english import numbers
from saidwhen.indexer.languages.quantities import SCALE_LETTERS

Choice = list[str]
"""The ways to say one piece of text, likeliest first. Each is words between spaces; `a.` is the letter's name."""

NUMBER = r"(?:(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?|(?<![\w.])\.\d+)"
_SCALE_NAMES = {value: name for name, value in numbers.SCALES.items()}
_SCALE_LETTERS = {letters: _SCALE_NAMES[value] for letters, value in SCALE_LETTERS.items()}
_SYMBOLS = {
    **{"&": ["and"], "+": ["plus"], "@": ["at"], "%": ["percent"], "=": ["equals"], "×": ["times"]},
    **{"°": ["degrees"], "¢": ["cents"], "§": ["section"], "±": ["plus or minus"]},
    **{symbol: [names[1], ""] for symbol, names in numbers.CURRENCIES.items()},
}
ABBREVIATIONS = {
    **{"mr": ["mister"], "dr": ["doctor", "drive"], "jr": ["junior"], "sr": ["senior"], "vs": ["versus", "v. s."]},
    **{"etc": ["et cetera"], "ok": ["okay"], "ltd": ["limited", "l. t. d."], "dept": ["department"]},
    **{"corp": ["corp", "corporation"], "inc": ["inc", "incorporated"], "co": ["co", "company"]},
    **{"cos": ["cos", "companies"], "bros": ["brothers", "bros"], "prof": ["prof", "professor"]},
    **{"st": ["saint", "street"], "mt": ["mount", "m. t."], "bps": ["bps", "basis points", "bips"]},
    **{"ii": ["two", "the second", "i. i."], "iii": ["three", "the third"], "vii": ["seven", "the seventh"]},
    **{"viii": ["eight", "the eighth"], "iv": ["i. v.", "four", "the fourth"]},
}
_UNITS = {
    **{"km": "kilometers", "kg": "kilograms", "mg": "milligrams", "cm": "centimeters", "mm": "millimeters"},
    **{"ml": "milliliters", "lb": "pounds", "lbs": "pounds", "oz": "ounces", "ft": "feet", "mph": "miles per hour"},
    **{"gb": "gigabytes", "mb": "megabytes", "tb": "terabytes", "mw": "megawatts", "kw": "kilowatts"},
    **{"hz": "hertz", "mhz": "megahertz", "ghz": "gigahertz", "bn": "billion"},
}
_PIECE = re.compile(
    rf"""
    (?P<money>(?P<currency>[$€£¥₹])(?P<amount>{NUMBER})(?:-[$€£¥₹]?(?P<upper>{NUMBER}))?
        (?:-?(?P<scale>{"|".join([*numbers.SCALES, *_SCALE_LETTERS])})(?![a-z]))?)
    | (?P<time>(?<![\d:])(?:[01]?\d|2[0-4]):[0-5]\d(?![\d:]))
    | (?P<fraction>(?<![\d/])[1-9]/(?:10|[2-9])(?![\d/]))
    | (?P<telephone>(?<!\d)(?:1-)?(?:\d{{3}}-\d{{3}}-\d{{4}})(?!\d))
    | (?P<number>(?P<digits>{NUMBER})(?:(?P<suffix>st|nd|rd|th|'?s|{"|".join(_UNITS)})(?![a-z]))?)
    | (?P<range>(?<=[\d%])-(?=\d))
    | (?P<minus>^-(?=[$€£]?\.?\d))
    | (?P<numbered>\#(?=\d))
    | (?P<dot>(?:(?<=www)\.(?=\w)|(?<!\.)\.(?=(?:com|org|net|edu|gov|io|ai|co\.uk)(?![a-z]))|(?<=\.co)\.(?=uk)))
    | (?P<initials>(?<![a-z])[a-z]{{1,2}}(?:&[a-z]{{1,2}})+(?:'s)?(?![a-z]))
    | (?P<word>[a-z]+(?:'[a-z]+)*)
    | (?P<symbol>[{"".join(_SYMBOLS)}])
    """,
    re.VERBOSE,
)


def choices(text: str) -> Iterator[Choice]:
    """What is said for each piece of a text in lower case without accents."""
    for piece in _PIECE.finditer(text.replace(".'s", "'s")):
        match piece.lastgroup:
            case "word":
                yield _word(piece)
            case "number":
                yield _number(piece["digits"], piece["suffix"])
            case "money":
                yield from _money(piece)
            case "time":
                yield _time(*map(int, piece[0].split(":")))
            case "fraction":
                yield _fraction(*map(int, piece[0].split("/")))
            case "telephone":
                yield [numbers.digit_by_digit(piece[0].replace("-", ""), zero) for zero in ("zero", "oh")]
            case "initials":
                yield [_initials(piece[0])]
            case "range":
                yield ["to", ""] if _is_range(piece) else ["", "to"]
            case "minus":
                yield ["minus", "negative", ""]
            case "numbered":
                yield ["number", ""]
            case "dot":
                yield ["dot"]
            case _:
                yield _SYMBOLS[piece[0]]


def _is_range(dash: re.Match[str]) -> bool:
    """`5-10` is a range. `50-50`, `24-7`, `1-800` and `2020-03-31` are not."""
    near = dash.string[max(0, dash.start() - 20) : dash.end() + 20]
    ends = re.fullmatch(r"\D*(\d[\d,]*(?:\.\d+)?)%?-(\d[\d,]*(?:\.\d+)?)\D*", near)
    if ends is None or ends.groups() == ("1", "800"):
        return False
    return float(ends[1].replace(",", "")) < float(ends[2].replace(",", ""))


def _word(piece: re.Match[str]) -> Choice:
    word, text = piece[0], piece.string
    if word != "a":
        return ABBREVIATIONS.get(word, [word])
    before, after = text[max(0, piece.start() - 2) : piece.start()], text[piece.end() : piece.end() + 2]
    # It is the article when alone or inside a phrase (`once-a-day`), and otherwise the letter (`a.m.`, `a320`).
    is_alone = not any(character.isalnum() for character in before + after) and not after.startswith(".")
    is_article = is_alone or (before.endswith("-") and after.startswith("-"))
    return ["a"] if is_article else ["a.", "a"]


def _initials(text: str) -> str:
    letters, apostrophe, _ = text.partition("'")
    if plural := re.fullmatch("(.&[adl])s", letters):
        letters, apostrophe = plural[1], "'"
    spoken = " ".join("and" if letter == "&" else f"{letter}." for letter in letters)
    return spoken + "'s" if apostrophe else spoken


def _number(digits: str, suffix: str | None) -> Choice:
    ways = numbers.decimal(digits)
    if suffix is None:
        return ways
    if suffix in _UNITS:
        return [f"{way} {unit}" for way in ways for unit in (_UNITS[suffix], ". ".join(suffix) + ".")]
    if suffix == "'s":
        return [way + suffix for way in ways]
    return [numbers.plural(way) if suffix == "s" else numbers.ordinal(way) for way in ways]


def _money(piece: re.Match[str]) -> Iterator[Choice]:
    one, many, cent, cents = numbers.CURRENCIES[piece["currency"]]
    amount, scale = piece["upper"] or piece["amount"], _SCALE_LETTERS.get(piece["scale"], piece["scale"])
    whole, _, fraction = amount.partition(".")
    if piece["upper"]:
        yield numbers.decimal(piece["amount"], is_amount=True)
        yield ["to"]
    if scale or not cent or len(fraction) != 2:
        yield numbers.decimal(amount, is_amount=True)
        if scale:
            yield [scale]
        yield [one if amount == "1" and not scale else many, ""]
        return
    count = numbers.integer(whole or "0", is_amount=True)[0]
    large = f"{count} {one if whole == '1' else many}"
    small = f"{numbers.cardinal(int(fraction))} {cent if fraction == '01' else cents}"
    if fraction == "00":
        yield [large, count]
    elif not whole.strip("0"):
        yield [small]
    else:
        short = numbers.integer(fraction)[0]
        ways = [f"{large} and {small}", f"{count} {short}", f"{large} {short}", f"{large} {small}"]
        if whole == "1":
            ways += [f"a {one} {short}", f"a {one} and {small}"]
        yield [*ways, f"{numbers.decimal(amount)[0]} {many}"]


def _time(hour: int, minute: int) -> Choice:
    spoken = numbers.cardinal(hour)
    return [numbers.in_pairs(hour * 100 + minute)] if minute else [spoken, f"{spoken} o'clock"]


def _fraction(top: int, bottom: int) -> Choice:
    count, plain = numbers.cardinal(top), numbers.cardinal(bottom)
    if top >= bottom:
        return [f"{count} {plain}", f"{count} over {plain}"]
    part = {2: "half", 4: "quarter"}.get(bottom, numbers.ordinal(plain))
    ways = [f"one {part}", f"a {part}", f"and a {part}"] if top == 1 else [f"{count} {part}s"]
    return [*ways, f"{count} {plain}"]
