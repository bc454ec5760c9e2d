"""The protocol of docs/server.md, over connections that any thread may take."""

import contextlib
import http.client
import json
import os
import socket
import weakref
from collections.abc import Generator, Iterable, Iterator
from urllib.parse import quote, urlsplit

from . import _given, _http, errors
from ._child import Child
from ._decode import Json
from ._http import Part

_BROKEN = (OSError, http.client.HTTPException)
_JOBS = frozenset(("load", "load_pairs", "label", "train", "import_model", "remove_model", "retire", "check"))  # if they write


class Client:
    """A server's address, and the idle connections to it. It never goes through a proxy."""

    def __init__(self, url: str, token: str, child: Child | None = None) -> None:
        self.url, self.token, self.child, self.closed = url.rstrip("/"), token, child, False
        self._address = urlsplit(self.url)
        if not self._address.hostname or "@" in self._address.netloc:
            raise errors.InputError("a URL needs a host, and no user or password: give the server's token as token=")
        if not (token + self._address.netloc).isprintable():
            raise errors.InputError("the token or the URL has a line break, or another control character")
        self._prefix = quote(self._address.path, safe="/%")
        self._headers = f"Host: {self._address.netloc}\r\n" + f"Authorization: Bearer {token}\r\n" * bool(token)
        self._idle: list[socket.socket] = []  # append and pop are atomic
        weakref.finalize(self, _hang_up, self._idle)
        _clients.add(self)

    def close(self) -> None:
        self.closed = True
        _hang_up(self._idle)

    def do(self, request: Json, upload: Iterable[Part] | None = None, *, write: bool = False) -> Generator[Json, None, None]:
        """Yields the rows of an answer, and raises its error. Leaving the loop cancels the work.

        Unless the request is a job, a server that answers nothing for 20 s is an error.
        """
        return self.rows("POST", "/v1/do", encode(request), upload, write=write, job=write and not _JOBS.isdisjoint(request))

    def rows(
        self, method: str, path: str, body: bytes = b"", upload: Iterable[Part] | None = None, *, write: bool = False, job: bool = False
    ) -> Generator[Json, None, None]:
        with self._exchange(method, path, body, upload, write=write, job=job) as response:
            while True:
                row = self._next_row(response)
                if "end" in row or "error" in row:
                    response.read()  # which frees the connection
                    break
                yield row
        if "error" in row:
            raise errors.error_of(_given.reworded(row["error"]))

    def download(self, request: Json) -> Iterator[bytes]:
        """Yields the file that a request exports."""
        return self.content("POST", "/v1/do", encode(request))

    def content(self, method: str, path: str, body: bytes = b"") -> Iterator[bytes]:
        with self._exchange(method, path, body, None) as response:
            if response.status != 200:
                raise errors.error_of(self._next_row(response)["error"])
            try:
                while piece := response.read(1 << 18):
                    yield piece
                if response.length:
                    raise http.client.IncompleteRead(b"", response.length)
            except _BROKEN as cause:
                raise self._unreachable("broke off the download") from cause

    def _next_row(self, response: _http.Response) -> Json:
        if response.content_type != b"application/x-ndjson":
            raise errors.UnreachableError(f"{self.url} does not answer as simdb does, but with {response.status} {response.reason}")
        try:
            row: Json = json.loads(response.readline().decode())
        except (*_BROKEN, ValueError) as cause:
            raise self._unreachable("broke off its answer") from cause
        return row

    @contextlib.contextmanager
    def _exchange(
        self, method: str, path: str, body: bytes, upload: Iterable[Part] | None, *, write: bool = False, job: bool = False
    ) -> Iterator[_http.Response]:
        """Sends a request. Unless its response is read to the end, as after Ctrl-C, the connection is cut.

        The server may have closed an idle connection, and then the request is sent again. So
        a write or an upload, which must not be repeated, takes a new one.
        """
        if self.closed:
            raise errors.ClosedError("the database is closed")
        connection: socket.socket | None = None
        response, process = None, os.getpid()
        at_silence = (lambda: None) if job else self._probe
        try:
            if not write and upload is None:
                with contextlib.suppress(IndexError, errors.UnreachableError):
                    connection = self._idle.pop()
                    response = self._send(_http.Channel(connection, at_silence), method, path, body, None)
            if response is None:
                _cut(connection)
                connection = self._connect()
                response = self._send(_http.Channel(connection, at_silence), method, path, body, upload)
            yield response
            if connection and response.isclosed() and not (response.will_close or write or upload or self.closed):
                idle, connection = connection, None
                self._idle.append(idle)
        except _http.SilenceError as cause:
            raise self._unreachable("has stopped answering") from cause
        finally:
            if os.getpid() == process:  # and not one that was forked in the middle of the answer
                _cut(connection)
            if response:
                response.close()

    def _connect(self) -> socket.socket:
        try:
            return _http.connect(self._address)
        except _BROKEN as cause:
            raise self._unreachable(f"cannot be reached: {cause}") from cause

    def _probe(self) -> None:
        _http.probe(self._address, self._prefix + "/healthz")

    def _send(self, channel: _http.Channel, method: str, path: str, body: bytes, upload: Iterable[Part] | None) -> _http.Response:
        head = f"{method} {self._prefix}{path} HTTP/1.1\r\n{self._headers}"
        for piece in _http.request(head, body, upload):
            try:
                channel.sendall(piece)
            except OSError:
                break  # a server that refuses a body does not read it, but says why
        response = _http.Response(channel)
        try:
            response.begin()
        except _BROKEN as cause:
            response.close()
            raise self._unreachable(f"gave no answer: {cause}") from cause
        return response

    def _unreachable(self, what: str) -> errors.UnreachableError:
        advice = "; open the database again" if self.child else ""
        return errors.UnreachableError(f"the server at {self.url} {what}{advice}")


def _plain(value: object) -> object:
    """Returns what JSON can hold of a NumPy number, or of any collection."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "items"):
        return dict(value.items())
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"simdb cannot take a {type(value).__name__} here")


_encoder = json.JSONEncoder(separators=(",", ":"), allow_nan=False, default=_plain)


def encode(value: Json) -> bytes:
    try:
        return _encoder.encode(value).encode()
    except ValueError as cause:
        raise errors.InputError("a number is NaN or infinite") from cause


def _cut(connection: socket.socket | None) -> None:
    """Ends a connection, even if a forked process has a copy of it."""
    if connection:
        with contextlib.suppress(OSError):
            connection.shutdown(socket.SHUT_RDWR)
        connection.close()


def _hang_up(connections: list[socket.socket]) -> None:
    with contextlib.suppress(IndexError):
        while True:
            connections.pop().close()


def _after_fork() -> None:
    """Leaves the connections and the children to the parent."""
    for client in _clients:
        _hang_up(client._idle)
        if client.child:
            client.child.disown()


_clients: "weakref.WeakSet[Client]" = weakref.WeakSet()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
