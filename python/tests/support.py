"""What the tests share: the sample of drugs, the shell, and processes."""

import contextlib
import json
import os
import subprocess
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from simdb._child import shell

ROOT = Path(__file__).resolve().parents[2]
DRUGS = ROOT / "tools/simdb-shell/internal/sample/drugs.tsv"
ASPIRIN = "CC(=O)Oc1ccccc1C(=O)O"
TOKEN = "a token of the tests"


def run(database: object, *arguments: object, token: str = "") -> list[dict[str, Any]]:
    """Returns the rows that the shell prints."""
    command = [shell(), "--format=json", str(database), *map(str, arguments)]
    done = subprocess.run(command, check=True, stdout=subprocess.PIPE, env={**os.environ, "SIMDB_TOKEN": token})
    return [json.loads(line) for line in done.stdout.splitlines()]


@contextlib.contextmanager
def serving(folder: Path, *flags: str, listen: str = "127.0.0.1:0") -> Iterator[str]:
    """Gives the URL of a server that Python's package did not start."""
    command = [shell(), "--format=json", str(folder), "serve", "--listen", listen, "--until-eof", "--quiet", *flags]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, "SIMDB_TOKEN": TOKEN}) as server:
        assert server.stdout
        yield json.loads(server.stdout.readline())["url"]


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "the condition never came to hold"
        time.sleep(0.02)


def is_free(folder: Path) -> bool:
    """Tells whether another process can write to a database."""
    return (
        subprocess.run([shell(), str(folder), "serve", "--listen=127.0.0.1:0", "--until-eof"], input=b"", capture_output=True).returncode
        == 0
    )
