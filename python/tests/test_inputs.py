"""RDKit molecules, networkx graphs and DataFrames, in and out."""

import io
import random
from pathlib import Path
from typing import Any

import networkx
import numpy
import pandas
import pytest
from rdkit import Chem
from rdkit.Chem import rdDepictor, rdDistGeom
from support import ASPIRIN, DRUGS, run

import simdb
from simdb import Database, Entry, Id

MOLECULES = [
    "C[C@H](N)C(=O)O",
    "C[C@@H](N)C(=O)O",
    "N[C@]1(C)CCO[C@H]1F",
    "C[S@](=O)c1ccccc1",
    "CC=CC",
    "C/C=C/C",
    "C/C=C\\C",
    "CC/C(C)=C(/F)C=O",
    "C/C(=N\\O)c1cc[nH]c1",
    "C[C@H]1CC[C@@H](O)CC1",
    "C[C@H](O)[C@@H](C)N |&1:1,3|",
    "[13CH3]C(=O)[O-].[Na+]",
    "[2H][C@](C)(O)CC",
    "C[CH2]",
    "[Fe+2].[Cl-].[Cl-]",
    "*c1ccccc1",
    "[NH3]->[Pt]",
    "O=[N+]([O-])c1ccccc1",
]


def shuffled(molecule: Chem.Mol, seed: int) -> Chem.Mol:
    return Chem.RenumberAtoms(molecule, random.Random(seed).sample(range(molecule.GetNumAtoms()), molecule.GetNumAtoms()))


def embedded(molecule: Chem.Mol) -> Chem.Mol:
    molecule = Chem.AddHs(molecule)
    rdDistGeom.EmbedMolecule(molecule, randomSeed=1)
    return molecule


@pytest.mark.parametrize("smiles", MOLECULES)
def test_a_molecule_is_its_smiles_in_any_order(drugs: Database, smiles: str) -> None:
    molecule = Chem.MolFromSmiles(smiles)
    kekule = Chem.Mol(molecule)
    Chem.Kekulize(kekule, clearAromaticFlags=True)
    flat = Chem.Mol(molecule)
    rdDepictor.Compute2DCoords(flat)
    forms = [shuffled(form, seed) for seed in range(6) for form in (molecule, Chem.AddHs(molecule), kekule, flat, embedded(molecule))]
    assert {record.smiles for record in drugs.read(forms)} == {drugs.read(smiles)[0].smiles}
    assert Chem.MolToSmiles(drugs.read(molecule)[0].to_rdkit()) == Chem.MolToSmiles(molecule)


def test_mappings_count_a_molecules_own_atoms(drugs: Database) -> None:
    molecule = shuffled(Chem.MolFromSmiles(ASPIRIN), 1)
    hit = drugs.search(molecule, 1)[0]
    assert (hit.id, hit.distance) == ("aspirin", 0)
    assert [hit.graph().nodes[node] for node in hit.mapping] == [atom.GetSymbol() for atom in molecule.GetAtoms()]
    assert drugs.match(Chem.MolFromSmarts("c[OX2H]")).to_pandas()["id"].tolist() == [m.id for m in drugs.match(smarts="c[OX2H]")]


def test_a_molecule_keeps_its_name_properties_and_coordinates(empty: Database) -> None:
    molecule = Chem.MolFromSmiles("C[C@H](N)C(=O)O")
    molecule = Chem.RemoveHs(embedded(molecule))
    molecule.SetProp("_Name", "an acid")
    molecule.SetProp("note", "two\nlines")
    molecule.SetIntProp("n", 3)
    with pytest.warns(simdb.Notice, match="1 of the records were rejected"):
        report = empty.load([molecule, None, "CCO", Entry("CCN", "amine", {"pKa": 10.5})])  # None is RDKit's bad record
    assert [rejection.record for rejection in report.rejections] == [1]
    assert {r.id: r.props for r in empty} == {"an acid": {"note": "two\nlines", "n": "3"}, "CCO": {}, "amine": {"pKa": "10.5"}}
    back = empty["an acid"].to_rdkit()
    assert (Chem.MolToSmiles(back), back.GetProp("_Name"), back.GetProp("n")) == (Chem.MolToSmiles(molecule), "an acid", "3")
    assert numpy.allclose(back.GetConformer().GetPositions(), molecule.GetConformer().GetPositions(), atol=1e-3)


