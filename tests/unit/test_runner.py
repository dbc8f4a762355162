import numpy as np
import pytest

from surefoot.geometry import from_rpy
from surefoot.policy.depth_history import DepthHistory
from surefoot.policy.observation import Gait
from surefoot.policy.runner import PolicyRunner
from surefoot.policy.spec import Camera, GaitClock
from surefoot.robots import G1
from tests.support import CAMERA, STILL, make_bundle, make_spec, make_state

FORWARD = np.array([0.5, 0, 0])


def act(bundle, state):
    runner = PolicyRunner(bundle)
    runner.observe(state, FORWARD, STILL)
    return runner.act(state.time_s)


def test_the_order_of_joints_does_not_change_what_motors_get(tmp_path):
    rng = np.random.default_rng(0)
    order, weights, terms = rng.permutation(29), rng.normal(size=(29, 29)), [{"term": "joint_position"}]
    joints = [make_spec().joints[index] for index in order]
    plain = make_bundle(tmp_path / "a", weights=weights, observations=terms)
    shuffled = make_bundle(tmp_path / "b", weights=weights[np.ix_(order, order)], observations=terms, joints=joints)
    state = make_state(joint_position=rng.normal(0, 0.2, 29))
    for field in ("position", "kp", "kd"):
        np.testing.assert_allclose(getattr(act(shuffled, state), field), getattr(act(plain, state), field), atol=1e-5)


@pytest.mark.parametrize(("yaw", "sign"), [(1.57, 1), (3.124, 1), (-3.124, 1), (0.0, -1)])
def test_heading_and_the_quaternions_sign_do_not_matter(tmp_path, yaw, sign):
    bundle = make_bundle(tmp_path / "a")
    turned = make_state(orientation=sign * np.tile(from_rpy(0.1, 0.2, yaw), (2, 1)))
    np.testing.assert_allclose(
        act(bundle, turned).position, act(bundle, make_state(rpy=(0.1, 0.2, 0))).position, atol=1e-6
    )


@pytest.mark.parametrize(("imu", "forward"), [("pelvis", 0.0), ("torso", np.sin(0.3))])
def test_the_declared_imu_is_read(tmp_path, imu, forward):
    runner = PolicyRunner(make_bundle(tmp_path / "a", imu=imu, observations=[{"term": "projected_gravity"}]))
    runner.observe(make_state(orientation=np.array([from_rpy(0, 0, 0), from_rpy(0, 0.3, 0)])), STILL, STILL)
    assert runner.inputs()["observation"][0, 0] == pytest.approx(forward)


def test_history_is_strided_oldest_first_and_starts_full(tmp_path):
    term = {"term": "joint_velocity", "select": [4], "scale": 2, "clip": (-9, 9), "history": 3, "stride": 2}
    runner, seen = PolicyRunner(make_bundle(tmp_path / "a", observations=[term])), []
    for tick in range(1, 11):
        runner.observe(make_state(joint_velocity=np.full(29, float(tick))), STILL, STILL)
        seen.append(runner.inputs()["observation"][0].tolist())
    assert (seen[0], seen[3], seen[9]) == ([2, 2, 2], [2, 4, 8], [12, 16, 18])


def test_recurrent_state_is_carried_and_reset(tmp_path):
    runner = PolicyRunner(make_bundle(tmp_path / "a", recurrent=[{"name": "memory", "shape": (1, 2)}]))
    for _ in range(3):
        runner.observe(make_state(), STILL, STILL)
        runner.act(0)
    assert runner.inputs()["memory"].tolist() == [[3, 3]]
    runner.reset()
    assert not runner.inputs()["memory"].any()


def test_held_joints_stay_at_their_defaults(tmp_path):
    joints = make_spec().model_dump()["joints"]
    held = [{key: joint[key] for key in ("name", "default", "kp", "kd")} for joint in joints[12:]]
    targets = act(make_bundle(tmp_path / "a", bias=1.0, joints=joints[:12], held_joints=held), make_state())
    assert ((targets.position != G1.joint_values("default_rad")) == (np.arange(29) < 12)).all()


def test_a_clock_finishes_its_step_before_it_stops():
    gait = Gait(GaitClock(period_s=0.8, stops="after_step"))
    terms = [gait.advance(FORWARD if tick < 5 else STILL) for tick in range(30)]
    assert [bool(term["gait_sin"][0] or term["gait_cos"][0]) for term in terms] == [True] * 20 + [False] * 10


@pytest.mark.parametrize("rate", [30, 60, 90])
def test_depth_history_is_spaced_by_time_at_any_rate(rate):
    history = DepthHistory(Camera(**CAMERA))
    for time_s in np.arange(rate + 1) / rate:
        history.add(time_s, np.full((1, 1), time_s))
    np.testing.assert_allclose(history.stack(1.0).ravel(), [0.8, 0.9, 1.0], atol=1e-9)
    np.testing.assert_allclose(history.stack(2.0).ravel(), [1.0, 1.0, 1.0])


def test_a_held_frame_is_shown_for_its_ticks_and_ages_when_frames_stop():
    history = DepthHistory(Camera(**CAMERA | {"frames": 1, "hold": 5, "delay_s": (0, 0.02)}))
    shown, ages = [], []
    for tick in range(20):
        if tick <= 10:
            history.add(0.02 * tick, np.full((1, 1), tick))
        ages.append(history.age_s(0.02 * tick))
        shown.append(history.stack(0.02 * tick).item())
    assert shown == [0] * 5 + [5] * 5 + [10] * 10
    np.testing.assert_allclose(ages, 0.02 * (np.arange(20) - shown), atol=1e-9)
