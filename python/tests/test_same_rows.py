"""Each method gives the rows of the shell, on a folder and on a URL."""

import csv
import dataclasses
import gzip
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy
import pytest
from support import ASPIRIN, DRUGS, TOKEN, run, serving

import simdb
from simdb import Database, Id


def assert_same(ours: Any, theirs: list[dict[str, Any]], columns: str) -> None:
    """Compares attributes with the shell's fields. The shell leaves out those that do not apply."""
    assert theirs
    assert [{name: getattr(row, name) for name in columns.split()} for row in ours] == [
        {name: row.get(name) for name in columns.split()} for row in theirs
    ]


HIT = "query rank id similarity distance lower upper props smiles"


@pytest.mark.parametrize(
    ("options", "flags"),
    [
        ({}, []),
        ({"mode": "wl", "k": 3}, ["--mode=wl", "-k3"]),
        ({"mode": "fast", "effort": 2}, ["--mode=fast", "--effort=2"]),
        ({"mode": "exact", "within": 6.5, "costs": "chem"}, ["--mode=exact", "--within=6.5", "--costs=chem"]),
        ({"costs": {"node_relabel": 0.25}}, ["--costs=node-relabel=0.25"]),
        (
            {"where": "use contains :use and weight < :most", "params": {"use": "pain", "most": 250}},
            ["--where=use contains pain and weight < 250"],
        ),
        ({"contains": "c[OH]"}, ["--contains=c[OH]"]),
    ],
)
def test_search(either: Database, original: Path, options: dict[str, Any], flags: list[str]) -> None:
    assert_same(either.search(ASPIRIN, **options), run(original, "search", "--smiles", ASPIRIN, *flags), HIT)
    assert_same(either.search(id="aspirin", **options), run(original, "search", "--id=aspirin", *flags), HIT)


def test_pages(either: Database, original: Path) -> None:
    cursor = run(original, "search", "--id=aspirin", "--page=first")[-1]["next"]
    page = either.search(id="aspirin", after=either.search(id="aspirin").next)
    assert_same(page, run(original, "search", "--id=aspirin", "--page", cursor), HIT)
    assert either.search(id="aspirin", exclude="ethenzamide")[0].id != either.search(id="aspirin")[0].id == "ethenzamide"


def test_search_many(either: Database, original: Path) -> None:
    results = either.search_many([DRUGS, DRUGS], 2, mode="wl")  # which is more than one batch
    assert_same([hit for result in results for hit in result], 2 * run(original, "search", "--file", DRUGS, "-k2", "--mode=wl"), HIT)


def test_match_and_count(either: Database, original: Path, tmp_path: Path) -> None:
    (file := tmp_path / "alerts.smarts").write_bytes(b"\xef\xbb\xbf# alerts\r\nc[OH]\ta phenol \r\n\r\n[#16]\r\n")
    assert_same(either.count(file), run(original, "match", "--file", file, "--count"), "query count")
    assert_same(either.match(smarts="c[OH]", limit=7), run(original, "match", "--smarts=c[OH]", "--limit=7"), "query id mapping")
    assert_same(either.match(Id("paracetamol")), run(original, "match", "--id=paracetamol"), "query id mapping")
    assert_same(
        either.count("c1ccncc1", where="rings > 1"),
        run(original, "match", "--smiles=c1ccncc1", "--count", "--where=rings > 1"),
        "query count",
    )


def test_reading(either: Database, original: Path) -> None:
    listed = run(original, "list")
    assert_same(either, listed, "id props smiles")
    assert_same(either.scan("rings > 3", limit=4), run(original, "list", "--where=rings > 3", "--limit=4"), "id props smiles")
    assert either.ids("a") == sorted(row["id"] for row in listed if row["id"].startswith("a"))
    assert sorted(either.fields()) == sorted(["id", *listed[0]["props"]])
    largest = either.scan(sort="nodes", descending=True, offset=1, limit=2, fields=["nodes"])
    assert [int(r.fields["nodes"]) for r in largest] == sorted((row["nodes"] for row in listed), reverse=True)[1:3]
    assert largest.total == len(either) == len(listed)

    [shown] = run(original, "show", "aspirin")
    assert_same(either.get(["aspirin"]), [shown], "id props smiles")
    assert either["aspirin"].graph().nodes == shown["labels"]
    assert "aspirin" in either and "no such" not in either
    assert [(r.id, len(r.graph().nodes)) for r in either.read(DRUGS)] == [(r["id"], r["nodes"]) for r in run("load", "--dry-run", DRUGS)]


def test_stats_and_check(either: Database, original: Path) -> None:
    assert_same([either.stats()], run(original, "stats"), "graphs nodes edges pairs")
    assert_same([either.check()], run(original, "check"), "graphs pairs")
    assert not either.read_options().directed
    assert either.healthz()
    assert "simdb_" in either.metrics()


