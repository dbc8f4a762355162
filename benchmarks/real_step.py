"""Times one step of the REAL student in ONNX Runtime, beside networks that read a window of frames."""

import argparse
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from surefoot.policy.bundle import load_bundle
from surefoot.policy.network import Network
from surefoot_training.export import to_onnx
from surefoot_training.models.student import Student
from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer

WINDOWS = (10, 50, 150)
STEPS = 2000


class Windowed(nn.Module):
    """The student from an empty state, as the paper runs it."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = student
        student.start(1)

    def forward(self, observation: Tensor, depth: Tensor) -> tuple[Tensor]:
        student, first = self.student, torch.zeros(1, len(observation))
        actions, _, _ = student.think(observation, student.encoder(depth), first, student.state)
        return (actions[:, -1],)


class Transformer(nn.Module):
    """Attention in the place of each Mamba block. It is given earlier frames already encoded, which favours it."""

    def __init__(self, student: Student, ticks: int) -> None:
        super().__init__()
        self.student, width = student, student.embed.out_features
        self.place = nn.Parameter(torch.randn(ticks, width))
        self.blocks = nn.Sequential(
            *(nn.TransformerEncoderLayer(width, 4, width // 8, 0, batch_first=True) for _ in student.blocks)
        )

    def forward(self, observation: Tensor, depth: Tensor, earlier: Tensor) -> tuple[Tensor, Tensor]:
        token = self.student.fuse(observation, self.student.encoder(depth))
        newest = self.blocks((torch.cat([earlier, token]) + self.place)[None])[:, -1]
        return self.student.head(torch.cat([newest, observation], 1)), token


def untrained_student(recipe: str) -> Student:
    return Trainer(load_recipe(recipe), Path("/nonexistent")).networks.policy


def windowed(student: Student, policy: Network) -> Network:
    inputs = {name: (WINDOWS[0], *policy.inputs[name][1:]) for name in ("observation", "depth")}
    shapes = inputs, {"action": policy.outputs["action"]}
    return Network(to_onnx(Windowed(student), *shapes), "", *shapes)


def milliseconds(*networks: Network) -> str:
    rng, times = np.random.default_rng(0), []
    given = [{name: rng.random(shape, np.float32) for name, shape in network.inputs.items()} for network in networks]
    for _ in range(STEPS):
        started = time.perf_counter()
        for network, inputs in zip(networks, given, strict=True):
            network(inputs)
        times.append(1e3 * (time.perf_counter() - started))
    return " | ".join(f"{value:.2f}" for value in np.percentile(times, (50, 99)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="go2-parkour")
    parser.add_argument("--recipe", default="go2-parkour", help="that made it")
    args = parser.parse_args()
    bundle, student = load_bundle(args.policy), untrained_student(args.recipe)
    inputs, action = bundle.policy.inputs, {"action": bundle.policy.outputs["action"]}

    def row(name: str, ticks: object, blocks: nn.Module, network: Network) -> None:
        weights = sum(weight.numel() for weight in blocks.parameters())
        print(f"| {name} | {ticks} | {weights:,} | {milliseconds(network, bundle.estimator)} |", flush=True)

    print("| backbone | ticks of history | its weights | median, ms | p99, ms |\n|---|---|---|---|---|")
    row("Mamba, with its state carried", "any", student.blocks, bundle.policy)
    row("Mamba, run over a window", WINDOWS[0], student.blocks, windowed(student, bundle.policy))
    for ticks in WINDOWS:
        model, width = Transformer(student, ticks), student.embed.out_features
        given = {name: inputs[name] for name in ("observation", "depth")} | {"earlier": (ticks - 1, width)}
        shapes = given, action | {"token": (1, width)}
        row("Transformer", ticks, model.blocks, Network(to_onnx(model, *shapes), "", *shapes))


if __name__ == "__main__":
    main()
