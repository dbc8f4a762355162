"""Depth work that is done between ticks, or kept from one to the next, changes no result."""

import numpy as np
import onnxruntime
import pytest

from surefoot.policy.bundle import BundleFiles, load_bundle
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.terrain.catalog import plan_course
from tests.support import all_inputs


def walk(bundle, course, ticks):
    rng = np.random.default_rng(0)
    stack = Lockstep(bundle, plan_course(course).build(rng, 0.0), get_condition("sensors"), rng)
    stack.stand_up()
    return stack, (stack.tick(np.array([0.5, 0, 0])) for _ in range(ticks))


@pytest.mark.parametrize("policy", ["go2-parkour", "a1-nvm"])
def test_a_held_frame_is_encoded_once_and_gives_the_whole_networks_action(policy, monkeypatch):
    bundle, encoded, steps = load_bundle(policy), [], []
    whole = onnxruntime.InferenceSession(BundleFiles.read(policy).models["policy"])
    stack, ticks = walk(bundle, "flat", 30)
    runner, see, act = stack.loop.runner, bundle.policy.see, stack.loop.runner.act

    def checked(now_s):
        expected, targets = whole.run(["action"], all_inputs(runner, now_s))[0][0], act(now_s)
        steps.append(np.abs(runner.last_step()["action"] - expected).max())
        return targets

    monkeypatch.setattr(bundle.policy, "see", lambda depth: encoded.append(see(depth)) or encoded[-1])
    monkeypatch.setattr(runner, "act", checked)
    list(ticks)
    assert (len(steps), max(steps) < 1e-5) == (30, True)
    assert len(encoded) in (6, 7)
    assert "depth" not in encoded[0]


@pytest.mark.parametrize(("policy", "course"), [("g1-hike", "platform:height=0.9"), ("go2-parkour", "flat")])
def test_anticipating_changes_no_target(policy, course, monkeypatch):
    def run(anticipates):
        stack, ticks = walk(load_bundle(policy), course, 150)
        add = stack.loop.add_depth
        if anticipates:
            monkeypatch.setattr(stack.loop, "add_depth", lambda *frame: (add(*frame), stack.loop.anticipate()))
        return [(stack.targets.position.tolist(), stack.loop.obstacle) for _ in ticks]

    plain = run(False)
    assert run(True) == plain
    assert ("a wall" in plain[-1][1]) == (course != "flat")
