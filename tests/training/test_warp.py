import numpy as np
import pytest
import torch

from surefoot_training.recipe import load_recipe, policy_spec
from surefoot_training.simulators.base import Dynamics
from surefoot_training.simulators.mujoco import MujocoSimulator
from surefoot_training.tasks.tiles import make_tile

pytestmark = pytest.mark.heavy  # its kernels take minutes to compile

KINDS = ("rough", "rough", "rough", "stairs_up", "slope", "small_boxes")
SPOTS = (2.0, 3.0, 1.0, 0.5, 1.8, 0.0)


def crouch(simulator_type):
    """Robots land on each tile and bend their knees. Then they swap tiles, and do it again."""
    spec, rng, device = policy_spec(load_recipe("g1-quick")), np.random.default_rng(1), simulator_type.device
    terrains = [make_tile(kind, 0.7, 0, rng).terrain for kind in KINDS]
    assert sum(terrain.field is not None for terrain in terrains) >= 2
    dynamics = [
        Dynamics(0.4 + 0.2 * i, 2.0 * i, (0.01 * i, 0, 0), (0.7 + 0.1 * i,) * 29, (1.0,) * 29)
        for i in range(len(KINDS))
    ]
    simulator = simulator_type(spec, terrains, dynamics, len(KINDS), "full")
    ids = torch.arange(len(KINDS), device=device)
    under = np.mgrid[-0.2:0.2:9j, -0.2:0.2:9j].T
    spots = [
        (x, 0, terrain.height_at(np.add(under, (x, 0))).max() + 0.78)
        for x, terrain in zip(SPOTS, terrains, strict=True)
    ]
    starts = torch.tensor(spots).to(device, torch.float32)
    default = starts.new_tensor([joint.default for joint in spec.joints]).repeat(len(ids), 1)
    results = []
    for tiles in (ids, ids.roll(2)):
        simulator.reset(ids, tiles, starts[tiles], 0.1 * ids, default)
        simulator.push(starts.new_tensor([0.1, 0.0]).expand(len(ids), 2))
        for _ in range(15):
            simulator.step(1.2 * default, 0.004 * ids)
        results.append(vars(simulator.state()) | vars(simulator.view(ids)))
    return {name: torch.cat([result[name] for result in results]).cpu() for name in results[0]}


def test_warp_agrees_with_mujoco():
    from surefoot_training.simulators.warp import WarpSimulator

    expected, found = crouch(MujocoSimulator), crouch(WarpSimulator)
    assert expected["foot_force"][..., 2].sum(1).min() > 100
    tolerances = {"position": 0.01, "joint_position": 0.05, "foot_position": 0.01, "limb_ends": 0.02, "rotation": 0.03}
    errors = {name: float((found[name] - expected[name]).abs().max()) for name in tolerances}
    assert all(errors[name] < tolerance for name, tolerance in tolerances.items()), errors
    assert (found["foot_force"] - expected["foot_force"]).abs().median() < 5
