import numpy as np
import pytest

from surefoot.control.loop import ControlLoop, Swap
from surefoot.perception.depth import DepthFrame
from surefoot.robots.state import TICK_S
from tests.support import CAMERA, make_bundle, make_state


def run(loop, ticks, command=(0, 0, 0), valid_fraction=None, first=0):
    answers = []
    for now_s in np.arange(first, first + ticks) * TICK_S:
        if command:
            loop.set_command(now_s, np.array(command, float))
        if valid_fraction is not None:
            loop.add_depth(loop.runner.bundle.hash, DepthFrame(now_s, np.ones((12, 16), np.float32), valid_fraction))
        answers.append(loop.tick(make_state(now_s), True, True))
    return answers


def test_commands_are_clamped_ramped_and_expire(tmp_path):
    loop = ControlLoop(make_bundle(tmp_path / "a"))
    run(loop, 5, (5, -5, 0))
    assert loop.command[0] == pytest.approx(0.2)
    run(loop, 45, (5, -5, 0), first=5)
    assert (loop.command.tolist(), loop.clamped) == ([1, -0.3, 0], True)
    run(loop, 40, None, first=50)
    assert not loop.command.any()


@pytest.mark.parametrize("valid_fraction", [None, 0.3])
def test_lost_depth_is_borne_for_the_blind_budget_only(tmp_path, valid_fraction):
    loop = ControlLoop(make_bundle(tmp_path / "a", camera=CAMERA))
    run(loop, 50, (0.5, 0, 0), 1.0)
    answers = run(loop, 40, (0.5, 0, 0), valid_fraction, first=50)
    assert [bool(answer.objection) for answer in answers] == [False] * 14 + [True] * 26
    assert not loop.command.any()
    assert answers[-1].targets.is_finite()


def test_a_swap_is_blended_in(tmp_path):
    loop, new = ControlLoop(make_bundle(tmp_path / "a")), make_bundle(tmp_path / "b", bias=2.0)
    loop.swap = Swap(new)
    answers = run(loop, 40)
    knees = np.array([answer.targets.position[3] for answer in answers])
    assert knees[-1] - knees[0] == pytest.approx(0.5)
    assert np.diff(knees).max() < 0.051
    assert answers[-1].bundle_hash == new.hash


def test_a_runner_slows_to_a_walkers_pace_before_it_hands_over(tmp_path):
    loop = ControlLoop(make_bundle(tmp_path / "a", commands={"forward": [0, 3], "lateral": [0, 0], "yaw": [-1, 1]}))
    run(loop, 80, (3, 0, 0))
    loop.swap = swap = Swap(make_bundle(tmp_path / "b"))
    run(loop, 60, (3, 0, 0), first=80)
    assert (loop.command[0], swap.share) == (1, 0)
    run(loop, 20, (3, 0, 0), first=140)
    assert (swap.finished, swap.refusal) == (True, "")


@pytest.mark.parametrize("after_ticks", [7, 20, 33])
def test_an_incoming_gait_clock_keeps_step_with_the_outgoing_one(tmp_path, after_ticks):
    terms = [{"term": "gait_sin"}, {"term": "gait_cos"}]
    slow, quick = (make_bundle(tmp_path / str(s), gait_clock={"period_s": s}, observations=terms) for s in (0.8, 0.64))
    loop = ControlLoop(slow)
    run(loop, after_ticks, (1, 0, 0))
    loop.swap = Swap(quick)
    run(loop, 12, (1, 0, 0), first=after_ticks)
    np.testing.assert_allclose(*(runner.inputs()["observation"] for runner in loop.runners), atol=0.1)


@pytest.mark.parametrize(
    ("settings", "refusal"), [({"bias": 100.0}, "torque limit"), ({"camera": CAMERA}, "no usable depth")]
)
def test_a_bad_swap_never_reaches_the_motors(tmp_path, settings, refusal):
    old = make_bundle(tmp_path / "a")
    loop = ControlLoop(old)
    loop.swap = swap = Swap(make_bundle(tmp_path / "b", **settings))
    answers = run(loop, 260)
    assert refusal in swap.refusal
    assert {answer.bundle_hash for answer in answers} == {old.hash}
    assert np.ptp([answer.targets.position for answer in answers], axis=0).max() == 0
