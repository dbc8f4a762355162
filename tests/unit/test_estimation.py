import numpy as np
import pytest

from surefoot.estimation.ekf import VelocityFilter
from surefoot.estimation.legs import LegKinematics
from surefoot.estimation.odometry import Odometer
from surefoot.geometry import GRAVITY, from_rpy, rotation
from surefoot.robots import G1
from tests.support import STILL, make_state

LEVER = np.array([0.3, 0.0, -0.1])
UP = np.array([0.0, 0.0, 1.0])


def test_a_tilted_imu_at_rest_does_not_drift():
    ekf, tilted = VelocityFilter(LEVER), from_rpy(0.3, -0.4, 2.0)
    for _ in range(500):
        ekf.predict(0.02, rotation(tilted)[2], STILL, GRAVITY * rotation(tilted)[2])
    np.testing.assert_allclose(ekf.velocity, 0, atol=1e-9)


def test_spinning_up_on_the_spot_is_not_taken_for_travel():
    ekf = VelocityFilter(LEVER)
    for time_s in np.arange(1, 501) * 0.002:
        spin, spin_up = np.array([0, 0, 2 * time_s]), np.array([0, 0, 2.0])
        force = np.cross(spin_up, LEVER) + np.cross(spin, np.cross(spin, LEVER)) + (0, 0, GRAVITY)
        ekf.predict(0.002, UP, spin, force)
    np.testing.assert_allclose(ekf.velocity, 0, atol=0.01)  # the IMU itself moves at 0.6 m/s


def test_a_measurement_counts_by_its_variance():
    ekf = VelocityFilter(LEVER)
    ekf.update(np.ones(3), np.array([1e-6, 1.0, 1e6]))
    np.testing.assert_allclose(ekf.velocity, [1, 0.5, 0], atol=1e-5)
    ekf.update(np.full(3, np.nan), np.ones(3))
    assert np.isfinite(ekf.velocity).all()


@pytest.mark.parametrize("step_s", [3600.0, -3600.0, 0.0])
def test_a_jump_in_time_is_not_integrated(step_s):
    ekf = VelocityFilter(LEVER)
    ekf.predict(step_s, UP, STILL, np.array([5.0, 0, GRAVITY]))
    assert not ekf.velocity.any()


def test_legs_that_swing_back_mean_a_base_that_moves_forward():
    rates = np.zeros(29)
    rates[[0, 6]] = 1.0
    velocity, _ = LegKinematics(G1).measure(make_state(joint_velocity=rates), np.array([0.6, 0, 0]))
    assert velocity[0] == pytest.approx(0.65, abs=0.03)


def test_odometry_starts_at_the_first_heading_and_skips_nan():
    odometer = Odometer(G1)
    odometer.update(make_state(0.0, rpy=(0, 0, 2.0)))
    odometer.update(make_state(0.02, joint_position=np.full(29, np.nan)))
    odometer.update(make_state(0.04, rpy=(0, 0, 2.5)))
    np.testing.assert_allclose(odometer.orientation, from_rpy(0, 0, 0.5), atol=1e-9)
    np.testing.assert_allclose(odometer.position, 0, atol=1e-9)
