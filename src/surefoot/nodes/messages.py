"""From the control code's types to standard ROS messages. docs/ros.md gives the layouts."""

import array
from functools import lru_cache
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Float64MultiArray, MultiArrayDimension, MultiArrayLayout

from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame, Intrinsics
from surefoot.robots import Robot
from surefoot.robots.state import MotorCommand, RobotState
from surefoot.robots.urdf import CAMERA_FRAME

ODOM_FRAME = "odom"
BASE_FRAME = "base_link"


def stamp_of(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def set_vector(target: Any, values: Array) -> None:
    target.x, target.y, target.z = values.tolist()


def set_quaternion(target: Any, values: Array) -> None:
    target.w, target.x, target.y, target.z = values.tolist()


def set_odometry(
    message: Odometry, position: Array, orientation: Array, velocity: Array, angular_velocity: Array
) -> None:
    set_vector(message.pose.pose.position, position)
    set_quaternion(message.pose.pose.orientation, orientation)
    set_vector(message.twist.twist.linear, velocity)
    set_vector(message.twist.twist.angular, angular_velocity)


def pack_goal(stamp: Time, point_body: tuple[float, float]) -> PoseStamped:
    goal = PoseStamped()
    goal.header.stamp, goal.header.frame_id = stamp, BASE_FRAME
    goal.pose.position.x, goal.pose.position.y = map(float, point_body)
    return goal


def doubles(values: Array) -> "array.array[float]":
    """rclpy checks any other sequence element by element."""
    return array.array("d", values.astype(np.float64, copy=False).tobytes())


@lru_cache(maxsize=32)
def _layout(*dimensions: tuple[str, int]) -> MultiArrayLayout:
    return MultiArrayLayout(
        dim=[MultiArrayDimension(label=name, size=size) for name, size in dimensions], data_offset=2
    )


def _pack(stamp: Time, dimensions: list[tuple[str, int]], *parts: Array) -> Float64MultiArray:
    data = doubles(np.concatenate([(stamp.sec, stamp.nanosec), *parts]))
    return Float64MultiArray(layout=_layout(*dimensions), data=data)


def pack_state(stamp: Time, robot: Robot, state: RobotState) -> Float64MultiArray:
    values = state.flat()
    return _pack(stamp, [(robot.name, len(values))], values)


def pack_motor_command(stamp: Time, command: MotorCommand) -> Float64MultiArray:
    targets = command.targets
    return _pack(
        stamp,
        [(command.bundle_hash, 3), (command.objection, len(targets.kp))],
        targets.position,
        targets.kp,
        targets.kd,
    )


def pack_frame(stamp: Time, bundle_hash: str, frame: DepthFrame) -> Float64MultiArray:
    assert frame.depth_m is not None
    height, width = frame.image.shape
    parts = np.array([frame.valid_fraction]), frame.image.ravel(), frame.depth_m.ravel()
    return _pack(stamp, [(bundle_hash, height), ("", width)], *parts)


def pack_arrays(stamp: Time, arrays: dict[str, Array]) -> Float64MultiArray:
    return _pack(stamp, [(name, values.size) for name, values in arrays.items()], *map(np.ravel, arrays.values()))


def pack_image(stamp: Time, pixels: Array) -> Image:
    """uint16 millimetres, or float32."""
    height, width = pixels.shape
    encoding = "16UC1" if pixels.dtype == np.uint16 else "32FC1"
    message = Image(height=height, width=width, encoding=encoding, step=width * pixels.itemsize)
    message.header.stamp, message.header.frame_id = stamp, CAMERA_FRAME
    message.data = array.array("B", pixels.tobytes())
    return message


def pack_camera_info(camera: Intrinsics) -> CameraInfo:
    fx, fy, cx, cy = camera.fx, camera.fy, camera.cx, camera.cy
    message = CameraInfo(width=camera.width, height=camera.height, distortion_model="plumb_bob", d=[0.0] * 5)
    message.header.frame_id = CAMERA_FRAME
    message.k = [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
    message.r = np.eye(3).ravel().tolist()
    message.p = [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0]
    return message
