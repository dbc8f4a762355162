"""Whether the camera's timing and pose are what a policy was trained with."""

from collections import deque

import numpy as np

from surefoot.errors import SurefootError
from surefoot.perception.depth import DepthFrame, policy_intrinsics
from surefoot.perception.floor import MAX_HEIGHT_M, CameraError, measure_camera
from surefoot.policy.spec import Camera
from surefoot.robots import Robot
from surefoot.robots.kinematics import Kinematics
from surefoot.robots.state import RobotState

_WINDOW_S = 1.0
_BEST_AGE_S = 0.06  # a 60 Hz camera over USB does no better, whatever a policy was trained with
_LEAST_AGE_S = 1 / 60  # some drivers stamp an image when it arrives
_MEDIAN_FRAMES = 5


class CameraCheck:
    def __init__(self, robot: Robot, height_error_m: float = 0.0) -> None:
        self._kinematics, self._height_error_m = Kinematics(robot), height_error_m
        self._frames: deque[tuple[float, DepthFrame]] = deque(maxlen=100)

    def add(self, now_s: float, frame: DepthFrame) -> None:
        self._frames.append((now_s, frame))

    def timing(self, now_s: float) -> tuple[float, float]:
        """Frames a second, and their median age when they arrive."""
        ages = [arrived_s - frame.time_s for arrived_s, frame in self._frames if arrived_s > now_s - _WINDOW_S]
        if len(ages) < 3:
            raise SurefootError("no depth images arrive. `surefoot doctor` looks for the cause.")
        periods = np.diff([frame.time_s for _, frame in self._frames][-len(ages) :])
        return 1 / max(float(periods.mean()), 1e-3), float(np.median(ages))

    def check_timing(self, now_s: float, camera: Camera) -> str:
        rate_hz, age_s = self.timing(now_s)
        found, limit_s = f"{rate_hz:.0f} Hz, {age_s * 1e3:.0f} ms late", max(camera.delay_s[1], _BEST_AGE_S)
        if max(age_s, _LEAST_AGE_S) + 1 / rate_hz > limit_s:
            raise SurefootError(
                f"depth comes at {found}, so it gets older than the {limit_s * 1e3:.0f} ms that the policy bears. "
                "Run the camera at 60 Hz, on USB 3."
            )
        return found

    def measure(self, state: RobotState, camera: Camera) -> CameraError:
        images = [frame.depth_m for _, frame in self._frames if frame.depth_m is not None]
        if not (images := [image for image in images if image.shape == camera.shape][-_MEDIAN_FRAMES:]):
            raise SurefootError("no depth images arrive")
        depth_m = np.sort(images, axis=0)[len(images) // 2]  # holes sort last
        error = measure_camera(depth_m, policy_intrinsics(camera), self._kinematics(state))
        return CameraError(error.roll_rad, error.pitch_rad, error.height_m - self._height_error_m)

    def check_pose(self, state: RobotState, camera: Camera) -> str:
        error = self.measure(state, camera)
        if error.is_turned:
            raise SurefootError(f"the camera is off by {error}. On a level floor, run `surefoot calibrate`.")
        if abs(error.height_m) > MAX_HEIGHT_M:
            raise SurefootError(f"the camera is off by {error}. Lower the robot until its feet are on the floor.")
        return f"off by {error}"