def test_diff_and_common(either: Database, original: Path) -> None:
    diff, [theirs] = (
        either.diff(Id("aspirin"), "Oc1ccccc1", costs="chem"),
        run(original, "diff", "aspirin", "smiles:Oc1ccccc1", "--costs=chem"),
    )
    assert_same([diff], [theirs], "distance lower upper exact")
    assert [(e.op, e.u, cost) for e, cost in zip(diff.edits, diff.edit_costs, strict=True)] == [
        (e["op"], e["u"], e["cost"]) for e in theirs["edits"]
    ]
    common = either.common(either["aspirin"], Id("paracetamol"), connected=True)
    [theirs] = run(original, "common", "aspirin", "paracetamol", "--connected")
    assert_same([common], [theirs], "upper exact mapping")
    assert len(common.edges) == theirs["edges"]


def test_surveys(either: Database, original: Path) -> None:
    assert_same(either.dedupe(within=2), run(original, "dedupe", "--within=2"), "ids")
    assert_same(either.cluster(4), run(original, "cluster", "--within=4"), "id cluster centre distance")
    assert_same(either.pick(4, seed=1, where="nodes < 15"), run(original, "pick", 4, "--seed=1", "--where=nodes < 15"), "id distance")
    ours = either.join(within=3, change=True, difference="weight", at_least=15)
    theirs = run(original, "join", "--within=3", "--change", "--difference=weight", "--at-least=15")
    assert_same(ours, theirs, "distance exact change")
    assert [(p.a.id, p.b.id) for p in ours] == [(row["a"], row["b"]) for row in theirs]
    assert [p.difference for p in ours] == pytest.approx([row["difference"] for row in theirs])


def test_contrast(either: Database, original: Path) -> None:
    ours, theirs = either.contrast("weight", limit=3, rounds=1), run(original, "patterns", "--by=weight", "--limit=3", "--rounds=1")
    assert [(p.text, p.times, ours.classes[p.class_]) for p in ours.patterns] == [(r["pattern"], r["at_least"], r["class"]) for r in theirs]
    assert_same(ours.patterns, theirs, "p round")


def test_a_second_collection(either: Database, original: Path, tmp_path: Path) -> None:
    file, folder = tmp_path / "other.smi", tmp_path / "other.db"
    file.write_text("CC(=O)Nc1ccccc1O one\nCCO two\n")
    run(folder, "load", file)
    pairs, picks = run(original, "join", folder, "--within=4"), run(original, "pick", 2, "--avoid", folder, "--where=nodes < 12")
    with simdb.open(folder, readonly=True) as other:
        for source in (other, file, {"one": "CC(=O)Nc1ccccc1O", "two": "CCO"}):
            ours = either.join(source, within=4)
            assert [(p.a.id, p.b.id, p.distance) for p in ours] == [(row["a"], row["b"], row["distance"]) for row in pairs]
            assert "<svg" in ours[0].svg()
            assert_same(either.pick(2, avoid=source, where="nodes < 12"), picks, "id distance")


def test_embeddings(either: Database, original: Path, tmp_path: Path) -> None:
    run(original, "export", tmp_path / "e.npy")
    ids, matrix = either.embeddings()
    assert ids == [row[0] for row in csv.reader((tmp_path / "e.ids.csv").read_text().splitlines())][1:]
    assert matrix.dtype == numpy.float32
    assert numpy.array_equal(matrix, numpy.load(tmp_path / "e.npy"))
    assert numpy.array_equal(either.embed([Id(ids[3]), either[ids[1]]]), matrix[[3, 1]])


def test_judging(either: Database, original: Path) -> None:
    report, theirs = either.eval(), {row["model"]: row for row in run(original, "eval")}
    assert report.student.spearman == pytest.approx(theirs["student"]["rho"], abs=1e-3)
    assert report.pairs == theirs["student"]["pairs"]
    recalls = {row["mode"]: row["recall"] for row in run(original, "eval", "--recall", "--sample=3", "--effort=1")}
    assert {row.mode: row.recall for row in either.recall(queries=3, efforts=[1]).rows} == pytest.approx(recalls, abs=1e-3)
    truth = [simdb.Pair(a="q", b=hit.id, lower=hit.distance or 0, upper=hit.distance or 0) for hit in either.search("Oc1ccccc1N")]
    assert either.eval({"q": "Oc1ccccc1N"}, truth).pairs == len(truth)


def test_files(either: Database, original: Path, tmp_path: Path) -> None:
    for name in ("x.sdf", "x.smi"):
        either.export(tmp_path / f"{name}.gz", where="rings > 3")
        run(original, "export", tmp_path / name, "--where=rings > 3")
        assert gzip.decompress((tmp_path / f"{name}.gz").read_bytes()) == (tmp_path / name).read_bytes()
    either.export_model(tmp_path / "ours.model")
    run(original, "model", "export", tmp_path / "theirs.model")
    assert (tmp_path / "ours.model").read_bytes() == (tmp_path / "theirs.model").read_bytes()
    either.backup(tmp_path / "backup")
    assert run(tmp_path / "backup", "list") == run(original, "list")