def test_a_string_is_never_an_id(empty: Database) -> None:
    empty.put({"CO": "c1ccccc1", "methanol": "CO", "toluene": "Cc1ccccc1"})
    assert empty.search("CO", 1)[0].id == "methanol"
    assert empty.search(id="CO", k=1)[0].id == empty.search(Id("CO"), 1)[0].id == empty.search(empty["CO"], 1)[0].id == "toluene"
    with pytest.raises(simdb.InputError, match=r"toluene.*simdb\.Id"):
        empty.search("toluene")


def test_bad_queries_are_skipped_in_their_places(drugs: Database) -> None:
    queries: list[Any] = [None, "C((", Id("aspirin"), Id("no such"), *["C"] * 300, "N((", numpy.nan, "CCO", Id("nor this")]
    with pytest.warns(simdb.Notice, match="6 of the queries were skipped.*number 0.*missing"):
        results = drugs.search_many(queries, 1, mode="wl")
    assert [i for i, result in enumerate(results) if result.skipped] == [0, 1, 3, 304, 305, 307]
    assert [len(result) for result in results] == [not result.skipped for result in results]
    assert [results[i].query.id for i in (1, 2, 3, 306)] == ["C((", "aspirin", "no such", "CCO"]
    assert results[304].skipped.startswith('SMILES "N(("')
    with pytest.raises(simdb.FilterError):
        drugs.search_many(["C((", "C"], where="colour = red")


def test_a_smiles_may_have_an_extension_and_a_name(empty: Database) -> None:
    lines = [" CCO ", "CCN\tamine", "C[C@H](N)O |&1:1| mixture"]
    empty.load(lines)
    assert [(r.id, r.smiles) for r in empty] == [(r.id, r.smiles) for r in empty.read(lines)]
    with pytest.raises(simdb.InputError, match="Unicode"):
        empty.load({"\udcff": "C"})


def test_records_of_another_database(drugs: Database, empty: Database, tmp_path: Path) -> None:
    empty.put({"aspirin": "CCO"})
    assert drugs.search(empty["aspirin"], 3).hits[0].id == drugs.search("CCO", 3).hits[0].id
    empty.put(drugs.get(["aspirin", "morphine"]))
    assert empty.get(["aspirin", "morphine"]) == drugs.get(["aspirin", "morphine"])
    assert empty.load(drugs).unchanged == 2
    assert sorted(empty.ids()) == sorted(drugs.ids())


def flow(kind: Any, name: str) -> networkx.Graph:
    graph = kind(name=name, file="a.c")
    graph.add_nodes_from([("in", {"type": "if", "x": 0, "y": 1.5}), (7, {"type": "call", "x": 1, "y": 2}), ("out", {"x": 2, "y": -1})])
    graph.add_edges_from([("in", 7, {"kind": "true"}), ("in", 7, {"kind": "false"}), ("out", 7), (7, 7)])
    return graph


