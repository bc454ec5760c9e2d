"""The Python side of bench-python. It prints its results as JSON.

valid SMILES              the molecules of a file that RDKit can read
serve DB                  for each line of a SMILES and perhaps a field, the seconds of its default top ten, and the ids
fast DB SMILES one|many   the seconds by the clock and of CPU to open DB on one thread, search for all, and close it
"""
import json
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import simdb


def valid(source: str) -> None:
    from rdkit import Chem, RDLogger

    RDLogger.DisableLog("rdApp.*")
    print(json.dumps([smiles for smiles in Path(source).read_text().split() if Chem.MolFromSmiles(smiles)]))


def serve(path: str) -> None:
    with simdb.open(path, readonly=True) as db:
        for line in sys.stdin:
            smiles, *fields = line.split()
            start = time.perf_counter()
            hits = db.search(smiles, fields=fields) if fields else db.search(smiles)
            print(json.dumps({"Seconds": time.perf_counter() - start, "IDs": [hit.id for hit in hits]}), flush=True)


def fast(path: str, source: str, calls: str) -> None:
    queries = Path(source).read_text().split()
    start, cpu = time.perf_counter(), sum(os.times()[:4])
    with simdb.open(path, readonly=True, threads=1, progress=False) as db:
        results = db.search_many(queries, mode="fast") if calls == "many" else [db.search(query, mode="fast") for query in queries]
    seconds = {"Wall": time.perf_counter() - start, "CPU": sum(os.times()[:4]) - cpu}  # which now has that of the child
    assert [len(hits) for hits in results] == [10] * len(queries)
    print(json.dumps(seconds))


commands: dict[str, Callable[..., None]] = {"valid": valid, "serve": serve, "fast": fast}
commands[sys.argv[1]](*sys.argv[2:])
