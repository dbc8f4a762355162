import numpy as np
import torch
from torch import nn

from surefoot.policy.bundle import interfaces, write_bundle
from surefoot.policy.runner import PolicyRunner
from surefoot_training.export import to_onnx
from tests.support import CAMERA, STILL, all_inputs, make_spec, make_state


class Remembering(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.normaliser, self.eye = nn.BatchNorm1d(size), nn.Conv2d(3, 4, 3, stride=2)
        self.memory, self.head = nn.GRUCell(size + 4 * 5 * 7, 16), nn.Linear(16, 29)
        self.normaliser(2 * torch.randn(64, size) + 1)

    def forward(self, observation, depth, hidden):
        hidden = self.memory(torch.cat([self.normaliser(observation), self.eye(depth).relu().flatten(1)], 1), hidden)
        return self.head(hidden), hidden


def test_a_recurrent_cnn_with_a_normaliser_runs_as_in_torch_for_200_steps(tmp_path):
    torch.manual_seed(0)
    spec = make_spec(camera=CAMERA, recurrent=[{"name": "hidden", "shape": (1, 16)}])
    module, rng, hidden = Remembering(spec.size(spec.observations)), np.random.default_rng(0), torch.zeros(1, 16)
    runner = PolicyRunner(write_bundle(tmp_path / "a", spec, {"policy": to_onnx(module, *interfaces(spec)["policy"])}))
    for now_s in 0.02 * np.arange(200):
        runner.depth.add(now_s, rng.random(spec.camera.shape, np.float32))
        runner.observe(make_state(now_s, joint_position=rng.normal(size=29)), STILL, STILL)
        inputs = {name: torch.tensor(value, dtype=torch.float32) for name, value in all_inputs(runner, now_s).items()}
        with torch.no_grad():
            action, hidden = module(inputs["observation"], inputs["depth"], hidden)
        np.testing.assert_allclose(
            runner.act(now_s).position, runner.rest.position + 0.25 * action[0].numpy(), atol=1e-5
        )