@pytest.mark.parametrize(
    ("kind", "options", "flags"),
    [
        (networkx.Graph, {}, []),
        (networkx.MultiGraph, {"self_loops": True}, ["--self-loops"]),
        (networkx.DiGraph, {"node_vector": ["x", "y"]}, ["--directed", "--node-vector=x,y"]),
        (networkx.MultiDiGraph, {}, ["--directed"]),
        (networkx.MultiDiGraph, {"directed": False, "node_label": "x", "edge_label": "none"}, ["--node-label=x", "--edge-label=none"]),
    ],
)
def test_a_networkx_graph_is_its_graphml(empty: Database, tmp_path: Path, kind: Any, options: dict[str, Any], flags: list[str]) -> None:
    graph = flow(kind, "f")
    networkx.write_graphml(graph, tmp_path / "f.graphml")
    run(tmp_path / "theirs.db", "load", tmp_path / "f.graphml", *flags)
    empty.load([graph], **options)
    with simdb.open(tmp_path / "theirs.db") as theirs:
        assert empty["f"].graph() == theirs["f"].graph()
        assert empty.read_options() == theirs.read_options()
        assert theirs.search(graph)[0].distance == 0
    assert empty["f"].props == {"file": "a.c"}


def test_direction_counts(empty: Database) -> None:
    graph = flow(networkx.MultiDiGraph, "f")
    with pytest.raises(simdb.InputError, match="direction"):
        empty.put(graph)
    empty.load(graph)
    assert empty.diff(graph, graph.reverse()).distance > 0
    assert empty.search(empty["f"].to_networkx())[0].distance == 0
    with pytest.raises(simdb.InputError, match="no name"):
        empty.put(networkx.path_graph(3, networkx.DiGraph))


def test_direction_that_is_ignored_is_noticed(empty: Database) -> None:
    assert empty.load([networkx.path_graph(3), networkx.grid_2d_graph(2, 2)]).stored == 2
    with pytest.warns(simdb.Notice, match="direction"):
        empty.load(flow(networkx.DiGraph, "f"))


def test_the_builtin_model_is_for_molecules(empty: Database) -> None:
    empty.load(flow(networkx.Graph, "f"))
    with pytest.warns(simdb.Notice, match="molecules"):
        empty.use_builtin_model()


def test_a_dataframe_is_its_file(drugs: Database, empty: Database) -> None:
    frame = pandas.read_csv(DRUGS, sep="\t")
    empty.load(frame)
    assert empty.scan() == drugs.scan()
    results = empty.search_many(frame.head(3), 1).to_pandas()
    assert results["query"].tolist() == results["id"].tolist() == frame["name"].head(3).tolist()
    assert results["smiles"].tolist() == [record.smiles for record in empty.get(results["id"])]
    assert empty.search_many(frame["smiles"][5:7], 1).to_pandas()["query"].tolist() == ["5", "6"]


def test_the_cells_of_a_dataframe(empty: Database) -> None:
    frame = pandas.DataFrame(
        {
            "Compound ID": [1.0, 2.0, 3.0],
            "mol": [None, Chem.MolFromSmiles("C[C@H](N)O"), Chem.MolFromSmiles("CC")],
            "count": [1, 7, numpy.nan],
            "single": numpy.array([1, 0.1, 2.5], numpy.float32),
            "nullable": pandas.array([1, None, 3], "Int64"),
            "flag": [True, True, False],
            "code": ["", "007", None],
            "when": pandas.to_datetime([None, None, "2020-01-02"]),
        }
    )
    with pytest.warns(simdb.Notice, match="because of this: row 0 has no molecule"):
        empty.load(frame)
    assert {r.id: r.props for r in empty} == {
        "2": {"Compound ID": "2", "count": "7", "single": "0.1", "flag": "true", "code": "007"},
        "3": {"Compound ID": "3", "single": "2.5", "nullable": "3", "flag": "false", "when": "2020-01-02 00:00:00"},
    }
    assert "@" in (empty["2"].smiles or "")

    empty.update(pandas.DataFrame({"count": [numpy.nan, 4], "distance": [9, 9]}, index=["2", "3"]))
    back = empty.search("CC", k=numpy.int64(2)).to_pandas().set_index("id")  # type: ignore[arg-type, unused-ignore]
    assert back["count"].to_dict() == {"2": 7, "3": 4}
    assert (back["code"]["2"], back["single"]["2"], back["distance"]["3"], back["props.distance"]["3"]) == ("007", 0.1, 0, 9)


