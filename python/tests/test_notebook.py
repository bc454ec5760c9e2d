"""Pictures, tables and progress."""

import base64
import pickle
import sys
from html.parser import HTMLParser
from typing import Any
from xml.etree import ElementTree

import networkx
import pytest
from support import ASPIRIN, DRUGS

import simdb
from simdb import Database, Entry, Id

MARKUP = "<script>alert(1)</script>\"'&amp;$x$"


class Page(HTMLParser):
    def __init__(self, shown: Any) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self.texts: list[str] = []
        self.pictures: list[ElementTree.Element] = []
        self.feed(shown._repr_html_())

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        if source := dict(attrs).get("src"):
            self.pictures.append(ElementTree.fromstring(base64.b64decode(source.partition(",")[2])))

    def handle_data(self, data: str) -> None:
        self.texts.append(data)


def test_every_answer_is_drawn(drugs: Database) -> None:
    answers: dict[int, list[object]] = {
        3: [
            drugs.search(ASPIRIN, 3),
            drugs.search(id="aspirin", k=3, mode="wl"),
            drugs.match(smarts="c[OH]", limit=3),
            drugs.pick(3, where="nodes < 12"),
        ],
        2: [
            drugs.contrast("weight", limit=2),
            drugs.search_many(["C", "N"], 1),
            drugs.read(["C", "N"]),
            drugs.scan()[:2],
            drugs.search("C")[:2],
        ],
        20: [drugs.scan(), drugs.join(within=4), drugs.dedupe(within=4), drugs.cluster(1)],
        0: [drugs.search("[Xe]", within=0), drugs.count(smarts=["N", "O"]), drugs.pairs()],
    }
    for pictures, shown in answers.items():
        assert [len(Page(answer).pictures) for answer in shown] == [pictures] * len(shown)
    assert Page(drugs.scan()).texts[-1] == f"The first 20 of {len(drugs)} rows."
    for row in (drugs["aspirin"], drugs.diff("CCO", Id("aspirin")), drugs.common("CCO", "CCN"), drugs.search("CCO").query):
        assert ElementTree.fromstring(row._repr_svg_() or "").tag.endswith("svg")


def test_hits_and_matches_are_marked(drugs: Database) -> None:
    for row in (drugs.search(id="aspirin", mode="wl")[0], drugs.match(smarts="c[OH]")[0]):
        assert row.svg() != drugs[row.id].svg()


def test_text_stays_text(empty: Database) -> None:
    graph = networkx.path_graph(2)
    graph.nodes[0]["label"] = MARKUP
    empty.put(Entry(graph, MARKUP, {MARKUP + "name": MARKUP + "value"}))
    page = Page(empty.search("C"))
    assert page.tags <= {"table", "thead", "tbody", "tr", "th", "td", "img", "p"}
    assert {MARKUP, MARKUP + "name", MARKUP + "value"} <= set(page.texts)
    assert page.pictures and not any(element.tag.endswith("script") for element in page.pictures[0].iter())


def test_rows_outlast_their_database(empty: Database) -> None:
    empty.load(["CCO"])
    result, bare, token = empty.search("CCN", fields=["smiles"]), empty.search("CCN"), empty.token
    pickled = pickle.dumps(result)
    empty.close()
    assert token.encode() not in pickled
    assert pickle.loads(pickled) == result
    for rows in (result, pickle.loads(pickled)):
        assert "CCO" in Page(rows).texts and not Page(rows).pictures
        with pytest.raises(simdb.ClosedError):
            rows[0].svg()
    with pytest.warns(simdb.Notice, match="SMILES"):
        assert "smiles" not in bare.to_pandas()


@pytest.mark.parametrize("with_tqdm", [True, False])
def test_progress(empty: Database, capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch, with_tqdm: bool) -> None:
    if with_tqdm:
        pytest.importorskip("tqdm")
    else:
        monkeypatch.setitem(sys.modules, "tqdm.auto", None)
    empty.load(DRUGS)
    assert not capsys.readouterr().err
    empty.progress = True
    empty.search_many(["C", "N"])
    assert ("search:  50%" if with_tqdm else "search: 2 of 2") in capsys.readouterr().err
