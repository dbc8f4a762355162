import csv
import shutil

import numpy as np
import pytest

from surefoot.control.loop import Swap
from surefoot.errors import SurefootError
from surefoot.policy.bundle import load_bundle
from tests.bags.support import replayed, rewrite
from tests.support import ROOT, assert_short_error, figures, make_bundle, surefoot


def assert_exact(result, ticks):
    assert result["max_action_error"] <= 1e-5
    assert result["ticks"] >= ticks


def test_the_command_reproduces_the_actions_and_exports_them(g1_bag, tmp_path):
    result = figures(surefoot("replay", g1_bag, "--json", "--csv", tmp_path / "run.csv"))
    assert_exact(result, 340)
    assert (result["skipped_ticks"], result["policy"], result["moments"]) == (0, "g1-hike", [])
    first, *_, last = rows = list(csv.DictReader((tmp_path / "run.csv").open()))
    assert (len(rows), last["time_s"], last["mode"], last["command.forward"]) == (450, "8.9800", "running", "0.6")
    assert last["replayed.left_knee_joint"] == last["target.left_knee_joint"] != first["replayed.left_knee_joint"] == ""


def test_a_file_from_the_middle_of_a_run_starts_from_the_recorded_memory(go2_bag, g1_bag):
    assert_exact(replayed(go2_bag), 290)
    for bag in (go2_bag, g1_bag):
        result = replayed(bag / "run_1.mcap")
        assert_exact(result, 50)
        assert 0 < result["skipped_ticks"] < 100


@pytest.mark.parametrize("topic", ["joint_states", "imu/data", "depth/frames", "odom", "command"])
def test_observations_are_rebuilt_from_the_messages(go2_bag, tmp_path, topic):
    def nudge(index, message):
        if index < 300:
            return
        if topic == "joint_states":
            message.position = message.position + 0.01
        elif topic == "depth/frames":
            message.data = np.concatenate([message.data[:3], 0.9 * message.data[3:]])
        elif topic == "imu/data":
            message.angular_velocity.x += 0.1
        else:
            getattr(message.twist, "twist", message.twist).linear.x -= 0.1

    result = replayed(rewrite(go2_bag, tmp_path / "nudged", edits={topic: nudge}))
    assert result["max_action_error"] > 1e-3
    assert 5 <= result["first_difference_s"] <= 6.1


@pytest.mark.parametrize("topic", ["joint_states", "depth/frames", "odom", "policy/ticks"])
def test_after_a_lost_message_it_skips_to_the_next_snapshot(go2_bag, tmp_path, topic):
    result = replayed(rewrite(go2_bag, tmp_path / "holed", edits={topic: lambda index, _: index != 260}))
    assert_exact(result, 240)
    assert result["skipped_ticks"] > 0


def test_a_swap_and_the_guard_are_replayed(record, tmp_path):
    obstacles = []

    def swap_and_walk(stack):
        if round(stack.world.time_s, 2) == 2.5:
            stack.loop.swap = Swap(load_bundle("g1-hike"))
        obstacles.append(stack.loop.obstacle)
        return np.array([0.6, 0, 0])

    wall = tmp_path / "wall.yaml"
    wall.write_text("{boxes: [{x: [-3, 9], y: [-3, 3], top: 0}, {x: [2.2, 3], y: [-3, 3], top: 1}], goals: [[1, 0]]}")
    result = replayed(record("g1-wild", str(wall), seconds=8, each=swap_and_walk))
    assert any(obstacles)
    assert_exact(result, 200)
    assert (result["policy"], result["skipped_ticks"]) == ("g1-wild, g1-hike", 0)


@pytest.mark.parametrize("policy", ["g1-run", "g1-balance"])
def test_another_policy_shows_where_it_differs(g1_bag, policy):
    result = replayed(g1_bag, policy)
    assert (result["policy"], result["differing_ticks"]) == (policy, result["ticks"])
    assert result["joints"][0]["rms_rad"] > result["joints"][-1]["rms_rad"] > 0.01
    assert len({moment["time_s"] // 1 for moment in result["moments"]}) == 5


def test_with_no_ticks_inputs_are_paired_by_time_and_it_says_so(g1_bag, tmp_path):
    result = replayed(rewrite(g1_bag, tmp_path / "plain", ["policy/ticks"]))
    assert "paired by time" in result["inputs"]
    assert result["ticks"] > 340
    assert result["joints"] == [] or result["joints"][0]["rms_rad"] < 0.02


def test_what_is_missing_is_named(g1_bag, tmp_path):
    with pytest.raises(SurefootError, match="it has no /depth/frames"):
        replayed(rewrite(g1_bag, tmp_path / "blind", ["depth/frames", "depth/policy_image"]))
    assert_short_error(surefoot("replay", g1_bag, "--policy", "go2-parkour"), "for the go2")


def test_the_bag_holds_its_policy_and_another_recorders_needs_it_named(record, tmp_path):
    own = make_bundle(tmp_path / "own")
    bag = record(str(own.path), "flat", seconds=2.6)
    moved = shutil.move(own.path, tmp_path / "moved")
    assert_exact(replayed(bag), 20)
    bare = rewrite(bag, tmp_path / "bare")
    assert_short_error(surefoot("replay", bare), own.hash, "--policy")
    assert_exact(figures(surefoot("replay", bare, "--policy", moved, "--json")), 20)


def test_a_format_1_bag_replays():
    result = replayed(ROOT / "tests/stored/bag-1")
    assert result["ticks"] > 10
    assert result["max_action_error"] < 1e-3  # another processor rounds differently
