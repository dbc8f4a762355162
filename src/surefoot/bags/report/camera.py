"""Checks of the depth camera: its pose against the floor, and its images' rate, age and holes."""

import math
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.finding import Finding, in_windows
from surefoot.control.status import CLOSING, POLICY_CLOSING
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.hardware.survey import plain_camera
from surefoot.perception.depth import policy_intrinsics
from surefoot.perception.floor import MAX_ANGLE_RAD, measure_camera
from surefoot.policy.spec import Camera
from surefoot.robots.kinematics import Kinematics, Layout
from surefoot.robots.state import TICK_S

SLOW_HZ = 27.0
HOLE_SHARE = 0.25
_LEVEL_RAD = math.radians(2)
_ON_FLOOR_M = 0.12
LEAST_PICTURES = 8
_SECOND = round(1 / TICK_S)


def _stands_level(layout: Layout) -> bool:
    """On a slope, a camera that is mounted well sees a tilted floor."""
    heights = layout.sole_position[:, 2]
    if len(heights) == 2:
        return bool(layout.sole_rotation[heights.argmin(), 2, 2] > math.cos(_LEVEL_RAD))
    by_x = np.argsort(layout.sole_position[:, 0])
    rear, front = (layout.sole_position[pair[heights[pair].argmin()]] for pair in (by_x[:2], by_x[2:]))
    return bool(abs(front[2] - rear[2]) < _LEVEL_RAD * (front[0] - rear[0]))


def pose_errors(recording: Recording, usable: Array) -> tuple[Array, Array]:
    """Rows, and the roll and pitch by which each picture of a level floor shows the camera to be off."""
    kinematics, found, is_usable = Kinematics(recording.robot), [], np.isin(np.arange(len(recording)), usable)
    for picture in recording.pictures:
        bundle, depth_m = recording.bundle(picture.policy), picture.frame.depth_m
        camera = bundle.spec.camera if bundle else None if picture.policy else plain_camera(recording.robot)
        if not camera or depth_m is None or depth_m.shape != camera.shape or not is_usable[picture.row]:
            continue
        if _stands_level(layout := kinematics(recording.state(picture.row))):
            with suppress(SurefootError):
                error = measure_camera(depth_m, policy_intrinsics(camera), layout)
                if abs(error.height_m) < _ON_FLOOR_M:
                    found.append((picture.row, error.roll_rad, error.pitch_rad))
    table = np.array(sorted(found)).reshape(-1, 3)
    return table[:, 0].astype(np.intp), table[:, 1:]


def check_pose(recording: Recording, rows: Array, errors: Array) -> Iterator[Finding]:
    def check(window: Array) -> dict[str, str]:
        if len(window) < LEAST_PICTURES:
            return {}
        low, (roll, pitch), high = np.quantile(errors[window], [0.15, 0.5, 0.85], axis=0)
        if max(abs(roll), abs(pitch)) < MAX_ANGLE_RAD or np.maximum(low, -high).max() < MAX_ANGLE_RAD / 2:
            return {}
        return {
            "camera_pose": f"The camera is pitched {abs(math.degrees(pitch)):.1f} degrees too far "
            f"{'down' if pitch > 0 else 'up'}, and rolled {abs(math.degrees(roll)):.1f}, so the policy misplaces the "
            "ground. Check its mount, and run `surefoot calibrate`."
        }

    return in_windows(recording, check, rows)


def camera_at(recording: Recording, row: int) -> Camera | None:
    policy = recording.policy_at(row)
    return policy.bundle.spec.camera if policy and policy.bundle else plain_camera(recording.robot)


def check_stream(recording: Recording) -> Iterator[Finding]:
    arrivals = recording.frame_rows
    sees = np.ones(len(recording), bool)
    for row, _ in recording.policies:
        sees[row:] = bool(camera_at(recording, row))
    sees &= [not status.reason.startswith((CLOSING, POLICY_CLOSING)) for status in recording.status]  # depth ends too
    rows = np.flatnonzero(sees & (np.arange(len(recording)) >= arrivals[0])) if len(arrivals) else arrivals
    counts = np.bincount(arrivals, minlength=len(recording))

    def check(window: Array) -> dict[str, str]:
        own, found = rows[window], {}
        if len(own) < _SECOND or not (camera := camera_at(recording, own[0])):
            return {}
        seconds = own[: len(own) // _SECOND * _SECOND].reshape(-1, _SECOND)
        rate_hz, ages = np.median(counts[seconds].sum(axis=1)), recording.depth_age_s[own]
        holes = 1 - recording.frame_validity[(arrivals >= own[0]) & (arrivals <= own[-1])]
        longest_s, limit_s = np.nan_to_num(ages[recording.upright[own]]).max(initial=0), max(camera.delay_s[1], 0.06)
        if 0 < rate_hz < SLOW_HZ:
            found["depth_rate"] = (
                f"Depth comes at {rate_hz:.0f} Hz, and not 60, so the policy sees old images. "
                "Use a USB 3 port and cable, and check the camera's mode."
            )
        elif len(holes) and np.median(holes) > HOLE_SHARE:
            found["depth_holes"] = (
                f"{np.median(holes):.0%} of the depth image is holes. Uncover the lens, and avoid sunlight, glass and "
                "black or shiny floors."
            )
        elif rate_hz and (age_s := np.median(np.nan_to_num(ages))) > limit_s + TICK_S:
            found["depth_age"] = (
                f"Depth is {age_s * 1e3:.0f} ms old when the policy gets it, and it was trained on {limit_s * 1e3:.0f} "
                "at most. Check the camera's filters and the computer's load."
            )
        elif longest_s > limit_s + min(camera.blind_budget_s, 0.5):
            found["depth_outage"] = (
                f"No usable depth came for {longest_s:.1f} s. Check the camera's cable and its view."
            )
        return found

    return in_windows(recording, check, rows)
