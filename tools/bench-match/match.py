"""Compares `match` with RDKit's SubstructLibrary, on one thread each.

    PYTHON tools/bench-match/match.py SHELL WORK [--every N] [SET...]

SHELL is a built simdb-shell, and the folder WORK keeps both libraries for later runs.
The data is looked for where package corpus looks. It prints a Markdown table, and
then each query on whose count the two disagree, with a graph that only one found.

Times are CPU. Those of simdb are of a whole process, which starts with no page in
memory and parses the queries. RDKit's are of its searches alone.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import tarfile
import time
from pathlib import Path

from rdkit import Chem, RDLogger
from rdkit.Chem import rdSubstructLibrary

CORPUS = Path(os.environ.get("SIMDB_CORPUS", Path(__file__).resolve().parents[2].parent / "shared"))
MOLECULES = CORPUS / "data" / "molecules"
SETS = ["fragments.smi", "leads.smi", "groups.smarts", "pains.smarts"]


def run(shell: str, work: Path, *words: str | Path) -> tuple[list[str], float]:
    """Returns the rows of a command, and its CPU time."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start = used()
    command: list[str | Path] = [shell, "--format", "json", work / "simdb", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=False, env=os.environ | {"GOMAXPROCS": "1"})
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    return done.stdout.splitlines(), used() - start


def prepare(shell: str, work: Path) -> rdSubstructLibrary.SubstructLibrary:
    """Stores in both libraries the molecules whose bonds and hydrogens they see alike."""
    work.mkdir(parents=True, exist_ok=True)
    sdf, stored = work / "molecules.sdf", work / "rdkit.bin"
    if not sdf.exists():
        with tarfile.open(MOLECULES / "substructure.tar.gz") as archive:
            archive.extractall(work, filter="data")
        left_out = set((work / "left-out.txt").read_bytes().split())
        with gzip.open(MOLECULES / "molecules-100k.sdf.gz") as source:
            records = source.read().split(b"$$$$\n")[:-1]
        sdf.write_bytes(b"".join(r + b"$$$$\n" for r in records if r[: r.index(b"\n")] not in left_out))
    if not (work / "simdb").exists():
        run(shell, work, "load", sdf)
    if stored.exists():
        return rdSubstructLibrary.SubstructLibrary(stored.read_bytes())
    holders = rdSubstructLibrary.MolHolder(), rdSubstructLibrary.PatternHolder(), rdSubstructLibrary.KeyFromPropHolder()
    library = rdSubstructLibrary.SubstructLibrary(*holders)
    for molecule in Chem.ForwardSDMolSupplier(str(sdf)):
        library.AddMol(molecule)
    stored.write_bytes(library.Serialize())
    return library


def compare(shell: str, work: Path, library: rdSubstructLibrary.SubstructLibrary, name: str, every: int) -> list[str]:
    """Prints the row of a set, and returns its disagreements."""
    lines = (work / name).read_text().splitlines()[::every]
    texts, smarts = [line.split()[0] for line in lines], name.endswith(".smarts")
    flag = "--smarts" if smarts else "--smiles"
    queries = [Chem.MolFromSmarts(text, mergeHs=True) if smarts else Chem.MolFromSmiles(text) for text in texts]
    start = time.process_time()
    theirs = [library.CountMatches(query, useChirality=False, numThreads=1) for query in queries]
    peer = time.process_time() - start

    batch, script = work / f"batch-{name}", work / "script.txt"
    batch.write_text("\n".join(lines))
    script.write_text("".join(f"match --count {flag} '{text}'\n" for text in texts))
    together, shared = run(shell, work, "match", "--count", "--file", batch)
    singly, alone = run(shell, work, "read", script)
    ours = [json.loads(row)["count"] for row in singly]
    if ours != [json.loads(row)["count"] for row in together]:
        raise SystemExit(f"{name}: a batch and single queries have different counts")

    differences = []
    for text, query, mine, other in zip(texts, queries, ours, theirs, strict=True):
        if mine != other:
            found = {row["id"]: row["smiles"] for row in map(json.loads, run(shell, work, "match", flag, text)[0])}
            places = library.GetMatches(query, useChirality=False, numThreads=1, maxResults=len(library))
            expected = {library.GetKeyHolder().GetKey(i): Chem.MolToSmiles(library.GetMol(i)) for i in places}
            example = min(((found | expected)[key] for key in found.keys() ^ expected.keys()), key=len)
            differences.append(f"- `{text}`: {mine} against {other}, as in `{example}`")
    each = 1000 / len(texts)
    print(f"| `{name}` | {len(texts) - len(differences)} of {len(texts)} | {peer * each:.1f} | ", end="")
    print(f"{alone * each:.2f} | {peer / alone:.1f} | {shared * each:.2f} | {peer / shared:.1f} |", flush=True)
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shell")
    parser.add_argument("work", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth query")
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_intermixed_args()
    RDLogger.DisableLog("rdApp.*")
    library = prepare(arguments.shell, arguments.work)
    print("| Set | Counts that agree | RDKit, ms a query | simdb, one by one | times faster | as a batch | times faster |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    differences = [d for name in arguments.sets for d in compare(arguments.shell, arguments.work, library, name, arguments.every)]
    print("", *differences, sep="\n")


if __name__ == "__main__":
    main()
