"""Compares `match` with RDKit's SubstructLibrary, on one thread each.

    PYTHON tools/bench-match/match.py WORK [--every N] [SET...]

The folder WORK keeps both libraries for later runs, and the programs that this builds.
The data is looked for where package corpus looks. It prints a Markdown table, and
then each query on whose count the two disagree, with a graph that only one found.

Times are the CPU of each library's calls, with the data in memory; in simdb's first
batch, they include reading it. The last column is the whole process of `match --file --count`.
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

CHECKOUT = Path(__file__).resolve().parents[2]
CORPUS = Path(os.environ.get("SIMDB_CORPUS", CHECKOUT.parent / "shared"))
MOLECULES = CORPUS / "data" / "molecules"
SETS = ["fragments.smi", "leads.smi", "groups.smarts", "pains.smarts"]


def output(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, cwd=CHECKOUT).stdout


def shell(work: Path, *words: str | Path) -> list[str]:
    return output(work / "simdb-shell", "--format", "json", work / "simdb", *words).splitlines()


def command_seconds(work: Path, queries: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    shell(work, "match", "--threads", "1", "--file", queries, "--count")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def prepare(work: Path) -> rdSubstructLibrary.SubstructLibrary:
    """Stores in both libraries the molecules whose bonds and hydrogens they see alike."""
    work.mkdir(parents=True, exist_ok=True)
    output("go", "build", "-o", work, "./tools/simdb-shell", "./tools/bench-match")
    sdf, stored = work / "molecules.sdf", work / "rdkit.bin"
    if not sdf.exists():
        with tarfile.open(MOLECULES / "substructure.tar.gz") as archive:
            archive.extractall(work, filter="data")
        left_out = set((work / "left-out.txt").read_bytes().split())
        with gzip.open(MOLECULES / "molecules-100k.sdf.gz") as source:
            records = source.read().split(b"$$$$\n")[:-1]
        sdf.write_bytes(b"".join(r + b"$$$$\n" for r in records if r[: r.index(b"\n")] not in left_out))
    if not (work / "simdb").exists():
        shell(work, "load", sdf)
    if stored.exists():
        return rdSubstructLibrary.SubstructLibrary(stored.read_bytes())
    holders = rdSubstructLibrary.MolHolder(), rdSubstructLibrary.PatternHolder(), rdSubstructLibrary.KeyFromPropHolder()
    library = rdSubstructLibrary.SubstructLibrary(*holders)
    for molecule in Chem.ForwardSDMolSupplier(str(sdf)):
        library.AddMol(molecule)
    stored.write_bytes(library.Serialize())
    return library


def compare(work: Path, library: rdSubstructLibrary.SubstructLibrary, name: str, every: int) -> list[str]:
    """Prints the row of a set, and returns its disagreements."""
    lines = (work / name).read_text().splitlines()[::every]
    texts, smarts = [line.split()[0] for line in lines], name.endswith(".smarts")
    flag = "--smarts" if smarts else "--smiles"
    queries = [Chem.MolFromSmarts(text, mergeHs=True) if smarts else Chem.MolFromSmiles(text) for text in texts]
    start = time.process_time()
    theirs = [library.CountMatches(query, useChirality=False, numThreads=1) for query in queries]
    peer = time.process_time() - start

    batch = work / f"batch-{name}"
    batch.write_text("\n".join(lines))
    report = json.loads(output(work / "bench-match", work / "simdb", batch))

    differences = []
    for text, query, mine, other in zip(texts, queries, report["Counts"], theirs, strict=True):
        if mine != other:
            found = {row["id"]: row["smiles"] for row in map(json.loads, shell(work, "match", flag, text))}
            places = library.GetMatches(query, useChirality=False, numThreads=1, maxResults=len(library))
            expected = {library.GetKeyHolder().GetKey(i): Chem.MolToSmiles(library.GetMol(i)) for i in places}
            example = min(((found | expected)[key] for key in found.keys() ^ expected.keys()), key=len)
            differences.append(f"- `{text}`: {mine} against {other}, as in `{example}`")
    each = 1000 / len(texts)
    times = [*reversed(report["Seconds"]), command_seconds(work, batch)]
    ours = " | ".join(f"{seconds * each:.2f} ({peer / seconds:.1f}×)" for seconds in times)
    print(f"| `{name}` | {len(texts) - len(differences)} of {len(texts)} | {peer * each:.1f} | {ours} |", flush=True)
    return differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take every Nth query")
    parser.add_argument("sets", nargs="*", default=SETS)
    arguments = parser.parse_intermixed_args()
    work = arguments.work.resolve()
    RDLogger.DisableLog("rdApp.*")
    library = prepare(work)
    print("| Set | Counts that agree | RDKit, ms a query | simdb, one by one | batch | first batch | command |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    differences = [d for name in arguments.sets for d in compare(work, library, name, arguments.every)]
    print("", *differences, sep="\n")


if __name__ == "__main__":
    main()
