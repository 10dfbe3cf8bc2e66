"""Schemathesis on the OpenAPI description: python -m benchmarks.trials.schema [PATH_TO_SCHEMATHESIS]"""

import subprocess
import sys
from collections import Counter
from tempfile import TemporaryDirectory

from benchmarks.trials.ledger import Ledger
from benchmarks.trials.servers import each_database, service

EXAMPLES = 40
MOST_SECONDS = 600


def main(program: str = "schemathesis") -> None:
    failed = False
    for name, db in each_database():
        with service(db) as running, TemporaryDirectory() as folder:
            ledger = Ledger()
            assert all(reply.is_success for _ in range(8) for reply in ledger.send(running.client))
            options = f"--checks not_a_server_error --max-examples {EXAMPLES} --seed 1 --continue-on-failure"
            command = [program, "run", f"{running.url}/openapi.json", *options.split(), "--request-timeout", "120"]
            failed |= bool(subprocess.run(command, cwd=folder, timeout=MOST_SECONDS).returncode)
            lines = running.log.read_text().splitlines()
        statuses = Counter(line.split()[-3] for line in lines if line.endswith(" ms"))
        print(*(line for line in lines if " ERROR " in line), f"{name}: {dict(sorted(statuses.items()))}", sep="\n")
    sys.exit(failed)


if __name__ == "__main__":
    main(*sys.argv[1:])
