"""Schemathesis on the OpenAPI description: python -m benchmarks.trials.schema [PATH_TO_SCHEMATHESIS]"""

import subprocess
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks.trials.ledger import MEDIA, Ledger
from benchmarks.trials.servers import each_database, service

MOST_SECONDS = 900
OPTIONS = "--checks not_a_server_error --max-examples 25 --seed 1 --continue-on-failure --request-timeout 120"
# Random names find nothing, so one run is given real ones, and reaches the code behind the look-up.
RUNS = {
    '[parameters]\nid = "call0"\nrecording = "call0"\nname = "model"\n': (
        "--include-path-regex ^/(explain|media|transcripts|topics/.*spot) --exclude-method DELETE "
        "--phases coverage,fuzzing"
    ),
    "": "",
}


def fill(client: httpx.Client) -> None:
    ledger = Ledger()
    assert all(reply.is_success for _ in range(8) for reply in ledger.send(client))
    labels = {recording: "ab"[number % 2] for number, recording in enumerate(ledger.acknowledged)}
    client.put("/topics/model", json={"labels": labels}).raise_for_status()
    client.put("/media/call0", content=MEDIA[:1000]).raise_for_status()


def main(program: str = "schemathesis") -> None:
    failed = False
    for name, db in each_database():
        with service(db) as running, TemporaryDirectory() as folder:
            fill(running.client)
            for configuration, options in RUNS.items():
                Path(folder, "schemathesis.toml").write_text(configuration)
                command = [program, "run", f"{running.url}/openapi.json", *OPTIONS.split(), *options.split()]
                failed |= bool(subprocess.run(command, cwd=folder, timeout=MOST_SECONDS).returncode)
            lines = running.log.read_text().splitlines()
        statuses = Counter(line.split()[-3] for line in lines if line.endswith(" ms"))
        print(*(line for line in lines if " ERROR " in line), f"{name}: {dict(sorted(statuses.items()))}", sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
