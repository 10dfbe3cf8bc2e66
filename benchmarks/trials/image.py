"""The Dockerfile's own steps, without Docker: python -m benchmarks.trials.image (as root, with Debian's python3-venv)

Its folders are moved into a temporary one, and the service listens on 127.0.0.1 only.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import time
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.trials.ledger import PHRASE, Ledger
from benchmarks.trials.servers import START_SECONDS, client_for, cluster

ROOT = Path(__file__).parents[2]
KEY = "a-key-for-this-trial-only"


def steps(root: str, port: int) -> list[tuple[str, str]]:
    text = re.sub(r"(?<![\w/])/(opt|data)\b", rf"{root}/\1", (ROOT / "Dockerfile").read_text().replace("\\\n", ""))
    lines = text.replace("8000", str(port)).replace("0.0.0.0", "127.0.0.1").splitlines()
    return [line.partition(" ")[::2] for line in lines if line and not line.startswith("#")]


def copy_context(target: Path) -> None:
    target.mkdir(parents=True)
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, target / name, ignore=shutil.ignore_patterns("__pycache__"))
        else:
            shutil.copy(ROOT / name, target)


def build(root: str, port: int) -> tuple[dict[str, Any], dict[str, list[str]]]:
    """Gives the arguments that start a process as the container would, and the CMD and HEALTHCHECK commands."""
    variables, commands = {"PATH": "/usr/bin:/bin"}, {}
    container: dict[str, Any] = {"env": variables, "extra_groups": []}
    for verb, rest in steps(root, port):
        if verb in ("ARG", "ENV"):
            variables.update(pair.split("=", 1) for pair in Template(rest).substitute(variables).split())
        elif verb == "COPY":
            copy_context(Path(rest.split()[1]))
        elif verb == "RUN":
            subprocess.run(rest, shell=True, check=True, env=os.environ | variables)
        elif verb == "USER":
            container["user"], container["group"] = map(int, rest.split(":"))
        elif verb == "WORKDIR":
            container["cwd"] = rest
        elif verb in ("CMD", "HEALTHCHECK"):
            commands[verb] = json.loads(rest[rest.index("[") :])
    return container, commands


def main() -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with TemporaryDirectory() as root, cluster() as postgres, client_for(f"http://127.0.0.1:{port}") as client:
        Path(root).chmod(0o755)
        postgres.folder.chmod(0o711)
        container, commands = build(root, port)
        container["env"] |= {"SAIDWHEN_API_KEY": KEY, "SAIDWHEN_DB": postgres.url, "SAIDWHEN_DATA": container["cwd"]}

        def is_healthy() -> bool:
            return not subprocess.run(commands["HEALTHCHECK"], stderr=subprocess.DEVNULL, **container).returncode

        assert not is_healthy()
        server, deadline = subprocess.Popen(commands["CMD"], **container), time.monotonic() + START_SECONDS
        try:
            while not is_healthy():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(1)
            assert client.get("/").is_success and client.get("/recordings").status_code == 401
            client.headers["X-API-Key"] = KEY
            assert all(reply.is_success for reply in Ledger().send(client))
            assert client.get("/search", params={"q": PHRASE}).json()["hits"]
            assert client.get("/docs/swagger-ui.css").is_success
        finally:
            server.terminate()
        assert server.wait() == 0
    print(f"Built, and served as user {container['user']} on PostgreSQL: healthy, indexed, searched and stopped.")


if __name__ == "__main__":
    main()
