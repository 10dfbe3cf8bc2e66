"""Where a database's files are kept, and whether they are its own."""

import json
import os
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
    """Empty for the owner. A copy of a database finds the original's home, and is a guest there."""
    mark: str = ""
    """How the names of the media files begin that this database can show to be its own."""

    @classmethod
    def within(cls, data: Path, name: str, address: str, serial: str) -> "Home":
        """The first database to come owns it, and goes on owning it while either its address or its serial stays.

        So one that is moved, or restored in its place, is still the owner. A copy differs in both.
        """
        folder, mark = data / re.sub(r"[^\w.-]", "_", name), sha256(os.fsencode(address)).hexdigest()[:8]
        try:
            owner = json.loads((folder / "owner").read_bytes())
        except (FileNotFoundError, NotADirectoryError):
            owner = {}
        if address == owner.get("address") or serial == owner.get("serial"):
            mark = owner["mark"]
        elif owner and ("://" in address or Path(owner["address"]).exists()):
            return cls(f"{folder}/", mark, mark)
        elif "://" in address:  # unlike a file, which may be a copy, it takes over the media that is already there
            mark = ""
        if owner != (own := {"address": address, "serial": serial, "mark": mark}):
            with suppress(OSError), written_whole(make_private(folder) / "owner") as file:
                file.write(json.dumps(own).encode())
        return cls(f"{folder}/", "", mark)

    def folder(self, purpose: str) -> Path:
        """A guest plays the owner's media, and keeps apart all that it derives."""
        return Path(self.prefix + purpose + (f"-{self.guest}" if self.guest and purpose != "media" else ""))


def make_private(folder: Path) -> Path:
    """Make the folder, and any above it that is missing, for their owner alone."""
    if not folder.parent.exists():
        make_private(folder.parent)
    folder.mkdir(0o700, exist_ok=True)
    return folder
