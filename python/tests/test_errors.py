"""Failures are typed, and answers that are not whole say so."""

import http.server
import io
import pickle
import socket
import threading
from collections.abc import Callable
from pathlib import Path

import pytest
from support import TOKEN, serving

import simdb
from simdb import Database, _http


@pytest.mark.parametrize(
    ("kind", "call"),
    [
        (simdb.NotFoundError, lambda db: db["no such"]),
        (simdb.NotFoundError, lambda db: db.search(id="no such")),
        (simdb.NotFoundError, lambda db: db.job("no/such")),
        (simdb.FilterError, lambda db: db.scan("colour = red")),
        (simdb.PatternError, lambda db: db.match(smarts="[C")),
        (simdb.ReadOnlyError, lambda db: db.delete("aspirin")),
        (simdb.InputError, lambda db: db.search("C", mode="slow")),
        (simdb.InputError, lambda db: db.search("C", k=0)),
        (simdb.InputError, lambda db: db.search("C", within=float("nan"))),
        (simdb.InputError, lambda db: db.search("")),
        (simdb.InputError, lambda db: db.search(["C", "N"])),
        (simdb.InputError, lambda db: db.search("C", id="aspirin")),
        (simdb.InputError, lambda db: db.diff("C", "C((")),
        (simdb.InputError, lambda db: db.export("x.doc")),
    ],
)
def test_errors_are_typed(either: Database, kind: type[simdb.Error], call: Callable[[Database], object]) -> None:
    with pytest.raises(kind) as raised:
        call(either)
    back = pickle.loads(pickle.dumps(raised.value))
    assert (type(back), str(back), back.details) == (kind, str(raised.value), raised.value.details)
    assert "aspirin" in either


@pytest.mark.parametrize(
    ("words", "call"),
    [
        ('"wieght"; the fields are .*"weight"', lambda db: db.search("C", fields=["wieght"])),
        ('"wieght"', lambda db: db.scan(fields=["use", "wieght"])),
        ("MolFromSmiles", lambda db: db.search(None)),
        ("nodir/o.sdf: there is no folder", lambda db: db.export("nodir/o.sdf")),
        ("did you mean http://127.0.0.1:1[?]", lambda db: simdb.open("127.0.0.1:1")),
        ("did you mean", lambda db: simdb.open("localhost:1/")),
    ],
)
def test_a_mistake_is_named(
    drugs: Database, words: str, call: Callable[[Database], object], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    with pytest.raises(simdb.InputError, match=words):
        call(drugs)
    assert not list(tmp_path.iterdir())


def test_a_failed_export_leaves_the_old_file(empty: Database, tmp_path: Path) -> None:
    (path := tmp_path / "old.model").write_text("old")
    with pytest.raises(simdb.NoModelError):
        empty.export_model(path)
    assert path.read_text() == "old"
    assert not list(tmp_path.glob(".*"))


def test_a_folder_that_cannot_be_opened(copy: Path, tmp_path: Path) -> None:
    with serving(copy), pytest.raises(simdb.LockedError, match=r"URL.*handle"):
        simdb.open(copy)
    with pytest.raises(simdb.NotDatabaseError):
        simdb.open(tmp_path / "missing", readonly=True)
    with pytest.raises(simdb.NotDatabaseError):
        simdb.open(tmp_path)


def test_a_servers_refusals(copy: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    with serving(copy, "--max-hits=5", "--max-upload=1", "--max-body=1") as url:
        large = b"CCO\n" * 4_000_000
        with pytest.raises(simdb.DeniedError):
            simdb.open(url, token="wrong").load(io.BytesIO(large))
        monkeypatch.setenv("SIMDB_TOKEN", TOKEN)
        db = simdb.open(url)
        with pytest.raises(simdb.LimitError):
            db.search("C", 6)
        with pytest.raises(simdb.LimitError):
            db.load(io.BytesIO(large))
        assert db.healthz()
    with serving(copy, listen=url.removeprefix("http://")):
        assert "aspirin" in db  # though its connection was to the server before
    assert not db.healthz()
    with pytest.raises(simdb.UnreachableError):
        db.stats()


@pytest.mark.parametrize(("kind", "body"), [("application/x-ndjson", b'{"name":"a"}\n'), ("text/html", b"<p>")])
def test_an_answer_without_its_end(kind: str, body: bytes) -> None:
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(f"HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\n\r\n".encode() + body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request).start()
        with pytest.raises(simdb.UnreachableError):
            simdb.open(f"http://127.0.0.1:{server.server_port}").ids()


def test_a_server_that_has_stopped_is_left(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_http, "_PATIENCE", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as paused:
        db = simdb.open(f"http://127.0.0.1:{paused.getsockname()[1]}")
        with pytest.raises(simdb.UnreachableError, match="has stopped answering"):
            db.stats()
        with pytest.raises(simdb.UnreachableError, match="has stopped answering"):
            db.delete("x" * (32 << 20))  # more than a connection holds


def test_a_server_that_is_only_busy_is_waited_for(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(_http, "_PATIENCE", 0.5)
    probed = threading.Event()

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            self.wfile.write(b"HTTP/1.0 503 Service Unavailable\r\n\r\n")
            probed.set()

        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            self.wfile.write(b'HTTP/1.0 200 OK\r\nContent-Type: application/x-ndjson\r\n\r\n{"name":')
            if probed.wait(60):
                self.wfile.write(b'"a"}\n{"end":true}\n')

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            assert simdb.open(f"http://127.0.0.1:{server.server_port}").ids() == ["a"]
        finally:
            server.shutdown()


@pytest.mark.parametrize(
    "call",
    [
        lambda db: db.search(id="morphine", mode="exact", timeout=1e-9),
        lambda db: db.match(smarts="*", timeout=1e-9),
        lambda db: db.join(within=20, timeout=0.01),
        lambda db: db.dedupe(within=20, timeout=1e-9),
    ],
)
def test_an_incomplete_answer_says_so(drugs: Database, call: Callable[[Database], simdb.Result]) -> None:
    with pytest.warns(simdb.Notice) as notices:
        answer = call(drugs)
    assert answer.incomplete
    assert "there may be more" in answer._repr_html_()
    assert notices[0].filename == __file__
