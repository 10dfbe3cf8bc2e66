"""The program in processes of its own, for what can't be done to the tests' process."""

import os
import subprocess
import sys
from typing import NamedTuple

PATIENCE_SECONDS = 300
# Permissions bind root, who runs the tests in CI, only once it has given up this capability.
BOUND_BY_PERMISSIONS = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] * (os.geteuid() == 0)


class Ran(NamedTuple):
    status: int
    out: str
    err: str


def program(db, launcher=()):
    """Like the `saidwhen` fixture. `launcher` is a command that starts Python, such as prlimit."""

    def run(*arguments):
        line = [*launcher, sys.executable, "-m", "saidwhen", *map(str, arguments), "--db", db]
        ran = subprocess.run(line, capture_output=True, encoding="utf-8", timeout=PATIENCE_SECONDS, check=False)
        assert "Traceback" not in ran.stderr, ran.stderr
        return Ran(ran.returncode, ran.stdout, ran.stderr)

    return run
