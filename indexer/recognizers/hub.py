"""Neural models' files: from Hugging Face or a folder, and converted once for their runtimes."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.errors import InputError, NotFoundError, StorageError, quoted

SAFETENSORS = ("model.safetensors", "model-*.safetensors")
WEIGHTS = ("model.bin", *SAFETENSORS)


def fetch(name: str, family: str, example: str, wanted: Sequence[str]) -> Path:
    """The folder of this name, or else the hub's model, which is downloaded once."""
    if Path(name).is_dir():
        return Path(name).absolute()
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, allow_patterns=list(wanted)))
    except Exception as error:  # its errors come from several HTTP libraries, with no common base
        raise NotFoundError(
            f"The {family} model {quoted(name)} is not a folder, and can't be had from Hugging Face "
            f"({type(error).__name__}). Give a folder, or a name such as {example}"
        ) from None


def converted(source: Path, family: str, name: str, convert: Callable[[Path, Path], object], variant: str = "") -> Path:
    """The folder that `convert` fills from the source, in the user's cache. `name` is for messages."""
    from safetensors import SafetensorError

    target = user_cache_path("saidwhen") / family.lower() / (model_digest(source) + variant)
    if target.exists():
        return target
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")), TemporaryDirectory(dir=target.parent) as scratch:
            if not target.exists():
                (made := Path(scratch, "model")).mkdir()
                convert(source, made)
                made.rename(target)
    except (KeyError, TypeError, ValueError, FileNotFoundError, SafetensorError) as error:
        raise InputError(f"{name}: not a {family} model, or a damaged one ({error!r})") from None
    except OSError as error:
        raise StorageError(
            f"{name}: the converted model can't be written to the cache folder: {error.strerror}"
        ) from None
    return target


def model_digest(folder: Path) -> str:
    """From the weights' sizes and times, since they may be gigabytes long."""
    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in weight_files(folder)]
    return short_digest(repr(files).encode())


def weight_files(folder: Path, patterns: Sequence[str] = WEIGHTS) -> list[Path]:
    return sorted(path for pattern in patterns for path in folder.glob(pattern))


class Weights:
    """A folder's tensors in 32 bits, by their names without the prefix."""

    def __init__(self, folder: Path, prefix: str) -> None:
        import ml_dtypes  # noqa: F401  # it gives NumPy bfloat16
        from safetensors import safe_open

        files = [safe_open(path, "numpy") for path in weight_files(folder, SAFETENSORS)]
        self._places = {name.removeprefix(prefix): (file, name) for file in files for name in file.keys()}  # noqa: SIM118

    def __contains__(self, name: str) -> bool:
        return name in self._places

    def __getitem__(self, name: str) -> np.ndarray:
        file, stored = self._places[name]
        return np.asarray(file.get_tensor(stored), np.float32)