def test_an_unclear_dataframe_is_refused(empty: Database) -> None:
    frame = pandas.DataFrame({"parent_smiles": ["C"], "product_smiles": ["CO"]})
    with pytest.raises(simdb.InputError, match="smiles_field"):
        empty.load(frame)
    with pytest.raises(simdb.InputError, match="no column 'key'"):
        empty.load(frame, smiles_field="product_smiles", id_field="key")
    empty.load(frame, smiles_field="product_smiles")
    assert [(r.id, r.smiles) for r in empty] == [("0", "CO")]


def test_open_files_and_failing_sources(empty: Database, tmp_path: Path) -> None:
    assert empty.load(io.BytesIO(b"CCO a\n"), format="smiles").stored == 1
    with pytest.warns(simdb.Notice, match="renamed"):
        assert empty.load({"a": "CCN"}).new_ids[0][0] == "a"

    def failing() -> Any:
        yield from ["C"] * 1000
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        empty.load(failing())
    with pytest.raises(FileNotFoundError):
        empty.load(tmp_path / "missing.sdf")
    with pytest.raises(simdb.InputError, match=r"^item 0: SMILES"):
        empty.load(["C(("], strict=True)
    with pytest.raises(simdb.InputError):
        empty.put(["CCCC", "C(("])
    assert len(empty) == 2


def test_row_numbers_replace_nothing(empty: Database) -> None:
    empty.load(pandas.DataFrame({"smiles": ["C", "CC"]}))
    frame = pandas.DataFrame({"smiles": ["N", "O"], "key": ["n", "o"]})
    for numbered in (frame, frame.iloc[[1, 0]], frame["smiles"]):
        with pytest.raises(simdb.InputError, match="id_field"):
            empty.put(numbered)
        with pytest.raises(simdb.InputError, match="id_field"):
            empty.load(numbered, replace=True)
    empty.put(frame, id_field="key")
    empty.put(frame[1:].rename_axis("id"))
    assert {r.id: r.smiles for r in empty} == {"0": "C", "1": "O", "n": "N", "o": "O"}


def test_a_table_of_records_loads_again(empty: Database, tmp_path: Path) -> None:
    empty.put(simdb.Entry("OCC", "a", {"SMILES": "as it was typed"}))
    with simdb.open(tmp_path / "second.db") as second:
        second.load(empty.scan().to_pandas())
        assert (second["a"].smiles, second["a"].props["SMILES"]) == (empty["a"].smiles, "as it was typed")


def test_an_empty_table_has_the_columns_of_a_full_one(empty: Database) -> None:
    empty.put({"a": "CCO", "b": "OCC", "c": "CCN"})
    calls: list[Any] = [
        lambda where: empty.scan(where, fields=["weight"]),
        lambda where: empty.search("C", where=where, fields=["weight"]),
        lambda where: empty.search_many(["C"], where=where),
        lambda where: empty.match("C", where=where),
        lambda where: empty.dedupe(where=where),
        lambda where: empty.join(within=1, where=where),
        lambda where: empty.cluster(1, where=where),
        lambda where: empty.pick(1, where=where),
    ]
    for call in calls:
        none = call("nodes > 9").to_pandas()
        assert (len(none), list(none.columns)) == (0, list(call(None).to_pandas().columns))


def test_an_unreadable_file_of_a_folder_is_rejected_alone(empty: Database, tmp_path: Path) -> None:
    (folder := tmp_path / "f").mkdir()
    (folder / "a.smi").symlink_to("nowhere")
    (folder / "b.smi").write_text("CCO\n")
    with pytest.warns(simdb.Notice, match="f/a.smi: record 0: no such file"):
        report = empty.load(folder)
    assert (report.stored, report.rejected) == (1, 1)
