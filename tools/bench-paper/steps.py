"""Times training steps of the paper's teacher and student in PyTorch Geometric.

Reads graphs as JSON and prints the CPU seconds of a step of 128 pairs, on one
thread. Batches are collated before the clock starts, and the targets are random,
since their values cost nothing.
"""

import json
import random
import sys
import time
from collections.abc import Callable

import torch
import torch_geometric
from torch import Tensor, nn
from torch.nn import functional as F
from torch_geometric.data import Batch, Data
from torch_geometric.nn import GINConv, global_add_pool, global_mean_pool

WIDTHS, PAIRS, STEPS, WARM_UP = (64, 32, 16), 128, 100, 10


def bottleneck(width: int) -> nn.Module:
    return nn.Sequential(nn.Linear(width, width // 4), nn.ReLU(), nn.Linear(width // 4, width))


class Gate(nn.Module):
    def __init__(self, width: int, squash: Callable[[Tensor], Tensor] = torch.sigmoid) -> None:
        super().__init__()
        self.inside, self.squash = bottleneck(width), squash

    def forward(self, z: Tensor) -> Tensor:
        return z * (1 + self.squash(self.inside(z)))


class Encoder(nn.Module):
    def __init__(self, labels: int, teacher: bool) -> None:
        super().__init__()
        self.teacher = teacher
        self.layers = nn.ModuleList(
            GINConv(nn.Sequential(nn.Linear(i, d), nn.ReLU(), nn.Linear(d, d), nn.BatchNorm1d(d)), train_eps=True)
            for i, d in zip((labels,) + WIDTHS, WIDTHS)
        )
        self.gates = nn.ModuleList(Gate(d, torch.tanh) if teacher else nn.Identity() for d in WIDTHS)
        self.contexts = nn.ModuleList(nn.Linear(d, d, bias=False) for d in WIDTHS)

    def forward(self, graphs: Batch) -> list[Tensor]:
        x, levels = graphs.x, []
        for layer, gate, context in zip(self.layers, self.gates, self.contexts):
            x = layer(x, graphs.edge_index)
            if self.teacher or layer is not self.layers[-1]:
                x = x.relu()
            nodes = gate(x)
            c = context(global_mean_pool(nodes, graphs.batch)).tanh()
            attention = (nodes * c[graphs.batch]).sum(1, keepdim=True).sigmoid()
            levels.append(global_add_pool(attention * nodes, graphs.batch))
        return levels


class Teacher(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.encode, self.score = Encoder(labels, True), nn.Linear(16, 1)
        self.levels = nn.ModuleList(
            nn.Sequential(Gate(2 * d), nn.Linear(2 * d, 2 * d), nn.ReLU(), nn.Linear(2 * d, d // 2), nn.ReLU())
            for d in WIDTHS
        )
        self.across = nn.Sequential(Gate(56), nn.Linear(56, 16), nn.ReLU())

    def join(self, a: list[Tensor], b: list[Tensor]) -> Tensor:
        return self.across(torch.cat([fuse(torch.cat(uv, 1)) for fuse, uv in zip(self.levels, zip(a, b))], 1))


class Student(nn.Module):
    def __init__(self, labels: int) -> None:
        super().__init__()
        self.encode, self.score = Encoder(labels, False), nn.Linear(16, 1)
        self.fuse = nn.Sequential(Gate(224), nn.Linear(224, 112), nn.Linear(112, 16), nn.ReLU())

    def join(self, a: list[Tensor], b: list[Tensor]) -> Tensor:
        return self.fuse(torch.cat(a + b, 1))


def regression(model: Teacher | Student, joint: Tensor, target: Tensor) -> Tensor:
    return F.mse_loss(model.score(joint).sigmoid().squeeze(1), target, reduction="sum")


def decompose(model: Teacher | Student, first: Batch, second: Batch) -> tuple[Tensor, Tensor, Tensor]:
    a, b = model.encode(first), model.encode(second)
    joint = model.join(a, b)
    return joint, joint - model.join(a, a), joint - model.join(b, b)


def seconds_per_step(model: nn.Module, loss: Callable[[Batch, Batch, Tensor], Tensor], batches: list[list[Batch | Tensor]]) -> float:
    adam = torch.optim.Adam(model.parameters(), lr=1e-3, weight_decay=5e-4)
    for step, batch in enumerate(batches):
        if step == WARM_UP:
            start = time.process_time()
        adam.zero_grad()
        loss(*batch).backward()
        adam.step()
    return (time.process_time() - start) / STEPS


def main() -> None:
    torch.set_num_threads(1)
    records = json.load(sys.stdin)
    labels = sorted({label for r in records for label in r["Labels"]})
    graphs = [
        Data(
            x=F.one_hot(torch.tensor([labels.index(label) for label in r["Labels"]]), len(labels)).float(),
            edge_index=torch.tensor([[e[u] for e in r["Edges"] for u in ends] for ends in ("UV", "VU")], dtype=torch.long),
        )
        for r in records
    ]
    batches = [
        [Batch.from_data_list(random.sample(graphs, PAIRS)) for _ in "ab"] + [torch.rand(PAIRS)]
        for _ in range(WARM_UP + STEPS)
    ]
    teacher, student = Teacher(len(labels)), Student(len(labels))

    def teacher_loss(first: Batch, second: Batch, target: Tensor) -> Tensor:
        return regression(teacher, teacher.join(teacher.encode(first), teacher.encode(second)), target)

    def student_loss(first: Batch, second: Batch, target: Tensor) -> Tensor:
        with torch.no_grad():
            _, taught_a, taught_b = decompose(teacher, first, second)
        joint, a, b = decompose(student, first, second)
        first_order = F.smooth_l1_loss(a, taught_a) + F.smooth_l1_loss(b, taught_b)
        second_order = F.smooth_l1_loss((a - b).abs().sum(1), (taught_a - taught_b).abs().sum(1))
        return regression(student, joint, target) + first_order / 4 + second_order / 2

    times: dict[str, str | float] = {"Version": f"PyTorch Geometric {torch_geometric.__version__}"}
    times["Teacher"] = seconds_per_step(teacher, teacher_loss, batches)
    teacher.eval()
    times["Student"] = seconds_per_step(student, student_loss, batches)
    json.dump(times, sys.stdout)


main()
