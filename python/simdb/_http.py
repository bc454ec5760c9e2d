"""HTTP/1.1 for one kind of server.

http.client connects, and reads bodies. Heads are written and read here, since it sends one apart from its body and parses
one as an e-mail, which together take as long as all the rest of a call.
"""

import http.client
import os
import secrets
import socket
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import SplitResult, quote

_CONNECT_SECONDS = 30
_LONGEST_LINE, _MOST_HEADERS = 65536, 100


class Part(NamedTuple):
    """A file of an upload."""

    role: str  # "file", "folder" for one of several, or "unreadable" for the reason why one of those is missing
    name: str
    content: Iterable[bytes]


def connect(address: SplitResult) -> socket.socket:
    kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
    connection = kind(address.netloc, timeout=_CONNECT_SECONDS)
    try:
        connection.connect()
    except BaseException:
        connection.close()
        raise
    opened: socket.socket = connection.sock
    opened.settimeout(None)  # work may take any time
    return opened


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
