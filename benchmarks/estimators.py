"""The REAL paper's Table VI for our estimators, with leg kinematics beside them.

The networks are trained here, alike and on the same samples, and then all read the same walks of `trail` in `field`.
"""

import argparse

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.scenarios import follow_the_course, stand_on
from surefoot.estimation.learned import LearnedVelocity
from surefoot.estimation.odometry import Odometer
from surefoot.geometry import Array
from surefoot.policy.bundle import Bundle, interfaces, load_bundle
from surefoot.policy.network import Network
from surefoot.robots.state import RobotState
from surefoot_training.algorithms.optimizer import Optimizer
from surefoot_training.export import to_onnx
from surefoot_training.models.estimator import VelocityNetwork, huber_gaussian_loss
from surefoot_training.recipe import load_recipe, stage_tasks
from surefoot_training.simulators.mujoco import MujocoSimulator
from surefoot_training.tasks.env import WalkingEnv

ENVS, TICKS, STEPS = 200, 1000, 2500
Walk = list[tuple[RobotState, Array]]


class NewestFrame(nn.Module):
    """Of (samples, channels, frames), as many frames again, all the newest."""

    def forward(self, series: Tensor) -> Tensor:
        return series[..., -1:].expand_as(series)


def make_networks(bundle: Bundle) -> dict[str, VelocityNetwork]:
    mlp, single, whole = (VelocityNetwork(bundle.spec) for _ in range(3))
    mlp.layers = nn.Sequential(
        NewestFrame(),
        nn.AdaptiveAvgPool1d(1),
        nn.Flatten(),
        *(nn.Linear(sum(mlp.widths), 256), nn.ELU(), nn.Linear(256, 192), nn.ELU(), nn.Linear(192, 6)),
    )
    single.layers.insert(0, NewestFrame())
    return {"MLP, one frame": mlp, "ResNet, one frame": single, "ResNet, 10 frames": whole}


def collect(bundle: Bundle) -> tuple[Tensor, Tensor]:
    recipe = load_recipe(bundle.spec.provenance["recipe"])
    task = list(stage_tasks(recipe).values())[-1]
    groups = ("policy", "depth", "estimator", "velocity")
    env = WalkingEnv(bundle.spec, task, ENVS, groups, MujocoSimulator, 0, recipe.policy.camera.render_every)
    env.ground.level = torch.randint_like(env.ground.level, task.terrain.levels)
    seen, obs = [], env.reset()
    for _ in range(TICKS):
        seen.append((obs["estimator"], obs["velocity"]))
        inputs = zip(obs["policy"].numpy()[:, None], obs["depth"].float().numpy()[:, None], strict=True)
        actions = [bundle.policy({"observation": row, "depth": depth})[0] for row, depth in inputs]
        obs = env.step(torch.from_numpy(np.vstack(actions)))[0]
    observations, velocities = zip(*seen, strict=True)
    return torch.cat(observations), torch.cat(velocities)


def fit(network: VelocityNetwork, observations: Tensor, velocities: Tensor) -> None:
    optimizer = Optimizer([network], 0.0, weight_decay=0.01)
    for step in range(STEPS):
        rows = torch.randint(len(observations), (512,))
        optimizer.set_rate(2e-3 * (1 - step / STEPS))
        optimizer.zero_grad()
        huber_gaussian_loss(*network(observations[rows]), velocities[rows]).backward()
        optimizer.step()


def walk_the_trail(bundle: Bundle, seed: int) -> Walk:
    stack = stand_on(bundle, "trail", "field", seed)
    return [(stack.state, stack.world.velocity_body) for _ in follow_the_course(stack)]


def errors(bundle: Bundle, walks: list[Walk], network: Network | None) -> tuple[float, float]:
    """The RMSE of the measurement alone, and after the filter."""
    squares = []
    for walk in walks:
        learned = LearnedVelocity(bundle.spec, network) if network else None
        odometer = Odometer(bundle.spec.description, learned)
        for state, truth in walk:
            odometer.update(state)
            squares.append(np.square([odometer.measured - truth, odometer.filter.velocity - truth]).sum(axis=1))
    alone, filtered = np.sqrt(np.mean(squares, axis=0))
    return alone, filtered


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="g1-hike")
    parser.add_argument("--walks", type=int, default=10)
    args = parser.parse_args()
    torch.manual_seed(0)
    bundle = load_bundle(args.policy)
    samples, shapes = collect(bundle), interfaces(bundle.spec)["estimator"]
    networks: dict[str, Network | None] = {}
    for name, network in make_networks(bundle).items():
        fit(network, *samples)
        networks[name] = Network(to_onnx(network, *shapes), name, *shapes)
    networks |= {"The bundle's own": bundle.estimator, "Leg kinematics": None}
    walks = [walk_the_trail(bundle, seed) for seed in range(args.walks)]
    print("| measurement | alone | with the EKF |\n|---|---|---|")
    for name, loaded in networks.items():
        print("| {} | {:.3f} | {:.3f} |".format(name, *errors(bundle, walks, loaded)))


if __name__ == "__main__":
    main()
