"""Where a database's files are kept, and whether they are its own."""

import re
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from saidwhen.indexer.files.writing import written_whole


@dataclass(frozen=True)
class Home:
    prefix: str
    guest: str = ""
    """Empty for the owner. A copy of a database finds the original's home, and marks what it puts there with this."""

    @classmethod
    def within(cls, data: Path, name: str, address: str, serial: str) -> "Home":
        """The first database to come owns it, and goes on owning it while either its address or its serial stays.

        So one that is moved, or restored in its place, is still the owner. A copy differs in both.
        """
        folder = data / re.sub(r"[^\w.-]", "_", name)
        record, own = folder / "owner", [repr(address), serial]
        try:
            known = record.read_text("utf-8").splitlines()
        except (FileNotFoundError, NotADirectoryError):
            known = []
        if known and set(known).isdisjoint(own):
            return cls(f"{folder}/", sha256(own[0].encode()).hexdigest()[:8])
        if known != own:
            with suppress(OSError), written_whole(make_private(folder) / record.name) as file:
                file.write("\n".join(own).encode())
        return cls(f"{folder}/")

    def folder(self, purpose: str) -> Path:
        """A guest plays the owner's media, and keeps apart all that it derives."""
        return Path(self.prefix + purpose + (f"-{self.guest}" if self.guest and purpose != "media" else ""))


def make_private(folder: Path) -> Path:
    """Make the folder, and any above it that is missing, for their owner alone."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(0o700, exist_ok=True)
    return folder
