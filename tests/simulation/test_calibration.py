import math
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.scenarios import drive
from surefoot.errors import SurefootError
from surefoot.hardware.calibrate import calibrate
from surefoot.hardware.calibration import Calibration, load_calibration, save_calibration
from surefoot.hardware.camera_check import CameraCheck
from surefoot.hardware.reading import Reading
from surefoot.hardware.remote import Remote
from surefoot.hardware.survey import plain_camera
from surefoot.perception.depth import DepthPreparer, Intrinsics
from surefoot.policy.bundle import load_bundle
from surefoot.robots import G1
from surefoot.sim.camera import DepthCamera
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.terrain.catalog import plan_course
from tests.support import ROOT

LENS = Intrinsics.from_fov(240, 135, G1.camera.fov_deg)
BLANK = Calibration(robot="g1")


@pytest.fixture(scope="module")
def stack():
    """Standing a metre and a half from stairs."""
    rng = np.random.default_rng(0)
    course = plan_course("stairs_up").build(rng, 0.0)
    stack = Lockstep(load_bundle("g1-balance"), course, get_condition("nominal"), rng)
    stack.stand_up()
    drive(stack, 3.0)
    return stack


def see(stack, pitch_deg):
    camera = DepthCamera(stack.world.model, LENS, get_condition("nominal"), np.random.default_rng(0))
    camera.tilt(pitch_deg)
    return camera.render(stack.world.data)


def measure(stack, image, **errors):
    check, state = CameraCheck(G1), stack.state
    check.add(0.0, DepthPreparer(plain_camera(G1), LENS)(0.0, image))
    state = replace(state, **{name: getattr(state, name) + error for name, error in errors.items()})
    return calibrate(G1, [Reading(state, *np.zeros((3, 29)), 90, Remote(), 5, 0)] * 2, check, BLANK)


def test_a_calibration_finds_the_errors_and_undoes_the_cameras(stack):
    offsets = np.zeros(29)
    offsets[[4, 11]] = 0.05, -0.03
    found = measure(stack, see(stack, 5), joint_position=offsets, angular_velocity=0.02)
    assert found.camera_rpy_error_rad == pytest.approx((0, math.radians(5), 0), abs=0.004)
    assert found.gyro_bias_rad_s["pelvis"] == pytest.approx(stack.state.angular_velocity[0] + 0.02, abs=1e-3)
    assert list(found.joint_offset_rad.values()) == pytest.approx([0.05, 0, 0, -0.03], abs=0.01)

    camera = load_bundle("g1-hike").spec.camera
    true = DepthPreparer(camera, LENS)(0.0, see(stack, 0)).depth_m
    askew = DepthPreparer(camera, LENS)(0.0, see(stack, 5)).depth_m
    corrected = DepthPreparer(camera, LENS, found.camera_rpy_error_rad)(0.0, see(stack, 5)).depth_m
    assert np.median(np.abs(corrected - true)) < 0.01 < 0.04 < np.median(np.abs(askew - true))


def test_what_cannot_be_corrected_is_refused(stack):
    with pytest.raises(SurefootError, match=r"pitch \+10.*Mount it again"):
        measure(stack, see(stack, 10))
    with pytest.raises(SurefootError, match="Uncover it"):
        measure(stack, 0 * see(stack, 0))


def test_the_file_is_kept_checked_and_read_from_any_editor(tmp_path):
    stored = load_calibration(str(ROOT / "tests/stored/calibration-1.yaml"), G1)
    assert stored.joint_offset_rad == {"left_ankle_pitch_joint": 0.05}
    path = tmp_path / "g1.yaml"
    save_calibration(stored, path)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert load_calibration(str(path), G1) == stored
    for text, words in (
        ("robot: go2", "calibrates a go2"),
        ("robot: g1\njoint_offset_rad: {left_knee: 0.1}", "Did you mean 'left_knee_joint'"),
        ("robot: g1\njoint_offset_rad: {left_knee_joint: 5}", "less than or equal"),
    ):
        path.write_text(text)
        with pytest.raises(SurefootError, match=words):
            load_calibration(str(path), G1)
