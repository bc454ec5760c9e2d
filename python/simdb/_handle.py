"""What every method of a Database stands on: its client, and the way in which a call is made."""

import contextlib
import ipaddress
import os
from collections.abc import Callable, Generator, Iterable
from types import TracebackType
from typing import Self, TypeVar

from . import _folders, errors
from ._child import Settings
from ._client import Client
from ._decode import Json, decode
from ._http import Part
from ._progress import Meter, Watcher
from ._tables import Row, Rows
from .reports import Progress

T = TypeVar("T")
R = TypeVar("R", bound=Row)


class Handle:
    """An open database."""

    def __init__(
        self,
        location: str | os.PathLike[str],
        *,
        readonly: bool = False,
        token: str | None = None,
        threads: int | None = None,
        cache: int | None = None,
        progress: Watcher = None,
    ) -> None:
        """Opens a folder, which is created unless `readonly` is set, or the URL of a server.

        A folder is served by a child process, which all the handles of that folder share. It ends when the last is
        closed, or with this process.

        Args:
            readonly: Refuses writes, and lets other processes read the folder too.
            token: That of a URL; by default SIMDB_TOKEN.
            threads: The cores that the work on a folder may use; by default all.
            cache: The MiB of a folder's index to keep in memory.
            progress: True or False to show bars or not, or a function that takes each `Progress`. By default a slow
                call shows a bar in a terminal or a notebook.
        """
        self.location, self.readonly, self.progress, self.closed = os.fspath(location), readonly, progress, False
        if not self.location:
            raise errors.InputError("name the folder of a database, or the URL of a server")
        if not self.location.lower().startswith(("http://", "https://")):
            if _is_address(name := self.location) and not os.path.exists(name) and isinstance(location, str):
                raise errors.InputError(f"there is no folder {name}: did you mean http://{name}? Write ./{name} for a folder")
            self._client = _folders.attach(self, self.location, Settings(readonly, threads, cache))
        elif threads or cache:
            raise errors.InputError("threads and cache are settings of the server, and cannot be given with its URL")
        else:
            self._client = Client(self.location, os.environ.get("SIMDB_TOKEN", "") if token is None else token)

    def close(self) -> None:
        """Closes the handle. The last one of a folder waits until the folder is free."""
        self.closed = True
        if not self._client.child:
            self._client.close()
        _folders.detach(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<simdb.Database {self.location!r}{' readonly' * self.readonly}{' closed' * self.closed}>"

    def __getstate__(self) -> tuple[str, str, str, bool]:
        """A pickled handle is the address and the token of the server, so that workers share it."""
        return self.location, self.url, self.token, self.readonly

    def __setstate__(self, state: tuple[str, str, str, bool]) -> None:
        self.location, url, token, self.readonly = state
        self._client, self.progress, self.closed = Client(url, token), False, False

    @property
    def url(self) -> str:
        """The address of the server. With `token`, another process or the shell can use it."""
        return self._open_client().url

    @property
    def token(self) -> str:
        """The secret that the server wants with each request."""
        return self._open_client().token

    def _open_client(self) -> Client:
        if self.closed:
            raise errors.ClosedError("the database is closed")
        return self._client

    def _ask(self, request: Json, upload: Iterable[Part] | None = None, *, write: bool = False) -> Generator[Json, None, None]:
        if write:
            self._check_writable()
        return self._watch(self._open_client().do(request, upload, write=write))

    def _check_writable(self) -> None:
        if self.readonly:
            raise errors.ReadOnlyError("the database is open for reading only")

    def _watch(self, rows: Generator[Json, None, None]) -> Generator[Json, None, None]:
        """Shows the rows of progress, and yields the others."""
        with contextlib.closing(rows), contextlib.closing(Meter(self.progress)) as meter:
            for row in rows:
                if "progress" in row:
                    meter.update(decode(Progress, row["progress"]))
                else:
                    yield row

    def _each(self, request: Json, take: Callable[[Json], object], upload: Iterable[Part] | None = None, *, write: bool = False) -> None:
        """Hands over each row. An exception cancels the work at once, even if a notebook keeps its traceback."""
        with contextlib.closing(self._ask(request, upload, write=write)) as rows:
            for row in rows:
                take(row)

    def _all(self, request: Json, upload: Iterable[Part] | None = None, *, write: bool = False) -> Json:
        """Returns the members of all the rows of a short answer."""
        members: Json = {}
        self._each(request, members.update, upload, write=write)
        return members

    def _collect(
        self, kind: type[R], request: Json, member: str, make: Callable[[Json], R], upload: Iterable[Part] | None = None
    ) -> Rows[R]:
        """Returns what is made of each row that has a member. If the time runs out, those so far are marked as incomplete."""
        rows = Rows._of(kind, request.get("show", {}).get("fields", ()))
        skipped: list[Json] = []

        def take(row: Json) -> None:
            if member in row:
                rows.append(make(row))
            elif "count" in row:
                rows.total = row["count"]
            elif "skipped" in row and "dedupe" not in request:
                raise errors.error_of(row["skipped"])
            elif failure := row.get("skipped") or row.get("rejected"):
                skipped.append(failure)

        try:
            self._each(request, take, upload)
        except errors.DeadlineError:
            rows.incomplete = True
            errors.notify("the time ran out, so the answer is incomplete")
        if skipped:
            errors.notify(f"{len(skipped):,} of the records were left out, the first because of this: {skipped[0]['message']}")
        return rows


def _is_address(location: str) -> bool:
    """Tells whether a location starts with the host:port of an IP address or of localhost."""
    host, _, port = location.lower().partition("/")[0].rpartition(":")
    with contextlib.suppress(ValueError):
        return port.isdigit() and (host == "localhost" or bool(ipaddress.ip_address(host.strip("[]"))))
    return False
