from dataclasses import replace

import numpy as np
import pytest

from surefoot.control.status import Mode, Status
from surefoot.control.supervisor import Supervisor
from surefoot.errors import SurefootError
from surefoot.robots import G1, GO2
from surefoot.robots.state import TICK_S, JointTargets, MotorCommand
from tests.support import CAMERA, make_bundle, make_state

REST = JointTargets(G1.joint_values("default_rad"), np.full(29, 100.0), np.full(29, 2.0))


class Rig:
    def __init__(self, fallback=None):
        self.supervisor, self.now_s = Supervisor(G1, fallback), 0.0
        self.tick()

    def tick(self, count=1, targets=REST, objection="", sensing=True, **state):
        for _ in range(count):
            self.now_s += TICK_S
            if sensing:
                self.supervisor.set_state(make_state(self.now_s, **state))
            if targets:
                self.supervisor.set_command(MotorCommand(self.now_s, "hash", targets, objection))
            sent = self.supervisor.step(self.now_s)
        return sent

    def arm(self):
        return self.supervisor.arm(self.now_s)

    def start(self):
        assert not self.arm()
        self.tick(101)
        assert self.status.mode is Mode.STANDING
        assert not self.arm()
        self.tick()
        assert self.status.mode is Mode.RUNNING
        return self

    @property
    def status(self):
        return self.supervisor.status


def test_nothing_is_sent_until_armed_and_standing_up_is_gradual():
    rig, slumped = Rig(), REST.position + 0.02
    assert rig.tick(10, joint_position=slumped) is None
    assert not rig.arm()
    knees = [rig.tick(joint_position=slumped).position[3] for _ in range(100)]
    assert (knees[0], knees[-1]) == pytest.approx((slumped[3], REST.position[3]), abs=1e-4)
    assert np.abs(np.diff(knees)).max() < 0.02 / 50


@pytest.mark.parametrize(
    ("fault", "refusal"),
    [
        ({"rpy": (0, 0.7, 0)}, "tilted"),
        ({"targets": None}, "not answering"),
        ({"objection": "no depth"}, "no depth"),
        ({"sensing": False}, "no valid state"),
    ],
)
def test_arming_is_refused_with_a_reason(fault, refusal):
    rig = Rig()
    rig.tick(10, **fault)
    assert refusal in rig.arm()
    assert rig.tick() is None


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ({"rpy": (1.1, 0, 0)}, "tilted"),
        ({"joint_position": np.where(np.arange(29) == 3, -0.5, REST.position)}, "left_knee_joint is past"),
        ({"joint_velocity": np.full(29, np.nan)}, "no valid state"),
        ({"sensing": False}, "no valid state"),
    ],
)
def test_a_fault_of_the_body_damps_until_armed_again(tmp_path, fault, reason):
    rig = Rig(make_bundle(tmp_path / "fallback")).start()
    rig.tick(7, **fault)
    sent = rig.tick(20)
    assert rig.status.mode is Mode.DAMPING
    assert reason in rig.status.reason
    assert not sent.kp.any()
    assert sent.kd.all()
    rig.start()


def test_a_joint_that_a_landing_presses_past_its_stop_does_not_drop_the_robot():
    rig, pressed = Rig().start(), np.where(np.arange(29) == 4, -1.2, REST.position)
    for _ in range(3):
        rig.tick(4, joint_position=pressed)
        rig.tick()
    assert rig.status.mode is Mode.RUNNING
    rig.supervisor.damp()
    rig.tick(joint_position=pressed)
    assert "past its limit" in rig.arm()


@pytest.mark.parametrize(
    "targets",
    [None, replace(REST, position=REST.position * np.nan), replace(REST, kp=-REST.kp), replace(REST, kd=REST.kp)],
)
@pytest.mark.parametrize("has_fallback", [True, False])
def test_a_failed_policy_is_replaced_within_100_ms(tmp_path, targets, has_fallback):
    rig = Rig(make_bundle(tmp_path / "fallback") if has_fallback else None).start()
    rig.tick(4, targets)
    sent = rig.tick(5)  # its return changes nothing
    assert (rig.status.mode, rig.status.on_fallback) == (
        (Mode.STOPPING, True) if has_fallback else (Mode.DAMPING, False)
    )
    assert sent.kp[0] == (20 if has_fallback else 0)


