"""Isaac Lab runs in an environment of its own, so each test starts a process there."""

import subprocess

import pytest
import torch

from surefoot_training.checkpoint import Checkpoint
from tests.support import ROOT, figures, surefoot, without_ros
from tests.training import probe

pytestmark = pytest.mark.heavy

SMALL = """\
extends: hiking-walk
task: {terrain: {levels: 1, variants: 1}}
stages: {hike: {steps: 12, epochs: 1, style: {batch: 16, batches: 1}}}
benchmark: [{course: flat}]
trials: 1
"""
SMALL_GO2 = """\
extends: real-cpu
task: {terrain: {levels: 1, variants: 1}}
stages:
  {teach: {steps: 12, minibatches: 1}, leap: null, harden: null, polish: null, estimate: null, gate: null,
   copy: {steps: 12, batch: 24, batches: 1, buffer: 1000}}
benchmark: []
"""
SMALL_A1 = """\
extends: nvm
task: {terrain: {levels: 1, variants: 1}}
stages:
  teach: {steps: 12, minibatches: 1, epochs: 1, style: {batch: 16, batches: 1}}
  copy: {steps: 12, batch: 20, batches: 1, buffer: 200}
benchmark: []
"""


def run(*command, cwd):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, env=without_ros(), cwd=cwd)
    assert result.returncode == 0, result.stderr[-3000:]
    return result


def test_it_agrees_with_mujoco_and_g1_hike_climbs_its_stairs(pytestconfig, tmp_path):
    python = pytestconfig.environments["isaaclab"] / "python"
    run(python, "-m", probe.__name__, "isaaclab", tmp_path / "found.pt", 10, cwd=ROOT)
    found, (expected, expected_of_many) = torch.load(tmp_path / "found.pt"), probe.both_states("mujoco")
    assert found["climbed"] >= 9
    state, many = found["states"]
    for group, values in expected["first"].items():
        torch.testing.assert_close(state["first"][group], values, atol=1e-3, rtol=0)
    for name, tolerance in (("position", 0.01), ("foot_position", 0.01), ("joint_position", 0.08)):
        torch.testing.assert_close(state[name], expected[name], atol=tolerance, rtol=0)
    for group, tolerance in (("policy", 0.1), ("teacher", 0.1), ("depth", 0.02)):
        assert (many["later"][group] - expected_of_many["later"][group]).abs().float().quantile(0.98) < tolerance
    for name, value in expected_of_many["rewards"].items():  # some count contacts, and so need the 0.1
        if name.startswith("reward/"):
            assert many["rewards"][name] == pytest.approx(value, rel=0.25, abs=0.1), name


def test_hiking_walk_trains_exports_and_runs_in_the_control_loop(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL)
    command = ("train", "small.yaml", "--sim", "isaaclab", "--envs", 4, "--iterations", 3, "--json")
    result = figures(run(ROOT / "run", *command, cwd=tmp_path))
    assert (result["steps"], result["benchmark"][0]["falls"]) == (3 * 4 * 12, 1)
    assert figures(surefoot("eval", "--policy", result["bundle"], "--course", "flat", "--trials", 1, "--json"))["falls"]


@pytest.mark.parametrize("recipe", [SMALL_GO2, SMALL_A1], ids=["go2", "a1"])
def test_the_quadrupeds_train_there_too(tmp_path, recipe):
    (tmp_path / "small.yaml").write_text(recipe)
    command = ("train", "small.yaml", "--sim", "isaaclab", "--envs", 4, "--iterations", 1, "--json")
    assert figures(run(ROOT / "run", *command, cwd=tmp_path))["steps"] == 2 * 4 * 12


def test_isaac_labs_own_command_finds_the_task_and_resumes_it(tmp_path):
    (tmp_path / "small.yaml").write_text(SMALL)
    command = [ROOT / "run", "isaaclab", "train", "--rl_library", "rsl_rl", "--task", "Surefoot-Hiking-Walk-G1"]
    command += ["--device", "cuda:0" if torch.cuda.is_available() else "cpu"]
    command += ["--num_envs", 4, "--max_iterations", 1, "env.recipe=small.yaml", "agent.num_steps_per_env=12"]
    run(*command, cwd=tmp_path)
    (first,) = (tmp_path / "logs/rsl_rl/hiking-walk").iterdir()
    run(*command, "--checkpoint", first / "model_0.pt", cwd=tmp_path)
    (second,) = set(first.parent.iterdir()) - {first}
    assert [Checkpoint.load(folder).iterations for folder in (first, second)] == [{"hike": 1}, {"hike": 2}]
