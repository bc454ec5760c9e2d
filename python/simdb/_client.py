"""The protocol of docs/server.md, over connections that any thread may take."""

import contextlib
import http.client
import json
import os
import secrets
import socket
import ssl
import weakref
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from . import errors
from ._child import Child
from ._decode import Json

_CONNECT_SECONDS = 30
_BROKEN = (OSError, http.client.HTTPException)
_HUNG_UP = (BrokenPipeError, ConnectionResetError, ConnectionAbortedError, ssl.SSLEOFError)


class Part(NamedTuple):
    """A file of an upload."""

    role: str  # "file", or "folder" for one of several
    name: str
    content: Iterable[bytes]


class Client:
    """A server's address, and the idle connections to it. It never goes through a proxy."""

    def __init__(self, url: str, token: str, child: Child | None = None) -> None:
        self.url, self.token, self.child, self.closed = url.rstrip("/"), token, child, False
        self._address = urlsplit(self.url)
        if not self._address.hostname or "@" in self._address.netloc:
            raise errors.InputError("a URL needs a host, and no user or password: give the server's token as token=")
        self._headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._idle: list[http.client.HTTPConnection] = []  # append and pop are atomic
        weakref.finalize(self, _hang_up, self._idle)
        _clients.add(self)

    def close(self) -> None:
        self.closed = True
        _hang_up(self._idle)

    def do(self, request: Json, upload: Iterable[Part] | None = None, *, write: bool = False) -> Generator[Json, None, None]:
        """Yields the rows of an answer, and raises its error. Leaving the loop cancels the work."""
        return self.rows("POST", "/v1/do", encode(request), upload, write=write)

    def rows(
        self, method: str, path: str, body: bytes | None = None, upload: Iterable[Part] | None = None, *, write: bool = False
    ) -> Generator[Json, None, None]:
        with self._exchange(method, path, body, upload, write) as response:
            while True:
                row = self._next_row(response)
                if "end" in row or "error" in row:
                    response.read()  # which frees the connection
                    break
                yield row
        if "error" in row:
            raise errors.error_of(row["error"])

    def download(self, request: Json) -> Iterator[bytes]:
        """Yields the file that a request exports."""
        return self.content("POST", "/v1/do", encode(request))

    def content(self, method: str, path: str, body: bytes | None = None) -> Iterator[bytes]:
        with self._exchange(method, path, body, None, False) as response:
            if response.status != 200:
                raise errors.error_of(self._next_row(response)["error"])
            try:
                while piece := response.read(1 << 18):
                    yield piece
                if response.length:
                    raise http.client.IncompleteRead(b"", response.length)
            except _BROKEN as cause:
                raise self._unreachable("broke off the download") from cause

    def _next_row(self, response: http.client.HTTPResponse) -> Json:
        if response.getheader("Content-Type") != "application/x-ndjson":
            raise errors.UnreachableError(f"{self.url} does not answer as simdb does, but with {response.status} {response.reason}")
        try:
            row: Json = json.loads(response.readline())
        except (*_BROKEN, ValueError) as cause:
            raise self._unreachable("broke off its answer") from cause
        return row

    @contextlib.contextmanager
    def _exchange(
        self, method: str, path: str, body: bytes | None, upload: Iterable[Part] | None, write: bool
    ) -> Iterator[http.client.HTTPResponse]:
        """Sends a request. Unless its response is read to the end, as after Ctrl-C, the connection is cut.

        The server may have closed an idle connection, and then the request is sent again. So
        a write or an upload, which must not be repeated, takes a new one.
        """
        if self.closed:
            raise errors.ClosedError("the database is closed")
        connection: http.client.HTTPConnection | None = None
        response, process = None, os.getpid()
        try:
            if not write and upload is None:
                with contextlib.suppress(IndexError, errors.UnreachableError):
                    connection = self._idle.pop()
                    response = self._send(connection, method, path, body, None)
            if response is None:
                _cut(connection)
                connection = self._connect()
                response = self._send(connection, method, path, body, upload)
            yield response
            if connection and connection.sock and response.isclosed() and not (write or upload or self.closed):
                idle, connection = connection, None
                self._idle.append(idle)
        finally:
            if os.getpid() == process:  # and not one that was forked in the middle of the answer
                _cut(connection)
            if response:
                response.close()

    def _connect(self) -> http.client.HTTPConnection:
        kind = http.client.HTTPSConnection if self._address.scheme == "https" else http.client.HTTPConnection
        try:
            connection = kind(self._address.netloc, timeout=_CONNECT_SECONDS)
            connection.connect()
        except _BROKEN as cause:
            raise self._unreachable(f"cannot be reached: {cause}") from cause
        connection.sock.settimeout(None)  # work may take any time
        return connection

    def _send(
        self, connection: http.client.HTTPConnection, method: str, path: str, body: bytes | None, upload: Iterable[Part] | None
    ) -> http.client.HTTPResponse:
        content: bytes | Iterable[bytes] | None = body
        kind = "application/json"
        if body and upload is not None:
            boundary = secrets.token_hex(16)
            content, kind = _multipart(boundary, body, upload), f"multipart/form-data; boundary={boundary}"
        with contextlib.suppress(*_HUNG_UP):  # a server that refuses a body does not read it, but says why
            connection.request(method, self._address.path + path, content, {"Content-Type": kind, **self._headers})
        try:
            return connection.getresponse()
        except _BROKEN as cause:
            raise self._unreachable(f"gave no answer: {cause}") from cause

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


def _multipart(boundary: str, request: bytes, upload: Iterable[Part]) -> Iterator[bytes]:
    yield f'--{boundary}\r\nContent-Disposition: form-data; name="request"\r\n\r\n'.encode() + request
    for part in upload:
        name = quote(os.fsencode(part.name), safe="")
        yield f"\r\n--{boundary}\r\nContent-Disposition: form-data; name={part.role}; filename*=utf-8''{name}\r\n\r\n".encode()
        yield from part.content
    yield f"\r\n--{boundary}--\r\n".encode()


def _cut(connection: http.client.HTTPConnection | None) -> None:
    """Ends a connection, even if a forked process has a copy of it."""
    if connection and connection.sock:
        with contextlib.suppress(OSError):
            connection.sock.shutdown(socket.SHUT_RDWR)
        connection.close()


def _hang_up(connections: list[http.client.HTTPConnection]) -> None:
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
