"""Times networkx's exact edit distance on graphs with coordinates, for bench-ged.

Reads the costs and the pairs as JSON, and prints networkx's version, the CPU
seconds and the distances.
"""
import json
import math
import os
import sys
import time

# Idle BLAS threads spin, which would count against networkx.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import networkx

task = json.load(sys.stdin)
costs: dict[str, float] = task["Costs"]


def build(vectors: list[list[float]], edges: list[list[int]]) -> networkx.Graph:
    g = networkx.Graph()
    g.add_nodes_from((v, {"at": at}) for v, at in enumerate(vectors))
    g.add_edges_from(edges)
    return g


def distance(a: networkx.Graph, b: networkx.Graph) -> float:
    return float(networkx.graph_edit_distance(
        a, b,
        node_subst_cost=lambda x, y: costs["node-vector"] * math.dist(x["at"], y["at"]),
        node_del_cost=lambda _: costs["node-delete"], node_ins_cost=lambda _: costs["node-insert"],
        edge_del_cost=lambda _: costs["edge-delete"], edge_ins_cost=lambda _: costs["edge-insert"]))


pairs = [[build(g.get("vectors", []), g.get("edges", [])) for g in pair] for pair in task["Pairs"]]
distance(*pairs[0])  # imports scipy
start = time.process_time()
distances = [distance(a, b) for a, b in pairs]
json.dump({"Version": networkx.__version__, "Seconds": time.process_time() - start, "Distances": distances}, sys.stdout)
