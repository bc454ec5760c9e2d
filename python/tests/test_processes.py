"""The child process: threads, workers, signals, and its end."""

import contextlib
import functools
import gc
import multiprocessing
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support import ASPIRIN, eventually, is_free

import simdb
from simdb import Database


def nearest(db: Database, id: str) -> simdb.Result:
    return db.search(id=id, k=3, mode="wl")


def answers(db: Database, ids: list[str]) -> list[list[simdb.Hit]]:
    return [nearest(db, id).hits for id in ids]


def test_threads(copy: Path) -> None:
    with simdb.open(copy) as db, ThreadPoolExecutor(8) as pool:
        ids = db.ids()[:60]
        assert [result.hits for result in pool.map(functools.partial(nearest, db), ids)] == answers(db, ids)
        list(pool.map(lambda id: db.update({id: {"seen": id}}), ids))
        assert [record.props["seen"] for record in db.get(ids)] == ids


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_share_the_child(copy: Path, method: str) -> None:
    with simdb.open(copy) as db:
        ids = db.ids()[:20]
        with multiprocessing.get_context(method).Pool(2) as pool:
            assert [result.hits for result in pool.map(functools.partial(nearest, db), ids)] == answers(db, ids)
            pool.apply(db.put, [{"new": "CCCCO"}])
            with pytest.raises(simdb.NotFoundError):
                pool.apply(nearest, [db, "no such"])
            pool.apply(db.close)
            assert "new" in db
            db.close()
            assert is_free(copy)  # while the workers still live


def test_a_forked_process_inherits_a_handle(copy: Path) -> None:
    def work() -> None:
        assert [answers(db, ids), answers(simdb.open(copy), ids)] == [expected, expected]
        db.close()

    with simdb.open(copy) as db:
        ids = db.ids()[:40]
        expected = answers(db, ids)
        workers = [multiprocessing.get_context("fork").Process(target=work) for _ in range(2)]
        for worker in workers:
            worker.start()
        assert answers(db, ids) == expected
        for worker in workers:
            worker.join()
            assert worker.exitcode == 0
        assert db.healthz()


def test_a_path_can_be_opened_twice(copy: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(copy.parent)
    reader = simdb.open(copy, readonly=True)
    hits = reader.search(ASPIRIN)
    with simdb.open(copy.name) as writer:
        writer.delete("caffeine")
    with pytest.raises(simdb.ClosedError):
        writer.stats()
    with pytest.raises(simdb.ReadOnlyError):
        reader.delete("aspirin")
    assert "caffeine" not in reader and "<svg" in hits[0].svg()
    reader = simdb.open(copy)  # as when a cell is run again
    reader.close()
    assert is_free(copy)


def test_a_writer_that_is_refused_leaves_the_readers(copy: Path) -> None:
    with script("db = simdb.open(folder, readonly=True); say(); input()", copy), simdb.open(copy, readonly=True) as reader:
        with pytest.raises(simdb.LockedError):
            simdb.open(copy)
        assert "aspirin" in reader


def test_a_folder_that_was_removed_or_whose_child_died(copy: Path) -> None:
    old = simdb.open(copy)
    shutil.rmtree(copy)
    db = simdb.open(copy)
    assert len(db) == 0 and not old.healthz()
    db.put("CCO")
    assert db._client.child
    db._client.child.process.kill()
    db._client.child.process.wait()
    with pytest.raises(simdb.UnreachableError, match="open the database again"):
        db.stats()
    with simdb.open(copy) as again:
        assert again.ids() == ["CCO"]


def test_a_forgotten_handle_frees_its_folder(copy: Path) -> None:
    assert "aspirin" in simdb.open(copy)
    gc.collect()
    assert is_free(copy)


def test_the_child_is_private(copy: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, "not a proxy")
    with simdb.open(copy) as db:
        assert "aspirin" in db
        assert db.url.startswith("http://127.0.0.1:")
        assert db._client.child and db.token not in str(db._client.child.process.args) + repr(db)
        with pytest.raises(simdb.DeniedError):
            simdb.open(db.url, token="").stats()


@contextlib.contextmanager
def script(code: str, folder: Path) -> Iterator["subprocess.Popen[bytes]"]:
    """Runs Python in a group of its own, as a terminal does, up to its first `say`."""
    start = "import os, signal, sys, simdb; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    start += "folder = sys.argv[1]; say = lambda *words: print(*words, flush=True)\n"
    command = [sys.executable, "-c", start + code, str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, start_new_session=True) as python:
        assert python.stdout and python.stdout.readline()
        try:
            yield python
        finally:
            python.kill()


def test_no_child_outlives_a_killed_python(copy: Path) -> None:
    worker = "db = simdb.open(folder); db.start_training()\nif os.fork(): say()\nsys.stdin.read()"
    with script(worker, copy) as python:
        assert not is_free(copy)
        python.kill()
        eventually(lambda: is_free(copy))  # though the forked process lives on


def test_exit_waits_for_the_child_and_imports_nothing_optional(copy: Path) -> None:
    code = "db = simdb.open(folder); db.search('C')._repr_html_(); say()\n"
    code += "assert not {'numpy', 'pandas', 'rdkit', 'networkx', 'tqdm'} & set(sys.modules)"
    with script(code, copy) as python:
        assert python.wait() == 0
        assert is_free(copy)


@pytest.mark.parametrize("call", ["db.train(budget=600)", "db.join(within=60)"])
def test_ctrl_c_cancels_the_work(copy: Path, call: str) -> None:
    code = f"""
db = simdb.open(folder, progress=False)
say()
say(db.url, db.token)
try:
    {call}
except KeyboardInterrupt as kept:
    db.put("CCCCO")
    say(db.search("CCCCO")[0].id)
    input()
"""
    with script(code, copy) as python:
        assert python.stdout
        url, token = python.stdout.readline().decode().split()
        db = simdb.open(url, token=token)
        eventually(lambda: "simdb_requests_in_flight 1" in db.metrics())
        os.killpg(python.pid, signal.SIGINT)
        assert python.stdout.readline() == b"CCCCO\n"
        eventually(lambda: "simdb_requests_in_flight 0" in db.metrics())
