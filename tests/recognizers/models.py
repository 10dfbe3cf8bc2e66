"""Real models, for the tests that need them."""

import pytest

from saidwhen.indexer.errors import NotFoundError
from saidwhen.indexer.recognizers.hub import WEIGHTS, fetch

TINY_WHISPER = "openai/whisper-tiny"


def require(*names):
    """Their folders."""
    pytest.importorskip("faster_whisper", reason="needs the `whisper` extra")
    try:
        return [fetch(name, "", "", ["*.json", "README.md", *WEIGHTS]) for name in names]
    except NotFoundError:
        pytest.skip(f"{' or '.join(names)} can't be downloaded here")
