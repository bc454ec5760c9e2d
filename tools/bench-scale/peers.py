"""Times the fingerprint peers for bench-scale, and prints the result as JSON.

parse SDF                    CPU seconds that RDKit takes to read a gzipped SDF
index SMILES FILE            builds FPSim2's file, and prints its CPU seconds
search FILE QUERIES          CPU seconds of FPSim2's top ten for all the queries
"""
import gzip
import sys
import time
from collections.abc import Callable

from rdkit import Chem, RDLogger

RDLogger.DisableLog("rdApp.*")


def smiles(path: str) -> list[str]:
    with open(path) as lines:
        return [line.split()[0] for line in lines]


def parse(path: str) -> float:
    start = time.process_time()
    with gzip.open(path) as stream:
        for _ in Chem.ForwardSDMolSupplier(stream):
            pass
    return time.process_time() - start


def index(source: str, path: str) -> float:
    from FPSim2.io import create_db_file

    start = time.process_time()
    molecules = [[text, number] for number, text in enumerate(smiles(source))]
    create_db_file(molecules, path, "smiles", "Morgan", {"radius": 2, "fpSize": 2048})
    return time.process_time() - start


def search(path: str, source: str) -> float:
    from FPSim2 import FPSim2Engine

    engine, queries = FPSim2Engine(path), smiles(source)
    engine.top_k(queries[0], k=10, threshold=0.0, n_workers=1)
    start = time.process_time()
    for query in queries:
        assert len(engine.top_k(query, k=10, threshold=0.0, n_workers=1)) == 10
    return time.process_time() - start


commands: dict[str, Callable[..., float]] = {"parse": parse, "index": index, "search": search}
print(commands[sys.argv[1]](*sys.argv[2:]))
