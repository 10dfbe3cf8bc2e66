"""The time and memory of `saidwhen transcribe` with the default recognizers or others, start-up included.

python -m benchmarks.audio_speed [RECOGNIZERS]
"""

import resource
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

from benchmarks.audio_scoring import TEST
from saidwhen.indexer.recognizers.media import inspect

WORKERS = 2

if __name__ == "__main__":
    audio, named = TEST / "audio" / "1988-147956.mp3", [f"--recognizers={it}" for it in sys.argv[1:]]
    seconds = inspect(audio).seconds
    with TemporaryDirectory() as out:
        started = time.perf_counter()
        command = sys.executable, "-m", "saidwhen", "transcribe", audio, "--out", out, "--workers", str(WORKERS)
        subprocess.run([*command, *named], check=True)
        elapsed = time.perf_counter() - started
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = usage.ru_utime + usage.ru_stime
    print(f"{seconds:.0f} s of audio took {cpu:.0f} s of CPU, and {elapsed:.0f} s by the clock")
    print(f"times real time: {WORKERS * seconds / cpu:.1f} by CPU on two cores, {seconds / elapsed:.1f} by the clock")
    print(f"largest process: {usage.ru_maxrss / 1024:.0f} MiB")
