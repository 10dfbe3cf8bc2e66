"""The file that `saidwhen train` writes: JSON with a section for each model."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import orjson

from saidwhen.indexer.errors import InputError
from saidwhen.indexer.files.text import read_bytes
from saidwhen.indexer.files.writing import written_whole

FORMAT = "saidwhen model"
VERSION = 1

Model = TypeVar("Model")


def write_model(path: Path, sections: Mapping[str, object]) -> None:
    document = {"format": FORMAT, "version": VERSION, **sections}
    with written_whole(path, private=False) as file:
        file.write(orjson.dumps(document, option=orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_APPEND_NEWLINE))


def read_model(path: Path, section: str, from_json: Callable[[Any], Model]) -> Model:
    """`from_json` raises KeyError, TypeError or ValueError where its section is not as it wrote it."""
    try:
        document = orjson.loads(read_bytes(path))
        if document["format"] != FORMAT:
            raise ValueError(f"its format is not {FORMAT!r}")
        if document["version"] != VERSION:
            raise InputError(f"{path}: the model is from another version of saidwhen. Run `saidwhen train` again.")
        return from_json(document[section])
    except (KeyError, TypeError, ValueError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise InputError(f"{path}: the file is damaged, or is not a model from `saidwhen train`: {cause}") from error
