import resource
import signal
import subprocess
import sys

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

from rosbags.rosbag2 import Reader

from surefoot.bags.topics import RAW_DEPTH, RECORDED
from tests.bags.support import findings, read, replayed
from tests.stack.test_swap import assert_walking, walker


def test_a_killed_recorder_leaves_a_bag_that_replays_through_a_swap(launch, tmp_path):
    bag = tmp_path / "bag"
    stack = launch(record=True, bag=bag, raw_depth=True, split_mb=3, namespace="lab").until_running()
    assert "successful" in stack.set_parameter("/lab/policy", "policy", "g1-wild", walker(stack))
    stack.pass_time(2, walker(stack))
    killed_s = stack.time_s
    stack.signal("recorder", signal.SIGKILL)
    assert_walking(stack, "g1-wild")

    recording, result = read(bag), replayed(bag)
    assert recording.keys[-1] * 1e-6 > killed_s - 1
    unused = {"joy", "goal_pose", "battery_state"}
    assert recording.topics == {*RECORDED, RAW_DEPTH} - unused
    with Reader(bag) as reader:
        assert sum(1 for _ in reader.messages()) >= reader.message_count > 3000
    assert (result["policy"], result["max_action_error"] <= 1e-5) == ("g1-hike, g1-wild", True)
    assert result["ticks"] > 150
    assert replayed(bag, "g1-run")["depth"] == RAW_DEPTH
    assert findings(bag) == []


@pytest.mark.heavy
def test_neither_a_stalled_viewer_and_recorder_nor_a_full_disk_disturbs_control(launch, tmp_path):
    stack = launch(record=True, bag=tmp_path / "bag", viewer=True, port=18280)
    stack.until_running().wait(lambda: "open http" in stack.log and "recorder" in stack.diagnostics)
    with stack.suspended("viewer", "recorder"):
        assert_walking(stack, "g1-hike")
    assert_walking(stack, "g1-hike")
    # No file of the recorder's can grow now, as on a full disk.
    resource.prlimit(
        stack.pid("recorder"), resource.RLIMIT_FSIZE, ((tmp_path / "bag/bag_0.mcap").stat().st_size + 10**6,) * 2
    )
    stack.wait(lambda: int(stack.diagnostics["recorder"]["dropped"]) > 0, each=walker(stack))
    assert "recording has stopped" in stack.diagnostics["recorder"]["message"]
    assert_walking(stack, "g1-hike")
    assert replayed(tmp_path / "bag")["max_action_error"] <= 1e-5


@pytest.mark.heavy
def test_a_recorder_that_joins_mid_run_disturbs_nothing_and_gets_the_policys_memory(launch, tmp_path):
    stack = launch(robot="go2").until_running()
    stack.pass_time(1, walker(stack))
    command = [sys.executable, "-m", "surefoot.nodes.recorder", "--ros-args", "-p", f"bag:={tmp_path / 'bag'}"]
    with subprocess.Popen(command, env=stack.env) as recorder:
        try:
            stack.wait(lambda: "recorder" in stack.diagnostics, each=walker(stack))
            assert_walking(stack, "go2-parkour")
        finally:
            recorder.kill()
    result = replayed(tmp_path / "bag")
    assert (result["ticks"] > 25, result["max_action_error"] <= 1e-5) == (True, True)
