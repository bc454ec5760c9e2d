"""Times RDKit's RascalMCES on pairs of molecular graphs, for bench-ged.

Reads the pairs and a timeout as JSON, and prints RDKit's version and, for each
pair, the bonds in common, the CPU seconds and whether time ran out.
"""
import json
import sys
import time
from typing import TypedDict

import rdkit
from rdkit import Chem
from rdkit.Chem import rdRascalMCES


class Graph(TypedDict):
    Atoms: list[str]
    Bonds: list[tuple[int, int]]
    Orders: list[str]


def build(g: Graph) -> Chem.Mol:
    """Returns a molecule with the very labels that simdb compares."""
    mol = Chem.RWMol()
    for symbol in g["Atoms"]:
        mol.AddAtom(Chem.Atom(symbol))
    for (u, v), order in zip(g["Bonds"], g["Orders"], strict=True):
        mol.AddBond(u, v, Chem.BondType.names[order.upper()])
    mol.UpdatePropertyCache(strict=False)
    Chem.GetSymmSSSR(mol)
    return mol.GetMol()


task = json.load(sys.stdin)
options = rdRascalMCES.RascalOptions()
options.similarityThreshold = 0.0
options.completeAromaticRings = False
options.maxBondMatchPairs = 100_000
options.timeout = task["Seconds"]
answers = []
for pair in task["Pairs"]:
    a, b = build(pair[0]), build(pair[1])
    start = time.process_time()
    found = rdRascalMCES.FindMCES(a, b, options)
    seconds = time.process_time() - start
    answers.append({"Edges": len(found[0].bondMatches()) if found else 0, "Seconds": seconds, "Stopped": bool(found) and found[0].timedOut})
json.dump({"Version": rdkit.__version__, "Answers": answers}, sys.stdout)
