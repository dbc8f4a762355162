import numpy as np
import pytest

from benchmarks.scenarios import drive, is_up, stand_on
from surefoot.control.loop import Swap
from surefoot.perception.depth import Intrinsics
from surefoot.robots import G1
from surefoot.sim.evaluate import evaluate
from tests.support import figures, surefoot


@pytest.mark.parametrize("course", ["stairs_up:rise=0.23", "stairs_down:rise=0.23"])
def test_the_authors_policy_takes_stairs(hiking, course):
    result = evaluate(hiking.path, course, trials=4)
    assert result["success_rate"] == 1
    assert 0.4 < result["mean_speed"] < 0.8
    assert result["velocity_rmse"] < 0.15


def test_the_authors_policy_falls_into_a_gap(hiking):
    result = evaluate(hiking.path, "gap:width=0.5", trials=3)
    assert (result["success_rate"], result["falls"], result["mean_time_s"]) == (0, 3, None)


@pytest.mark.parametrize("name", ["unitree", "holosoma"])
def test_blind_policies_walk_on_the_flat(request, name):
    assert evaluate(request.getfixturevalue(name).path, "flat", trials=3)["success_rate"] == 1


def test_eval_repeats_itself_on_any_number_of_cores(holosoma, monkeypatch):
    printed = figures(
        surefoot("eval", "--policy", holosoma.path, "--course", "flat", "--condition", "field", "--trials", 4, "--json")
    )
    monkeypatch.setattr("os.sched_getaffinity", lambda _: {0})
    assert evaluate(holosoma.path, "flat", "field", trials=4) == printed
    assert evaluate(holosoma.path, "flat", "field", trials=4, seed=1)["torque_rms"] != printed["torque_rms"]


def test_a_stop_counts_as_a_failure(hiking):
    result = evaluate(hiking.path, "stairs_up", "blind", trials=1)
    assert (result["success_rate"], result["stops"]) == (0, 1)
    assert "depth" in result["failures"][0]["cause"]


def test_swaps_between_unlike_policies_keep_the_robot_up(hiking, unitree, holosoma):
    stack = stand_on(hiking, "flat:length=100", camera=Intrinsics.from_fov(64, 36, G1.camera.fov_deg))
    for bundle in (unitree, holosoma, hiking, holosoma, unitree, hiking):
        stack.loop.swap = swap = Swap(bundle)
        drive(stack, 2.5, 0.5)
        assert is_up(stack)
        assert (swap.finished, swap.refusal, stack.loop.runner.bundle) == (True, "", bundle)
    assert np.hypot(*stack.world.pose[:2]) > 5
