"""What several benchmarks share."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

EARNINGS = Path(__file__).resolve().parents[2] / "shared" / "earnings21"
EVERYDAY, SENTENCES = EARNINGS.with_name("everyday"), EARNINGS.with_name("sentences")
SENTENCE_LANGUAGES = ("en", "de", "es", "it", "pt", "ru", "ja", "zh")
THE_FOUR = ("rev-kaldi", "amazon", "google", "speechmatics")
THE_SEVEN = (*THE_FOUR, "microsoft", "rev-espnet", "kaldi-librispeech")
CACHE = user_cache_path("saidwhen") / "benchmarks"


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def saidwhen(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "saidwhen", *map(str, arguments)]


def run(command: Sequence[object], out: Path | None = None, **variables: object) -> Run:
    """Time a whole process. Its output is kept only if `out` is given."""
    # An install has bytecode. Without it, a checkout would compile its source in every run.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": ""} | {name: str(value) for name, value in variables.items()}
    with (out or Path(os.devnull)).open("wb") as output:
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.PIPE, env=env)
        errors = process.stderr.read() if process.stderr else b""
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{errors.decode(errors='replace')}")
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def seconds_of(work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter) -> float:
    """The least of several runs, which is the one that other processes disturbed least."""
    times = []
    for _ in range(repeats):
        began = clock()
        work()
        times.append(clock() - began)
    return min(times)


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """In Markdown, as the docs have it."""
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |")
    print(flush=True)
