"""The operating cycle, on an injected clock. tests/hardware runs it through the real SDK."""

from dataclasses import replace

import numpy as np
import pytest

from surefoot.control.status import Mode
from surefoot.control.supervisor import Supervisor
from surefoot.errors import SurefootError
from surefoot.hardware.calibration import Calibration
from surefoot.hardware.driver import Driver, Motors
from surefoot.hardware.reading import Reading
from surefoot.hardware.realsense import choose, explain
from surefoot.hardware.remote import Remote
from surefoot.hardware.ticker import Ticker
from surefoot.hardware.variants import absent_joints
from surefoot.robots import G1
from surefoot.robots.state import TICK_S, MotorCommand
from tests.support import make_bundle, make_spec, make_state
from tests.unit.test_supervisor import REST


class Bench:
    """Stands in for the state topic, the motors, the watchdog and the factory controller."""

    is_ready, has_damped = True, False

    def __init__(self, fallback=None, **calibration):
        self.now_s, self.written, self.calls, self.said = 0.0, [], [], []
        self.reading = Reading(make_state(), np.zeros(29), np.full(29, 30), np.full(29, 30), 90, Remote(), 5, 0)
        self.supervisor, motors = Supervisor(G1, fallback), Motors(self, self, self)
        calibration = Calibration(robot="g1", **calibration)
        self.driver = Driver(G1, self, self.reading, motors, self.supervisor, calibration, self.said.append)
        self.driver.policy = make_spec()
        self.tick()

    def wait(self, now_s, _patience_s):
        return self.reading

    def saw_command(self):
        return False

    def write(self, targets):
        self.written.append(targets)

    def beat(self, now_s, driving):
        return self.has_damped

    def release(self):
        self.calls.append("release")

    def tick(self, count=1, answering=True, **changes):
        self.reading = replace(self.reading, **changes)
        for _ in range(count):
            self.now_s += TICK_S
            self.driver.poll(self.now_s)
            self.state = self.driver.tick(self.now_s)
            if self.state and answering:
                self.driver.answer(self.now_s, MotorCommand(self.now_s, "hash", REST))

    def press(self, *buttons):
        self.tick(remote=Remote(held=frozenset(buttons)))
        self.tick(remote=Remote())

    def reach(self, mode):
        while self.mode is not mode:
            if self.mode in (Mode.PASSIVE, Mode.STANDING) and not self.driver.is_busy:
                self.press("R1", "Start")
            elif self.mode is Mode.RUNNING:
                self.press(*(["B"] if mode is Mode.STOPPING else ["R1", "Down"]))
            self.tick()
            assert not self.said
        return self

    @property
    def mode(self):
        return self.supervisor.status.mode


@pytest.mark.parametrize("mode", [Mode.STANDING_UP, Mode.STANDING, Mode.RUNNING, Mode.STOPPING, Mode.SITTING_DOWN])
def test_the_emergency_stop_damps_between_ticks_and_latches(mode):
    bench = Bench().reach(mode)
    bench.reading = replace(bench.reading, remote=Remote(held=frozenset({"L2", "B", "L1"})))
    bench.driver.poll(bench.now_s + 0.01)
    assert not bench.written[-1].kp.any()
    assert bench.driver.arm(bench.now_s) == "the emergency stop is held"
    bench.tick(100, remote=Remote())
    assert not any(targets.kp.any() for targets in bench.written[-100:])


def test_a_robot_that_the_factory_controller_holds_up_is_not_taken_over():
    bench = Bench()
    bench.tick(torque=np.where(np.arange(29) == 3, 15.0, 0.0))
    bench.press("R1", "Start")
    assert "would drop the robot" in bench.said[0]
    assert not bench.calls + bench.written


def test_a_stop_calls_off_an_arming_that_is_under_way():
    bench = Bench()
    bench.reading = replace(bench.reading, remote=Remote(held=frozenset({"R1", "Start"})))
    bench.driver.poll(bench.now_s)
    bench.driver.stop(bench.now_s)
    while bench.driver.is_busy:
        bench.tick()
    bench.tick(100)
    assert (bench.mode, bench.written) == (Mode.PASSIVE, [])


def test_a_late_answer_is_bridged_and_a_timely_one_is_sent_once():
    bench = Bench().reach(Mode.RUNNING)
    count = len(bench.written)
    bench.tick(10)
    assert len(bench.written) == count + 10
    bench.tick(2, answering=False)
    assert (len(bench.written), bench.mode) == (count + 11, Mode.RUNNING)


@pytest.mark.parametrize("frozen_s", [0.04, 1.0])
def test_a_driver_that_froze_while_it_waited_for_an_answer_leaves_the_robot_damped(frozen_s):
    bench = Bench().reach(Mode.RUNNING)
    bench.tick(answering=False)
    bench.has_damped = True
    bench.driver.answer(bench.now_s + frozen_s, MotorCommand(bench.now_s, "hash", REST))
    assert not bench.written[-1].kp.any()
    assert "the watchdog damped" in bench.supervisor.status.reason


