import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from support import DRUGS, TOKEN, run, serving

import simdb


@pytest.fixture(scope="session")
def original(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The drugs and a brief model, as the shell stores them. No test writes here."""
    folder = tmp_path_factory.mktemp("original") / "drugs.db"
    run(folder, "load", DRUGS)
    run(folder, "train", "--budget=1s")
    return folder


@pytest.fixture(scope="session")
def drugs(original: Path) -> Iterator[simdb.Database]:
    with simdb.open(original, readonly=True) as db:
        yield db


@pytest.fixture(scope="session", params=["folder", "url"])
def either(request: pytest.FixtureRequest, original: Path, drugs: simdb.Database) -> Iterator[simdb.Database]:
    """The drugs, in each of the two ways to open them."""
    if request.param == "folder":
        yield drugs
        return
    with serving(original, "--readonly") as url, simdb.open(url, token=TOKEN) as db:
        yield db


@pytest.fixture
def copy(original: Path, tmp_path: Path) -> Path:
    return Path(shutil.copytree(original, tmp_path / "copy.db"))


@pytest.fixture
def empty(tmp_path: Path) -> Iterator[simdb.Database]:
    with simdb.open(tmp_path / "empty.db") as db:
        yield db
