"""The operating cycle, from the remote alone."""

import signal

import psutil
import pytest
from sensor_msgs.msg import BatteryState, Imu, Joy

from surefoot.bags.report.analysis import analyse
from surefoot.control.status import Mode
from tests.bags.support import read, replayed
from tests.support import make_bundle

pytestmark = pytest.mark.heavy


def test_a_g1_is_armed_walked_up_stairs_swapped_sat_down_and_handed_back(rehearse):
    run = rehearse(course="stairs_up:rise=0.15,steps=6").launch(policies="g1-balance")
    for kind, topic in ((Joy, "joy"), (Imu, "imu/torso"), (BatteryState, "battery_state")):
        run.watch(kind, topic)
    run.press_until("L2+B", "damping")
    assert (run.robot["factory"], run.robot["commanded"]) == ("ai", False)

    run.arm("standing")
    assert (run.robot["factory"], run.robot["motors"], run.robot["hoisted"]) == ("", "stiff", True)
    run.arm("running")
    run.wait(lambda: run.pose[0] > 3.8, 15, lambda: run.sticks(turn=-run.pose[2] - 0.5 * run.pose[1])())
    run.press("B")
    run.until("stopping")
    assert run.height > 0.9 + 0.65
    assert run.latest["battery_state"].percentage == pytest.approx(0.9)
    assert {"joy", "imu/torso"} <= set(run.latest)

    for name in ("g1-balance", "g1-hike"):
        run.press("R1+Right")
        run.wait(lambda: f"now running {name}" in run.log)  # noqa: B023
    run.press("R1+Select")
    run.wait(lambda: "not at rest" in run.log)
    assert run.worst_tilt < 0.5
    run.press("R1+Down")
    run.until("damping", 12)
    assert run.status["reason"] == "the operator asked it to sit"
    assert run.height < 0.9 + 0.3
    run.press("R1+Select")
    run.wait(lambda: run.robot["factory"] == "ai")
    run.until("passive")
    assert run.robot["longest_hold_s"] <= 0.04


def test_a_go2_stands_up_and_lies_down(rehearse):
    run = rehearse(robot="go2").launch(policy="none")
    assert run.height > 0.25
    run.press_until("R1+Start", "standing_up")
    assert (run.robot["factory"], run.height < 0.15) == ("", True)
    run.until("standing", 4)
    run.pass_time(0.5)
    assert run.height > 0.27
    assert "policy" in run.call("arm").message
    run.press("R1+Down")
    run.until("damping", 3)
    assert run.height < 0.15
    assert run.worst_tilt < 0.3
    run.press("R1+Select")
    run.wait(lambda: run.robot["factory"] == "normal")


def test_a_go2_is_walked_up_stairs_and_laid_down(rehearse):
    run = rehearse(robot="go2", course="stairs_up:rise=0.15,steps=4").launch().arm("standing").arm("running")
    run.wait(lambda: run.pose[0] > 3.2, 10, lambda: run.sticks(0.8, -run.pose[2] - 0.5 * run.pose[1])())
    assert run.height > 0.6 + 0.2
    run.press("R1+Down")
    run.until("damping", 8)
    assert run.status["reason"] == "the operator asked it to sit"
    assert run.height < 0.6 + 0.15


def test_ctrl_c_at_full_speed_stops_and_sits_before_anything_exits(rehearse, tmp_path):
    run = rehearse().launch(record=True, bag=tmp_path / "bag").walk()
    run.pass_time(1, run.sticks(1.0))
    run.onboard.send_signal(signal.SIGINT)
    run.until("sitting_down", 8, run.sticks(1.0))
    assert run.worst_tilt < 0.5
    run.wait(lambda: run.robot["motors"] == "damping", 7)
    assert run.height < 0.3
    run.wait(lambda: run.onboard.poll() is not None)
    assert run.onboard.returncode == 0
    recording, result = read(tmp_path / "bag"), replayed(tmp_path / "bag")
    assert recording.statuses[-1][1].mode is Mode.DAMPING
    assert (result["ticks"] > 100, result["max_action_error"] <= 1e-5) == (True, True)
    assert (analyse(recording).findings, analyse(recording).unchecked) == ([], [])


def test_a_lost_terminal_kills_the_launcher_and_the_robot_still_sits_down(rehearse):
    run = rehearse().launch().walk()
    run.pass_time(1, run.sticks(1.0))
    launcher = psutil.Process(run.onboard.pid)
    for process in (*launcher.children(recursive=True), launcher):
        process.send_signal(signal.SIGHUP)
    run.until("sitting_down", 8, run.sticks(1.0))
    assert run.worst_tilt < 0.5
    run.wait(lambda: run.robot["motors"] == "damping", 7)
    assert run.height < 0.3


def test_a_dry_run_on_the_wall_clock_sends_nothing(rehearse, tmp_path):
    run = rehearse(lockstep=False).launch(dry_run=True, record=True, bag=tmp_path / "bag")
    run.wait(lambda: int(run.diagnostics["policy"]["ticks"]) > 50 and "Hz" in run.diagnostics["driver"]["depth"])
    run.wait(lambda: "standing up" in run.log, each=lambda: run.set(press="" if int(run.time_s) % 2 else "R1+Start"))
    run.pass_time(1)
    assert (run.robot["commanded"], run.robot["factory"]) == (False, "ai")
    recording = read(tmp_path / "bag")
    assert (recording.is_dry, recording.simulated, "motor_targets" in recording.topics) == (True, False, False)


def test_a_policy_that_needs_absent_joints_is_refused(rehearse, tmp_path):
    whole_body = make_bundle(tmp_path / "whole").path
    run = rehearse(variant=4).launch(policy=whole_body, policies="g1-hike")
    run.refusal("no policy that suits this robot")
    assert "drives waist_roll_joint, which this robot (mode_machine 4) lacks" in run.log
    run.press("R1+Right")
    run.wait(lambda: "now running g1-hike" in run.log)
    run.arm("standing")
    run.press("R1+Right")
    run.wait(lambda: "keeping g1-hike" in run.log)
    assert run.robot["motors"] == "stiff"


def test_with_no_realsense_the_cause_is_named_and_arming_is_refused(rehearse):
    run = rehearse()
    run.set(camera_hz=0)
    run.launch(camera="realsense").refusal("no usable depth")
    run.wait(lambda: "RealSense" in run.diagnostics.get("camera", {}).get("message", ""))


def test_another_drivers_topics_can_take_the_cameras_place(rehearse):
    run = rehearse().launch(camera="/camera/camera")
    run.wait(lambda: run.node.count_subscribers("/camera/camera/depth/image_rect_raw"))
    assert run.node.count_subscribers("/camera/camera/depth/camera_info") == 1
    assert run.node.count_subscribers("/camera/depth/image_rect_raw") == 0
