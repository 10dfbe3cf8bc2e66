"""Regular expressions that are compiled when first used. Most commands use few, and a wide range takes milliseconds."""

import re
from typing import Any, cast


class _Pending:
    def __init__(self, text: str, flags: int) -> None:
        self._text, self._flags = text, flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        setattr(self, name, value := getattr(re.compile(self._text, self._flags), name))
        return value


def pattern(text: str, flags: int = 0) -> re.Pattern[str]:
    """It has a pattern's methods, but the functions of `re` don't take it."""
    return cast(re.Pattern[str], _Pending(text, flags))
