"""File names from users' text, which are safe on any system."""

import unicodedata
from itertools import count
from pathlib import Path

from saidwhen.indexer.model.transcript import Seconds

PART_BYTES = 60


def clip_name(number: int, of: int, term: str, recording: str, start: Seconds) -> str:
    """The number keeps the search's order. With it in front, no name is an option or one that Windows reserves."""
    minutes, seconds = divmod(int(start), 60)
    time = f"{minutes // 60}h{minutes % 60:02}m{seconds:02}s"
    return _joined(f"{number:0{max(3, len(str(of)))}}", _safe(term), _safe(recording), time)


def reel_name(term: str) -> str:
    return _joined("reel", _safe(term))


def unused_path(folder: Path, name: str, suffix: str) -> Path:
    paths = (folder / f"{name}{f'_{copy}' * (copy > 1)}{suffix}" for copy in count(1))
    return next(it for it in paths if not it.exists() and not it.is_symlink())


def _joined(*parts: str) -> str:
    return "_".join(filter(None, parts))


def _safe(text: str) -> str:
    """Only letters, their marks and digits, of any script."""
    kept = "".join(it if unicodedata.category(it)[0] in "LMN" else " " for it in unicodedata.normalize("NFKC", text))
    return "-".join(kept.split()).encode()[:PART_BYTES].decode(errors="ignore").rstrip("-")
