"""HTTP/1.1 for one kind of server.

http.client connects, and reads bodies. Heads are written and read here, since it sends one apart from its body and parses
one as an e-mail, which together take as long as all the rest of a call.
"""

import http.client
import io
import os
import secrets
import socket
import time
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, cast
from urllib.parse import SplitResult, quote

_CONNECT_SECONDS = 30
_PATIENCE = 7.0  # the seconds of silence after which a server is asked whether it is still there
_LONGEST_LINE, _MOST_HEADERS = 65536, 100


class Part(NamedTuple):
    """A file of an upload."""

    role: str  # "file", "folder" for one of several, or "unreadable" for the reason why one of those is missing
    name: str
    content: Iterable[bytes]


def _connection(address: SplitResult, timeout: float) -> http.client.HTTPConnection:
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    return kind(address.netloc, timeout=timeout)


def connect(address: SplitResult) -> socket.socket:
    connection = _connection(address, _CONNECT_SECONDS)
    try:
        connection.connect()
    except BaseException:
        connection.close()
        raise
    opened: socket.socket = connection.sock
    opened.settimeout(_PATIENCE)
    return opened


class SilenceError(Exception):
    """The server answers nothing, as one that is paused or cut off: its connections stay open."""


def probe(address: SplitResult, path: str) -> None:
    """Raises SilenceError if a server neither answers a GET nor refuses it."""
    connection = _connection(address, 2 * _PATIENCE)
    try:
        connection.request("GET", path)
        connection.getresponse().close()
    except TimeoutError as cause:
        raise SilenceError from cause
    except (OSError, http.client.HTTPException):
        pass
    finally:
        connection.close()


class Channel(io.RawIOBase):
    """A connection during one exchange. Work may take any time, so at each silence it calls a function, and then waits on."""

    def __init__(self, connection: socket.socket, at_silence: Callable[[], None]) -> None:
        self._connection, self._at_silence = connection, at_silence

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        return self._await(self._connection.recv_into, buffer)

    def sendall(self, piece: bytes) -> None:
        rest = memoryview(piece)
        while rest:
            rest = rest[self._await(self._connection.send, rest) :]

    def makefile(self, _mode: str) -> io.BufferedReader:
        return io.BufferedReader(self)

    def _await(self, transfer: Callable[[memoryview], int], buffer: memoryview) -> int:
        while True:
            start = time.monotonic()
            try:
                return transfer(buffer)
            except TimeoutError:
                if time.monotonic() - start < 0.99 * _PATIENCE:
                    raise  # it is that of the caller's own alarm
            self._at_silence()


def request(head: str, body: bytes, upload: Iterable[Part] | None) -> Iterator[bytes]:
    """Yields the pieces of a request. The head has its first line and any headers but those of its body."""
    if upload is None:
        yield f"{head}Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n".encode() + body
        return
    boundary = secrets.token_hex(16)
    yield f"{head}Content-Type: multipart/form-data; boundary={boundary}\r\nTransfer-Encoding: chunked\r\n\r\n".encode()
    for chunk in filter(None, _multipart(boundary, body, upload)):
        yield b"%x\r\n%b\r\n" % (len(chunk), chunk)
    yield b"0\r\n\r\n"


def _multipart(boundary: str, body: bytes, upload: Iterable[Part]) -> Iterator[bytes]:
    yield f"--{boundary}\r\nContent-Disposition: form-data; name=request\r\n\r\n".encode() + body
    for part in upload:
        name = quote(os.fsencode(part.name), safe="")
        yield f"\r\n--{boundary}\r\nContent-Disposition: form-data; name={part.role}; filename*=utf-8''{name}\r\n\r\n".encode()
        yield from part.content
    yield f"\r\n--{boundary}--\r\n".encode()


class Response(http.client.HTTPResponse):
    """A response that keeps of its headers only the type and the framing of its body."""

    def __init__(self, channel: Channel) -> None:
        super().__init__(cast(socket.socket, channel))  # of which it needs only makefile

    def begin(self) -> None:
        first = self.fp.readline(_LONGEST_LINE).decode("latin-1").strip()
        version, status, self.reason = [*first.split(maxsplit=2), "", "", ""][:3]
        if not version.startswith("HTTP/1.") or not status.isdecimal():
            raise http.client.BadStatusLine(first[:100] or "the connection was closed")
        headers: dict[bytes, bytes] = {}
        for _ in range(_MOST_HEADERS):
            name, colon, value = self.fp.readline(_LONGEST_LINE).lower().partition(b":")
            if not colon:
                break
            headers[name] = value.strip()
        length = headers.get(b"content-length", b"")
        self.status, self.content_type = int(status), headers.get(b"content-type")
        self.chunked, self.chunk_left = headers.get(b"transfer-encoding") == b"chunked", None
        self.length = int(length) if length.isdigit() and not self.chunked else None
        self.will_close = version == "HTTP/1.0" or headers.get(b"connection") == b"close" or not (self.chunked or length)