def test_an_objection_stops_and_only_the_operator_resumes():
    rig = Rig().start()
    rig.tick(objection="no depth")
    assert rig.tick(20).kp.all()
    assert (rig.status.mode, rig.status.reason) == (Mode.STOPPING, "no depth")
    assert not rig.arm()
    assert rig.status.mode is Mode.RUNNING


def test_torque_is_clamped_to_each_motors_limit():
    sent = Rig().start().tick(targets=replace(REST, position=REST.position + 9), joint_velocity=np.full(29, -1.0))
    np.testing.assert_allclose(sent.kp * (sent.position - REST.position) + sent.kd, G1.joint_values("torque_limit_nm"))


def test_a_command_from_the_future_does_not_count():
    rig = Rig().start()
    rig.supervisor.set_command(MotorCommand(1e6, "hash", REST))
    rig.tick(4, None)
    assert rig.status.mode is Mode.DAMPING


def test_a_fallback_must_be_blind(tmp_path):
    with pytest.raises(SurefootError, match="cannot be the fallback"):
        Supervisor(G1, make_bundle(tmp_path / "a", camera=CAMERA))


def test_a_humanoid_holds_its_pose_on_the_hoist_until_it_is_armed_again():
    rig = Rig()
    assert not rig.arm()
    rig.tick(101)
    np.testing.assert_allclose(rig.tick(50, targets=None).position, REST.position)
    assert rig.status.mode is Mode.STANDING
    assert "not answering" in rig.arm()


def test_standing_up_is_given_up_when_a_joint_does_not_follow():
    rig, limp = Rig(), np.zeros(29)
    rig.tick(joint_position=limp)
    assert not rig.arm()
    assert not rig.tick(100, joint_position=limp).kp.any()
    assert rig.status.reason == "left_knee_joint does not follow its target"


@pytest.mark.parametrize(("right_rad", "mode"), [(0.15, Mode.STOPPING), (-0.15, Mode.SITTING_DOWN)])
def test_soles_that_tilt_one_way_are_on_a_slope(right_rad, mode):
    rig, rolled = Rig().start(), REST.position.copy()
    rolled[[5, 11]] += 0.15, right_rad
    rig.supervisor.sit("asked")
    rig.tick(100, joint_position=rolled)
    assert rig.status.mode is mode


def test_it_does_not_sit_down_on_stairs():
    rig, stepping = Rig().start(), REST.position + np.pad([-0.7, 0, 0, 1.0, -0.3], (0, 24))
    rig.supervisor.sit("asked")
    assert rig.tick(100, joint_position=stepping).kp.all()
    assert rig.status == Status(Mode.STOPPING, "asked, but it cannot sit down here: the ground is not level")
    rig.tick(60)
    assert rig.status.mode is Mode.SITTING_DOWN
    assert "sitting down" in rig.arm()


def test_a_quadruped_stands_on_fixed_targets_when_its_policy_is_lost():
    supervisor, stride = Supervisor(GO2), JointTargets(GO2.joint_values("default_rad") + 0.2, *np.full((2, 12), 5.0))
    sent = stride
    for tick in range(200):
        now_s = tick * TICK_S
        position = sent.position if supervisor.status.mode is Mode.STANDING_UP else stride.position
        supervisor.set_state(make_state(now_s, robot=GO2, joint_position=position))
        if tick < 170:
            supervisor.set_command(MotorCommand(now_s, "hash", stride))
            assert not supervisor.arm(now_s)
        sent = supervisor.step(now_s)
    assert supervisor.status == Status(Mode.STOPPING, "the policy stopped answering", on_fallback=True)
    np.testing.assert_allclose(sent.position, GO2.joint_values("default_rad"))