def test_a_policy_never_gets_a_stale_imu_or_the_other_one(tmp_path):
    bench = Bench(make_bundle(tmp_path / "fallback")).reach(Mode.RUNNING)
    bench.driver.policy = make_spec(imu="torso")
    bench.tick(5, silent_imus=("torso",))
    assert bench.state is None
    assert bench.supervisor.status.on_fallback


@pytest.mark.parametrize(
    ("changes", "words"), [({"battery_percent": 20}, "battery"), ({"winding_c": np.full(29, 115)}, "winding")]
)
def test_strain_that_lasts_sits_the_robot_down(changes, words):
    bench = Bench().reach(Mode.RUNNING)
    healthy = vars(bench.reading)
    bench.tick(5, **changes)
    bench.tick(50, **healthy)
    assert bench.mode is Mode.RUNNING
    bench.tick(400, **changes)
    assert bench.mode is Mode.DAMPING
    assert words in bench.supervisor.status.reason
    assert words in bench.driver.arm(bench.now_s)


def test_a_strained_robot_that_is_armed_again_gets_twenty_seconds_to_walk():
    bench = Bench().reach(Mode.RUNNING)
    bench.tick(battery_percent=20)
    while bench.mode is Mode.RUNNING:  # its legs keep moving, so it does not sit
        bench.tick(state=replace(bench.state, joint_position=REST.position + 0.2 * np.sin(9 * bench.now_s)))
    stopped_s = bench.now_s
    bench.press("R1", "Start")
    while bench.mode is Mode.RUNNING:
        bench.tick()
    assert bench.now_s - stopped_s == pytest.approx(20, abs=0.05)


def test_a_calibration_is_applied_both_ways():
    bench = Bench(joint_offset_rad={"left_knee_joint": 0.05}, gyro_bias_rad_s={"torso": (0, 0.02, 0)})
    bench.reach(Mode.RUNNING).tick()
    assert bench.state.joint_position[3] == pytest.approx(REST.position[3] - 0.05)
    assert bench.state.angular_velocity[1, 1] == pytest.approx(-0.02)
    assert bench.written[-1].position[3] == pytest.approx(REST.position[3] + 0.05)


def test_the_remotes_bytes_are_read_as_the_sdk_lays_them_out():
    packet = bytearray(40)
    packet[2], packet[3], packet[20:24] = 0b00100000, 0b00000010, np.float32(0.5).tobytes()
    remote = Remote.unpack(bytes(packet))
    assert (remote.held, remote.axes, remote.stops_at_once) == ({"L2", "B"}, (0, 0, 0, 0.5), True)
    assert remote.pack() == packet


def test_only_a_fresh_press_of_exactly_its_buttons_arms():
    pressed, clutched = Remote(held=frozenset({"R1", "Start"})), Remote(held=frozenset({"R1", "Start", "B"}))
    assert pressed.actions_since(Remote()) == ["arm"]
    assert pressed.actions_since(pressed) == pressed.actions_since(clutched) == []
    assert clutched.actions_since(Remote()) == ["stop"]


def test_ticks_keep_their_rate_under_jitter_and_never_come_in_bursts():
    ticker, rng, now_s, starts = Ticker(), np.random.default_rng(0), 0.0, []
    while now_s < 20:
        if ticker.start(now_s):
            starts.append(now_s)
            ticker.finish(now_s + 0.003)
        now_s = ticker.due_s + rng.uniform(0, 0.03 if now_s > 10 else 0.002) + 0.2 * (len(starts) == 700)
    assert np.searchsorted(starts, 10) == pytest.approx(500, abs=1)
    assert np.diff(starts).min() >= TICK_S / 2
    assert ticker.late_ticks > 10
    assert ticker.figures()["latency_p99_ms"] == pytest.approx(3)


def test_only_modelled_variants_are_driven():
    assert [len(absent_joints(G1, variant)) for variant in (5, 6, 4)] == [0, 2, 6]
    with pytest.raises(SurefootError, match="mode_machine 2"):
        absent_joints(G1, 2)


def test_a_camera_that_cannot_start_gets_its_cause_and_remedy():
    assert "fuser" in explain("xioctl(VIDIOC_S_FMT) failed Last Error: Device or resource busy", "3.2")
    assert "USB 3" in explain("Couldn't resolve requests", "2.1")
    assert choose("", ["1"]) == "1"
    for serial, connected, words in (("", [], "cable"), ("", ["1", "2"], "several"), ("3", ["1"], "Connected: 1")):
        with pytest.raises(SurefootError, match=words):
            choose(serial, connected)
