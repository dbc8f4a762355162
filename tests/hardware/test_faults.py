"""What goes wrong on real robots, switched on in the stand-in. Deadlines are in its time."""

import signal

import psutil
import pytest

pytestmark = pytest.mark.heavy


def assert_stands(run):
    run.pass_time(2.5, run.sticks())
    assert abs(run.travel(0.7, run.sticks())) < 0.1
    assert run.worst_tilt < 0.6
    assert run.robot["motors"] == "stiff"


def assert_stops_until_armed(run, words, fault, cure):
    run.set(**fault)
    run.until("stopping", 1.0, run.sticks())
    assert words in run.status["reason"]
    assert_stands(run)
    assert not run.call("arm").success
    run.set(**cure)
    run.pass_time(1.2, run.sticks())
    assert run.mode == "stopping"
    run.pass_time(0.6)
    run.arm("running")
    assert run.travel(1.5, run.sticks()) > 0.3


def test_arming_waits_until_all_is_well(rehearse):
    run = rehearse()
    run.set(torso_imu_lost=True)
    run.launch().refusal("the torso IMU is silent")
    run.set(torso_imu_lost=False, camera_hz=15)
    assert "older than" in run.refusal("depth comes at 15 Hz")
    run.set(camera_hz=60, camera_delay_s=0.3)
    run.refusal("ms late")
    run.set(camera_delay_s=0.02, camera_hz=30, factory_stuck=True)
    run.pass_time(1.5)
    assert run.call("arm").success
    run.wait(lambda: "does not let go" in run.log)
    run.set(factory_stuck=False, rival=True)
    assert run.call("arm").success
    run.wait(lambda: "cannot arm: another program writes" in run.log)
    assert (run.mode, run.robot["commanded"]) == ("passive", False)

    run.set(rival=False, deaf=True)
    assert run.call("arm").success
    run.until("damping")
    assert "does not follow" in run.status["reason"]
    run.set(deaf=False)
    run.arm("standing")

    for degrees in (5.0, 10.0):
        run.set(camera_pitch_deg=degrees)
        run.pass_time(0.5)
        assert float(run.refusal("calibrate").split("pitch ")[1].split()[0]) == pytest.approx(degrees, abs=0.7)
    run.set(camera_pitch_deg=0.0, hoist_m=0.15)
    run.pass_time(1)
    assert float(run.refusal("Lower the robot").split("height ")[1].split()[0]) == pytest.approx(0.15, abs=0.03)
    run.set(hoist_m=0.0, camera_holes=1.0)
    run.pass_time(1)
    run.refusal("no usable depth")
    run.set(camera_holes=0.0)
    run.arm("running")


def test_faults_that_pass_stop_the_robot_until_it_is_armed_again(rehearse):
    run = rehearse().launch().walk()
    run.set(tick_offset_ms=2**32 - round(run.time_s * 1000) - 500, camera_holes=0.1)
    assert run.travel(1.5, run.sticks()) > 0.5
    assert float(run.diagnostics["depth"]["valid_fraction"]) == pytest.approx(0.89, abs=0.08)
    assert_stops_until_armed(run, "no usable depth", {"camera_hz": 0}, {"camera_hz": 60})
    assert "depth images have stopped" in run.log
    assert_stops_until_armed(run, "no usable depth", {"camera_frozen": True}, {"camera_frozen": False})
    assert_stops_until_armed(run, "no usable depth", {"camera_holes": 0.6}, {"camera_holes": 0.0})
    assert_stops_until_armed(run, "torso IMU", {"torso_imu_lost": True}, {"torso_imu_lost": False})
    assert_stops_until_armed(run, "another program", {"rival": True}, {"rival": False})

    run.set(tick_frozen=True)
    run.wait(lambda: run.robot["motors"] == "damping", 0.5)
    assert run.status["reason"] == "no valid state from the robot"


def test_a_stalled_viewer_changes_nothing_and_a_hot_motor_sits_the_robot_down(rehearse):
    run = rehearse().launch().walk()
    run.wait(run.stall_a_viewer())
    assert run.travel(3, run.sticks()) > 1
    run.set(casing_c=72)
    run.wait(lambda: "the casing of left_ankle_pitch_joint is at 70 C" in run.log, each=run.sticks())
    assert run.mode == "running"
    run.set(casing_c=90)
    run.until("sitting_down", 8, run.sticks())
    run.until("damping", 7)
    assert ("80 C" in run.status["reason"], run.height < 0.3) == (True, True)


def test_the_remotes_emergency_stop_works_while_inference_hangs(rehearse):
    run = rehearse().launch().walk()
    run.signal("policy", signal.SIGSTOP)
    run.wait(lambda: run.status["on_fallback"])
    assert_stands(run)
    run.press("L2+B")
    run.wait(lambda: run.robot["motors"] == "damping")
    assert run.robot["since_s"] - run.robot["pressed_s"] <= 0.02 + 1e-6
    assert run.robot["longest_hold_s"] <= 0.1


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "frozen"])
def test_the_watchdog_damps_when_the_driver_is_gone(rehearse, number):
    run = rehearse().launch().walk()
    (watchdog,) = psutil.Process(run.pid("driver")).children()
    watchdog.kill()
    run.until("stopping", 1)
    assert "watchdog" in run.status["reason"]
    run.arm("running")
    run.set(pace=0.1)  # the watchdog is not waited for
    run.signal("driver", number)
    run.wait(lambda: run.robot["motors"] == "damping")
    assert run.robot["longest_hold_s"] <= 0.1
    if number == signal.SIGSTOP:
        run.signal("driver", signal.SIGCONT)
        run.until("damping")
        run.pass_time(0.1)
        assert run.robot["motors"] == "damping"
        assert "the watchdog damped" in run.status["reason"]


@pytest.mark.parametrize(
    "number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL, signal.SIGSTOP], ids=lambda n: n.name
)
def test_the_robot_stays_up_as_node_after_node_is_lost(rehearse, number):
    run = rehearse().launch().walk()
    order = ["policy", "commander", "estimator", "depth", "proprioception"]
    first = [signal.SIGINT, signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP].index(number) * 2 % 5
    for node in order[first:] + order[:first]:
        run.signal(node, number)
        run.pass_time(1, run.sticks())
    run.wait(lambda: run.status["on_fallback"], each=run.sticks())
    assert_stands(run)
    assert run.robot["longest_hold_s"] <= 0.1
    if number in (signal.SIGINT, signal.SIGTERM):
        run.signal("driver", number)
        run.wait(lambda: run.robot["motors"] == "damping", 12)
        assert run.height < 0.3
