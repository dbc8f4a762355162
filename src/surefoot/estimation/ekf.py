"""The REAL paper's velocity filter (section III-B), for a real IMU."""

import numpy as np

from surefoot.geometry import GRAVITY, Array, cross

ACCELERATION_NOISE_M_S2 = 1.0  # of one tick's mean, including the error in the direction of gravity
INITIAL_VARIANCE = 1.0
MAX_STEP_S = 0.1


class VelocityFilter:
    """Estimates the base's velocity in its own frame, with a diagonal covariance.

    The paper's equation 6 takes the accelerometer to read the base's acceleration. It reads specific force,
    and at the IMU. So the state here is the IMU's velocity, gravity is added back, and the lever arm converts
    to and from the base; that needs no angular acceleration.

    Vectors are (3,). The trainer runs all its robots through one filter, as (3, robots).
    """

    def __init__(self, imu_position_m: Array) -> None:
        self._lever = imu_position_m
        self._imu_velocity, self._swing = np.zeros((2, *imu_position_m.shape))
        self.variance = np.full(imu_position_m.shape, INITIAL_VARIANCE)

    def forget(self, robots: Array) -> None:
        self._imu_velocity[:, robots], self._swing[:, robots], self.variance[:, robots] = 0, 0, INITIAL_VARIANCE

    @property
    def velocity(self) -> Array:
        return self._imu_velocity - self._swing

    def predict(self, step_s: float, up: Array, angular_velocity: Array, specific_force: Array) -> None:
        """`up` is the unit vector against gravity, in the base's frame."""
        if step_s > MAX_STEP_S:
            self.variance = np.full_like(self.variance, INITIAL_VARIANCE)  # one reading cannot bridge a gap
        elif step_s > 0:
            # Equation 6.
            turned = self._imu_velocity - step_s * cross(angular_velocity, self._imu_velocity)
            self._imu_velocity = turned + step_s * (specific_force - GRAVITY * up)
            self.variance = self.variance + (ACCELERATION_NOISE_M_S2 * step_s) ** 2  # equation 7
        self._swing = cross(angular_velocity, self._lever)

    def update(self, velocity: Array, variance: Array) -> None:
        if not (np.isfinite(velocity + variance).all() and (variance > 0).all()):
            return
        gain = self.variance / (self.variance + variance)  # equation 8
        self._imu_velocity = self._imu_velocity + gain * (velocity - self.velocity)  # equation 9
        self.variance = (1 - gain) * self.variance  # equation 10
