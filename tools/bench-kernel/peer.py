"""Times GraKeL's WL subtree kernel, for bench-kernel.

Arguments: a JSON file of graphs, the rounds, the repeats, and a file for the
matrix as raw float64. Prints GraKeL's version, the median CPU seconds, and the
process's status, which holds its peak memory.
"""
import json
import os
import statistics
import sys
import time

# Idle BLAS threads spin, which would count against GraKeL.
os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import grakel

source, rounds, repeats, target = sys.argv[1:]
with open(source) as f:
    graphs = [(dict(enumerate(g["Neighbors"])), dict(enumerate(g["Labels"]))) for g in json.load(f)]

seconds = []
for _ in range(int(repeats)):
    matrix = None
    start = time.process_time()
    matrix = grakel.WeisfeilerLehman(n_iter=int(rounds), normalize=False).fit_transform(graphs)
    seconds.append(time.process_time() - start)

print(grakel.__version__, statistics.median(seconds))
with open("/proc/self/status") as f:
    print(f.read())
assert matrix is not None
matrix.astype("<f8").tofile(target)
