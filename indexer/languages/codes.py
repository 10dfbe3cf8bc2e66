"""The names of languages."""

from indexer.errors import InputError, quoted


def language_code(name: str) -> str:
    """One code for all the ways to name a language: `en` for `EN`, `en-US`, `en_GB` and `English`."""
    if name.strip().lower().replace("_", "-").partition("-")[0] in ("en", "eng", "english"):
        return "en"
    raise InputError(f"unknown language {quoted(name)}")