@pytest.fixture(params=["folder", "url"])
def writable(request: pytest.FixtureRequest, tmp_path: Path) -> Iterator[Database]:
    if request.param == "folder":
        with simdb.open(tmp_path / "ours.db") as db:
            yield db
    else:
        with serving(tmp_path / "ours.db") as url, simdb.open(url, token=TOKEN) as db:
            yield db


def test_writes(writable: Database, drugs: Database, tmp_path: Path) -> None:
    theirs, model = tmp_path / "theirs.db", tmp_path / "model"
    one, pairs = tmp_path / "one.smi", tmp_path / "pairs.csv"
    one.write_text("CCCO propanol\n")
    pairs.write_text("a,b,ged\naspirin,morphine,12\n")
    drugs.export_model(model)

    assert_same([writable.load(str(DRUGS))], run(theirs, "load", DRUGS), "read stored unchanged renamed rejected")
    writable.put({"propanol": "CCCO"})
    run(theirs, "load", one)
    writable.update({"aspirin": {"price": 7.5, "name": None}})
    run(theirs, "update", "aspirin", "price=7.5", "--remove=name")
    writable.delete("caffeine")
    run(theirs, "delete", "caffeine")
    assert writable.load_pairs(pairs).stored == 1
    run(theirs, "label", "--file", pairs)
    assert writable.label(20, seed=3).added == 20
    run(theirs, "label", "--auto=20", "--seed=3")
    writable.import_model(model)
    run(theirs, "model", "import", model)
    assert not writable.check(rebuild=True).problems

    for command in (["export", "-", "--as=jsonl"], ["search", "--id=aspirin", "--mode=fast"]):
        assert run(writable.url, *command, token=writable.token) == run(theirs, *command)
    stored = writable.pairs()
    assert_same(stored, [row for row in run(theirs, "export", "-", "--as=jsonl") if "a" in row], "a b")
    writable.clear_pairs()
    assert not writable.pairs()
    writable.put_pairs(stored)
    assert writable.pairs() == stored


def test_training(writable: Database) -> None:
    writable.load(DRUGS)
    stages: list[simdb.Progress] = []
    writable.progress = stages.append
    report = writable.train(budget=0.5, exclude=["aspirin"])
    assert report.curve and report.excluded == 1
    assert {"label", "student"} <= {progress.stage for progress in stages}
    assert run(writable.url, "stats", token=writable.token)[0]["pairs"] == len(writable.pairs()) > 0

    job = writable.start_training(budget=600)
    assert writable.job(job).state == "running"
    assert writable.cancel(job).state == "canceled"
    with pytest.raises(simdb.CanceledError):
        writable.wait(job.id)
    loaded, trained, _ = writable.jobs()
    assert writable.wait(trained) == report
    assert dataclasses.asdict(writable.wait(loaded) or report)["stored"] == len(writable)


def test_the_builtin_model(writable: Database, tmp_path: Path) -> None:
    writable.use_builtin_model()
    writable.load(DRUGS)
    run(tmp_path / "theirs.db", "model", "builtin")
    run(tmp_path / "theirs.db", "load", DRUGS)
    assert_same(writable.search(ASPIRIN, mode="fast"), run(tmp_path / "theirs.db", "search", "--smiles", ASPIRIN, "--mode=fast"), HIT)
    theirs = run(tmp_path / "theirs.db", "search", "--id=morphine")[0]
    assert writable.search(id="morphine").miss_chance == pytest.approx(theirs.get("miss_chance"), abs=1e-3)


def test_a_folder_of_files(writable: Database, tmp_path: Path) -> None:
    folder = tmp_path / "files"
    (folder / 'é "deep"').mkdir(parents=True)
    (folder / ".hidden").mkdir()
    shutil.copy(DRUGS, folder / ".hidden")
    (folder / 'é "deep"' / "a b.smi").write_text("CCO\nCCN\n")
    (folder / "c.dot").write_text("graph { a -- b }")
    writable.load(folder)
    run(tmp_path / "theirs.db", "load", folder)
    assert_same(writable, run(tmp_path / "theirs.db", "list"), "id smiles")
    assert [r.id for r in writable.read(folder)] == [r.id for r in writable]
    assert writable.load(folder.glob("[!.]*")).unchanged == 3


def test_a_tu_set(writable: Database, tmp_path: Path) -> None:
    for name, text in {"T_A": "1, 2\n2, 1\n", "T_graph_indicator": "1\n1\n2\n", "T_graph_labels": "1\n-1\n", "other": "x"}.items():
        (tmp_path / f"{name}.txt").write_text(text)
    writable.load(tmp_path / "T_A.txt")
    run(tmp_path / "theirs.db", "load", tmp_path / "T_A.txt")
    assert_same(writable, run(tmp_path / "theirs.db", "list"), "id props")


def test_a_model_can_be_removed_and_only_a_cluster_retires(writable: Database) -> None:
    writable.use_builtin_model()
    assert writable.stats().model
    writable.remove_model()
    assert writable.stats().model is None
    with pytest.raises(simdb.Error, match="cluster"):
        writable.retire("a")
