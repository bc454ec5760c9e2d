"""Judges, with RDKit, whether molecules keep their identity in simdb.

    PYTHON tools/bench-identity/identity.py SHELL [--release SHELL] [SECTION...]

SHELL is a built simdb-shell, which is driven as a user would. The sections
"upgrade" and "load" need that of a release with disk format 1 as well. The data
is looked for where package corpus looks. It prints Markdown tables.
"""

import argparse
import csv
import gzip
import itertools
import json
import os
import resource
import shutil
import statistics
import subprocess
import tarfile
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from rdkit import Chem, RDLogger

CORPUS = Path(os.environ.get("SIMDB_CORPUS", Path(__file__).resolve().parents[3] / "shared"))
MOLECULES = CORPUS / "data" / "molecules"
MILLION = MOLECULES / "molecules-1m.smi.gz"

Texts = dict[str, str | None]  # for each id, RDKit's canonical SMILES, if it reads the molecule


def run(shell: str, *words: str | Path) -> list[str]:
    """Runs a command, which may reject records, and returns its rows."""
    done = subprocess.run([shell, "--format", "json", *words], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        raise SystemExit(done.stderr)
    return done.stdout.splitlines()


def canonical(molecule: Chem.Mol | None) -> str | None:
    return None if molecule is None else str(Chem.MolToSmiles(molecule))


def read_smiles(path: str) -> Texts:
    with open(path) as lines:
        rows = (line.rstrip("\n").split("\t") for line in lines)
        return {row[1]: canonical(Chem.MolFromSmiles(row[0])) for row in rows}


def read_sdf(path: str | Path) -> list[str | None]:
    return [canonical(molecule) for molecule in Chem.SDMolSupplier(str(path))]


def read_table(path: str) -> list[dict[str, str]]:
    with open(path) as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def unpack(archive: str, folder: str) -> None:
    with tarfile.open(MOLECULES / archive) as files:
        files.extractall(folder, filter="data")


def report(what: str, right: int, of: int) -> None:
    print(f"| {what} | {right:,} of {of:,} | {100 * right / of:.3f}% |", flush=True)


def judge_exports(shell: str, db: str, what: str, truth: Texts) -> None:
    """Reports how many molecules RDKit reads back as it read them at first."""
    run(shell, db, "export", "out.smi")
    run(shell, db, "export", "out.sdf")
    smiles = read_smiles("out.smi")
    known = [name for name, text in truth.items() if text is not None]
    for form, ours in ("SMILES", smiles), ("SDF", dict(zip(smiles, read_sdf("out.sdf"), strict=True))):
        wrong = [name for name in known if ours.get(name) != truth[name]]
        report(f"{what}, exported as {form}", len(known) - len(wrong), len(known))
        if os.environ.get("VERBOSE"):
            for name in wrong:
                print("   ", name, truth[name], ours.get(name))


def classes(keys: Iterable[tuple[str, str | None]]) -> dict[str, frozenset[str]]:
    """Returns, for each id, all those that have its key."""
    members: defaultdict[str | None, set[str]] = defaultdict(set)
    for name, key in keys:
        members[key].add(name)
    return {name: frozenset(names) for names in members.values() for name in names}


def dedupe(shell: str, db: str, same: str, ids: Iterable[str]) -> dict[str, frozenset[str]]:
    groups = [json.loads(row)["ids"] for row in run(shell, db, "dedupe", "--same", same)]
    first = {name: group[0] for group in groups for name in group}
    return classes((name, first.get(name, name)) for name in ids)


def spellings(shell: str, _: str) -> None:
    unpack("identity.tar.gz", ".")
    truth: Texts = {row["id"]: row["smiles"] for row in read_table("spellings.tsv")}
    run(shell, "spellings.db", "load", "spellings.smi", "spellings.sdf")
    ours, right = dedupe(shell, "spellings.db", "molecule", truth), classes(truth.items())
    report("Spellings in just the right group", sum(ours[name] == right[name] for name in truth), len(truth))
    judge_exports(shell, "spellings.db", "Spellings", truth)


def pairs(shell: str, _: str) -> None:
    unpack("identity.tar.gz", ".")
    for table, same, one, other in ("salts", "parent", "salt", "parent"), ("tautomers", "tautomer", "one", "another"):
        rows = read_table(table + ".tsv")
        texts = {row["id"] + "-" + column: row[column] for row in rows for column in (one, other)}
        Path("pairs.smi").write_text("".join(f"{text}\t{name}\n" for name, text in texts.items()))
        run(shell, table + ".db", "load", "pairs.smi")
        ours = dedupe(shell, table + ".db", same, texts)
        keys = {row["id"]: Chem.MolToInchi(Chem.MolFromSmiles(row[other])) or row[other] for row in rows}
        together = sum(f"{row['id']}-{other}" in ours[f"{row['id']}-{one}"] for row in rows)
        report(f"Pairs of {table} in one group", together, len(rows))
        groups = set(ours.values())
        pure = sum(len({keys[name.split("-")[0]] for name in group}) == 1 for group in groups)
        report("Of their groups, those that hold no stranger", pure, len(groups))


def rows(shell: str, _: str) -> None:
    with gzip.open(MILLION, "rt") as lines:
        Path("rows.smi").write_text("".join(itertools.islice(lines, 100_000)))
    run(shell, "rows.db", "load", "rows.smi")
    judge_exports(shell, "rows.db", "The first 100,000 rows", read_smiles("rows.smi"))


def upgrade(shell: str, release: str) -> None:
    unpack("real-sdf.tar.gz", "real")
    files = sorted(Path("real").glob("*.sdf"))
    run(release, "real.db", "load", *files)
    run(release, "real.db", "train", "--budget", "30s")
    ids = [json.loads(row)["id"] for row in run(release, "real.db", "list")]
    Path("ids.txt").write_text("id\n" + "".join(name + "\n" for name in ids[::25]))

    def hits(program: str) -> list[tuple[str, str, float]]:
        found = (run(program, "real.db", "search", "--ids", "ids.txt", "--mode", mode) for mode in ("wl", "fast", "refined"))
        return [(hit["query"], hit["id"], hit["similarity"]) for hit in map(json.loads, itertools.chain(*found))]

    def counts(program: str) -> list[int]:
        stats = json.loads(run(program, "real.db", "stats")[0])
        return [stats[name] for name in ("graphs", "pairs", "generation")]

    before, held = hits(release), counts(release)
    report("Hits as the release's, in format 1", sum(a == b for a, b in zip(before, hits(shell), strict=True)), len(before))
    run(shell, "real.db", "load", *files)
    report("Hits as the release's, after a second load", sum(a == b for a, b in zip(before, hits(shell), strict=True)), len(before))
    now = [json.loads(row)["id"] for row in run(shell, "real.db", "list")]
    report("Ids that stand where they stood", sum(a == b for a, b in zip(ids, now, strict=False)), len(now))
    report("Counts of graphs, pairs and models that stay", sum(a == b for a, b in zip(held, counts(shell), strict=True)), len(held))

    truth: Texts = dict(zip(ids, itertools.chain(*map(read_sdf, files)), strict=True))  # no record repeats another
    judge_exports(shell, "real.db", "Its molecules", truth)


def load(shell: str, release: str) -> None:
    def seconds(program: str) -> float:
        shutil.rmtree("million.db", ignore_errors=True)
        start = resource.getrusage(resource.RUSAGE_CHILDREN)
        run(program, "million.db", "load", MILLION)
        end = resource.getrusage(resource.RUSAGE_CHILDREN)
        return end.ru_utime + end.ru_stime - start.ru_utime - start.ru_stime

    ours, theirs = zip(*((seconds(shell), seconds(release)) for _ in range(3)), strict=True)
    a, b = statistics.median(ours), statistics.median(theirs)
    print(f"| CPU to load the million, against the release | {a:.1f} s and {b:.1f} s | {a / b:.2f} times |")


def main() -> None:
    sections = {section.__name__: section for section in (spellings, pairs, rows, upgrade, load)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shell", type=os.path.abspath)
    parser.add_argument("--release", type=os.path.abspath)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(sections))
    options = parser.parse_intermixed_args()
    RDLogger.DisableLog("rdApp.*")
    print("| | Right | |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.sections or list(sections)[: None if options.release else 3]:
            sections[name](options.shell, options.release)


if __name__ == "__main__":
    main()
