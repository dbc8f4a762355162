"""From ROS messages to the control code's types. It takes rclpy's messages, and those read from a bag without ROS."""

import math
import struct
from typing import Any, NamedTuple

import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import Array, yaw_of
from surefoot.perception.depth import DepthFrame, Intrinsics
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, MotorCommand

MAX_IMAGE_SIDE = 4096
_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}


class Stamp(NamedTuple):
    sec: int
    nanosec: int


def seconds_of(stamp: Any) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def header_seconds(serialised: bytes) -> float:
    """The stamp of a message that starts with a header, without unpacking the rest."""
    sec, nanosec = struct.unpack_from("<iI" if serialised[1] & 1 else ">iI", serialised, 4)
    return float(sec + nanosec * 1e-9)


def get_vector(source: Any) -> Array:
    return np.array([source.x, source.y, source.z])


def get_quaternion(source: Any) -> Array:
    return np.array([source.w, source.x, source.y, source.z])


def get_command(twist: Any) -> Array:
    return np.array([twist.linear.x, twist.linear.y, twist.angular.z])


def get_planar_pose(pose: Any) -> tuple[float, float, float]:
    return pose.position.x, pose.position.y, yaw_of(get_quaternion(pose.orientation))


def _unpack(message: Any, dimensions: int, size: int | None = None) -> tuple[Stamp, Array]:
    values = np.asarray(message.data)
    whole = len(message.layout.dim) == dimensions and len(values) >= 2 and size in (None, len(values) - 2)
    if not (whole and 0 <= values[0] < 2**31 and 0 <= values[1] < 1e9):
        raise SurefootError("the message has the wrong layout, or is for another robot")
    return Stamp(int(values[0]), int(values[1])), values[2:]


def unpack_state(message: Any, robot: Robot) -> tuple[Stamp, Array]:
    """The stamp, and values for `RobotState.from_flat`."""
    return _unpack(message, 1, 2 * len(robot.joints) + 10 * len(robot.imus))


def unpack_targets(message: Any, robot: Robot) -> tuple[Stamp, Array]:
    """The stamp, and a motor command's targets, kp and kd."""
    return _unpack(message, 2, 3 * len(robot.joints))


def unpack_motor_command(message: Any, robot: Robot) -> MotorCommand:
    """Its time is the stamp of the state that it answers."""
    stamp, values = unpack_targets(message, robot)
    bundle, objection = message.layout.dim
    return MotorCommand(seconds_of(stamp), bundle.label, JointTargets(*values.reshape(3, -1)), objection.label)


def unpack_frame(message: Any) -> tuple[Stamp, str, DepthFrame]:
    """The stamp, the bundle's hash, and the frame with its stamp for a time."""
    sizes = [dimension.size for dimension in message.layout.dim]
    stamp, values = _unpack(message, 2, 1 + 2 * math.prod(sizes))
    image, depth_m = values[1:].astype(np.float32).reshape(2, *sizes)
    return stamp, message.layout.dim[0].label, DepthFrame(seconds_of(stamp), image, float(values[0]), depth_m)


def _check_size(message: Any) -> None:
    if not all(0 < side <= MAX_IMAGE_SIDE for side in (message.width, message.height)):
        raise SurefootError(
            f"the image is {message.width}x{message.height}, and each side must be from 1 to {MAX_IMAGE_SIDE} pixels"
        )


def unpack_image(message: Any) -> Array:
    """A view of the pixels, whatever the padding of the rows."""
    if message.encoding not in _ENCODINGS:
        raise SurefootError(f"the encoding is {message.encoding!r}, and depth must be 16UC1 or 32FC1")
    _check_size(message)
    kind = np.dtype((">" if message.is_bigendian else "<") + _ENCODINGS[message.encoding])
    if message.step < message.width * kind.itemsize or len(message.data) < message.step * message.height:
        raise SurefootError(f"the data is too short for a {message.width}x{message.height} image")
    return np.ndarray((message.height, message.width), kind, message.data, strides=(message.step, kind.itemsize))


def unpack_camera_info(message: Any) -> Intrinsics:
    fx, _, cx, _, fy, cy, *_ = values = message.k.tolist()
    if not (np.isfinite(values).all() and fx > 0 and fy > 0):
        raise SurefootError("the camera is not calibrated: its focal length is not a positive number")
    _check_size(message)
    return Intrinsics(message.width, message.height, fx, fy, cx, cy)


def unpack_arrays(message: Any) -> tuple[Stamp, dict[str, Array]]:
    dimensions, arrays, start = message.layout.dim, {}, 0
    stamp, values = _unpack(message, len(dimensions), sum(dimension.size for dimension in dimensions))
    for dimension in dimensions:
        arrays[dimension.label] = values[start : start + dimension.size]
        start += dimension.size
    return stamp, arrays


def joint_order(names: list[str], robot: Robot) -> Array:
    """Where a JointState holds each of the robot's joints."""
    if missing := [name for name in robot.joint_names if name not in names]:
        raise SurefootError(f"joint_states lacks {missing[0]}")
    return np.array([names.index(name) for name in robot.joint_names])
