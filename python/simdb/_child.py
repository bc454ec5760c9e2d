"""The private server of a folder: the shell in this package, run as a child process.

The child stops when its standard input ends. Only the process that started it holds the other end
of that pipe, so the child cannot outlive it, however it dies.
"""

import json
import os
import secrets
import subprocess
import sys
import tempfile
import weakref
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from . import errors

# The limits of a server protect it from strangers, and this one has none.
_LIMITS = ("--max-body=4096", "--max-upload=1000000000", "--max-hits=1000000000", "--max-time=100000h", "--max-requests=4096")

# A shell that cannot open its database says why in words alone.
_COMPLAINTS: dict[str, type[errors.Error]] = {
    ": the database is locked": errors.LockedError,
    ": not a simdb database": errors.NotDatabaseError,
    ": written by a newer version of simdb": errors.NewerFormatError,
    ": the database is corrupt": errors.CorruptError,
    ": disk failure": errors.DiskError,
}


def shell() -> str:
    """Returns the path of simdb-shell: that in SIMDB_SHELL, or else the one that came with this package."""
    bundled = Path(__file__).with_name("simdb-shell.exe" if sys.platform == "win32" else "simdb-shell")
    path = os.environ.get("SIMDB_SHELL") or str(bundled)
    if not os.path.isfile(path):
        raise errors.Error(f"there is no shell at {path}: install simdb with pip, or set SIMDB_SHELL to the path of one")
    return path


@dataclass(frozen=True)
class Settings:
    """How a folder is opened."""

    readonly: bool
    threads: int | None
    cache: int | None

    def flags(self) -> list[str]:
        numbers = {"threads": self.threads, "cache": self.cache}
        return ["--readonly"] * self.readonly + [f"--{name}={n}" for name, n in numbers.items() if n is not None]


class Child:
    """A running server. It stops when it is collected, and at exit."""

    def __init__(self, folder: str, settings: Settings) -> None:
        self.folder, self.token, self.url = folder, secrets.token_urlsafe(32), "http://127.0.0.1:0"
        self.owner = os.getpid()
        self.start(settings)

    def start(self, settings: Settings) -> None:
        """Starts the server. After a stop it has the same address and token, which other processes may hold."""
        listen = "--listen=" + self.url.removeprefix("http://")
        command = [shell(), "--format=json", *settings.flags(), self.folder, "serve", listen, "--until-eof", "--quiet", *_LIMITS]
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 - it lives as long as the process
        self.process = subprocess.Popen(
            command,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            env={**os.environ, "SIMDB_TOKEN": self.token},
            # Ctrl-C goes to a whole group of processes, and must only cancel a call.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._end = weakref.finalize(self, _end, self.process, self._log)
        assert self.process.stdout
        try:
            with self.process.stdout as output:
                ready = output.readline()
        except BaseException:
            self._end()
            raise
        if not ready:
            self.stop()
            raise errors.Error(f"the server of {self.folder} ended before it was ready")
        self.url, self.settings, self._identity = json.loads(ready)["url"], settings, os.stat(self.folder)

    def stop(self) -> None:
        """Waits for the database to be closed, and raises what went wrong."""
        if complaint := self._end():
            kind = next((kind for words, kind in _COMPLAINTS.items() if words in complaint), errors.Error)
            advice = ". In Python that is db.url, with db.token; a worker can be passed the handle itself" * (kind is errors.LockedError)
            raise kind(complaint.removeprefix("error: ") + advice)

    def kill(self) -> None:
        """Ends the server before it can write anything more."""
        self.process.kill()
        self._end()

    def disown(self) -> None:
        """Lets go of the pipe, in a forked process. The server stays, for as long as its owner does."""
        self._end()  # which does not wait, since the server is no child of this process

    def is_serving(self) -> bool:
        """False if the server has died, or its folder has been removed or replaced."""
        alive = self.owner != os.getpid() or self.process.poll() is None
        return alive and os.path.exists(self.folder) and os.path.samestat(self._identity, os.stat(self.folder))


def _end(process: subprocess.Popen[bytes], log: IO[bytes]) -> str:
    """Ends the input of a server, waits for it, and returns its complaint."""
    assert process.stdin
    with log:
        process.stdin.close()
        if process.wait() == 0:
            return ""
        log.seek(0)
        return log.read().decode(errors="replace").strip() or f"the server ended with the status {process.returncode}"
