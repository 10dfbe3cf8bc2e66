"""A language model on disk: ARPA trigrams and a pronouncing dictionary, both packed with xz."""

import lzma
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from saidwhen.indexer.digests import short_digest
from saidwhen.indexer.errors import InputError, NotFoundError
from saidwhen.indexer.files.writing import written_whole
from saidwhen.indexer.languages import Phonemes
from saidwhen.indexer.model.transcript import Kind

SHIPPED_MODELS = Path(__file__).parent / "models"


@dataclass(frozen=True)
class ModelFiles:
    folder: Path
    kind: Kind

    @property
    def paths(self) -> dict[str, Path]:
        """By the name of the PocketSphinx setting that takes each."""
        return {"lm": self.folder / f"{self.kind}.arpa.xz", "dict": self.folder / f"{self.kind}.dict.xz"}

    def write(self, arpa: Iterable[str], dictionary: Mapping[str, Sequence[Phonemes]]) -> None:
        entries = (
            f"{token}{f'({number})' if number > 1 else ''} {' '.join(phonemes)}\n"
            for token, variants in sorted(dictionary.items())
            for number, phonemes in enumerate(variants, 1)
        )
        for path, lines in zip(self.paths.values(), (arpa, entries), strict=True):
            with written_whole(path, private=False) as file, lzma.LZMAFile(file, "w") as packed:
                packed.writelines(line.encode() for line in lines)

    def digest(self) -> str:
        return short_digest(b"".join(map(_read, self.paths.values())))

    def unpack(self, folder: Path) -> dict[str, str]:
        """Write the plain files into a folder, and give the settings that name them."""
        for setting, path in self.paths.items():
            try:
                (folder / setting).write_bytes(lzma.decompress(_read(path)))
            except lzma.LZMAError:
                raise InputError(f"{path}: damaged. Make it again with `saidwhen build-models`") from None
        return {setting: str(folder / setting) for setting in self.paths}


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise NotFoundError(f"{path}: {error.strerror}. `saidwhen build-models` makes a folder of models") from None
