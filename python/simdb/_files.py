"""Files on this side of the protocol: those to upload, and those to write."""

import contextlib
import gzip
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

from . import errors
from ._http import Part
from ._values import FilePath

_PIECE = 1 << 18


def parts_of(source: FilePath | IO[bytes], format: str | None = None) -> list[Part]:
    """Returns the upload of a file, of a folder, or of the TU set that a NAME_A.txt stands for."""
    if not isinstance(source, str | os.PathLike):
        return [Part("file", os.path.basename(str(getattr(source, "name", "upload"))), _pieces(source))]
    path = Path(source).expanduser()
    path.stat()  # a missing file is refused before anything is sent
    if path.is_dir():
        return [_member(file, file.relative_to(path).as_posix()) for file in _below(path)]
    if not format and (tu := re.fullmatch(r"(.*)_A\.txt(\.gz|\.bz2|\.zst)?", path.name)):
        starts = tuple(tu[1] + part for part in ("_A.txt", "_graph_", "_node_", "_edge_"))
        return [Part("folder", file.name, _read(file)) for file in path.parent.iterdir() if file.name.startswith(starts)]
    return [Part("file", path.name, _read(path))]


def parts_of_several(paths: Iterable[FilePath]) -> list[Part]:
    """Returns the upload of a folder that would hold all these."""
    return [
        part._replace(role="folder") if part.role == "file" else part._replace(name=f"{Path(path).name}/{part.name}")
        for path in paths
        for part in parts_of(path)
    ]


def _member(file: Path, name: str) -> Part:
    try:
        file.open("rb").close()
    except OSError as cause:
        return Part("unreadable", name, [str(cause.strerror).lower().encode()])
    return Part("folder", name, _read(file))


def _below(folder: Path) -> Iterator[Path]:
    """Like a load, this follows no link to a folder, and enters no hidden one."""
    for entry in sorted(folder.iterdir()):
        if entry.is_file() or not entry.exists():  # a broken link deserves its rejection
            yield entry
        elif entry.is_dir() and not entry.is_symlink() and not entry.name.startswith("."):
            yield from _below(entry)


def _read(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from _pieces(file)


def _pieces(file: IO[bytes] | IO[str]) -> Iterator[bytes]:
    while piece := file.read(_PIECE):
        yield piece.encode() if isinstance(piece, str) else piece


@contextlib.contextmanager
def draft_of(target: FilePath) -> Iterator[Path]:
    """Gives the path of a file or folder to make, which takes the target's name only once it is whole."""
    path = Path(target).expanduser().resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    if not path.parent.is_dir():
        raise errors.InputError(f"cannot write {target}: there is no folder {path.parent}")
    try:
        yield draft
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    except OSError as cause:
        if cause.filename != str(draft):
            raise
        raise errors.InputError(f"cannot write {target}: {cause.strerror}") from cause
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        draft.unlink(missing_ok=True)


def save(target: FilePath, content: Iterable[bytes]) -> None:
    """Writes a file whole or not at all, and compressed if its name ends in .gz."""
    with draft_of(target) as draft, draft.open("wb") as file:
        if os.fspath(target).lower().endswith(".gz"):
            with gzip.GzipFile("", "wb", 6, file) as packed:
                packed.writelines(content)
        else:
            file.writelines(content)
        file.flush()
        os.fsync(file.fileno())
