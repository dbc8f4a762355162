"""Between the control code's types and standard ROS messages. docs/ros.md gives the layouts."""

import array
import struct
from typing import Any

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose, PoseStamped, Twist
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Float64MultiArray, MultiArrayDimension

from surefoot.errors import SurefootError
from surefoot.geometry import Array, yaw_of
from surefoot.perception.depth import DepthFrame, Intrinsics
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, MotorCommand, RobotState
from surefoot.robots.urdf import CAMERA_FRAME

ODOM_FRAME = "odom"
BASE_FRAME = "base_link"
_ENCODINGS = {"16UC1": "u2", "mono16": "u2", "32FC1": "f4"}


def stamp_of(time_s: float) -> Time:
    sec, nanosec = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=sec, nanosec=nanosec)


def seconds_of(stamp: Time) -> float:
    return float(stamp.sec + stamp.nanosec * 1e-9)


def header_seconds(serialised: bytes) -> float:
    """The stamp of a message that starts with a header, without unpacking the rest."""
    sec, nanosec = struct.unpack_from("<iI" if serialised[1] & 1 else ">iI", serialised, 4)
    return float(sec + nanosec * 1e-9)


def set_vector(target: Any, values: Array) -> None:
    target.x, target.y, target.z = values.tolist()


def set_quaternion(target: Any, values: Array) -> None:
    target.w, target.x, target.y, target.z = values.tolist()


def get_vector(source: Any) -> Array:
    return np.array([source.x, source.y, source.z])


def get_quaternion(source: Any) -> Array:
    return np.array([source.w, source.x, source.y, source.z])


def get_command(twist: Twist) -> Array:
    return np.array([twist.linear.x, twist.linear.y, twist.angular.z])


def get_planar_pose(pose: Pose) -> tuple[float, float, float]:
    return pose.position.x, pose.position.y, yaw_of(get_quaternion(pose.orientation))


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


def _pack(stamp: Time, dimensions: list[tuple[str, int]], *parts: Array) -> Float64MultiArray:
    message = Float64MultiArray(data=doubles(np.concatenate([(stamp.sec, stamp.nanosec), *parts])))
    message.layout.dim = [MultiArrayDimension(label=label, size=size) for label, size in dimensions]
    message.layout.data_offset = 2
    return message


def _unpack(message: Float64MultiArray, dimensions: int, size: int | None = None) -> tuple[Time, Array]:
    values = np.asarray(message.data)
    whole = len(message.layout.dim) == dimensions and len(values) >= 2 and size in (None, len(values) - 2)
    if not (whole and 0 <= values[0] < 2**31 and 0 <= values[1] < 1e9):
        raise SurefootError("the message has the wrong layout, or is for another robot")
    return Time(sec=int(values[0]), nanosec=int(values[1])), values[2:]


def pack_state(stamp: Time, robot: Robot, state: RobotState) -> Float64MultiArray:
    values = state.flat()
    return _pack(stamp, [(robot.name, len(values))], values)


def unpack_state(message: Float64MultiArray, robot: Robot) -> tuple[Time, Array]:
    """The stamp, and values for `RobotState.from_flat`."""
    return _unpack(message, 1, 2 * len(robot.joints) + 10 * len(robot.imus))


def pack_motor_command(stamp: Time, command: MotorCommand) -> Float64MultiArray:
    targets = command.targets
    return _pack(
        stamp,
        [(command.bundle_hash, 3), (command.objection, len(targets.kp))],
        targets.position,
        targets.kp,
        targets.kd,
    )


def unpack_motor_command(message: Float64MultiArray, robot: Robot) -> MotorCommand:
    """Its time is the stamp of the state that it answers."""
    stamp, values = _unpack(message, 2, 3 * len(robot.joints))
    bundle, objection = message.layout.dim
    return MotorCommand(seconds_of(stamp), bundle.label, JointTargets(*values.reshape(3, -1)), objection.label)


def pack_frame(stamp: Time, bundle_hash: str, frame: DepthFrame) -> Float64MultiArray:
    assert frame.depth_m is not None
    height, width = frame.image.shape
    parts = np.array([frame.valid_fraction]), frame.image.ravel(), frame.depth_m.ravel()
    return _pack(stamp, [(bundle_hash, height), ("", width)], *parts)


def unpack_frame(message: Float64MultiArray) -> tuple[Time, str, DepthFrame]:
    """The stamp, the bundle's hash, and the frame with its stamp for a time."""
    sizes = [dimension.size for dimension in message.layout.dim]
    stamp, values = _unpack(message, 2, 1 + 2 * int(np.prod(sizes)))
    image, depth_m = values[1:].astype(np.float32).reshape(2, *sizes)
    return stamp, message.layout.dim[0].label, DepthFrame(seconds_of(stamp), image, float(values[0]), depth_m)


def pack_image(stamp: Time, pixels: Array) -> Image:
    """uint16 millimetres, or float32."""
    height, width = pixels.shape
    encoding = "16UC1" if pixels.dtype == np.uint16 else "32FC1"
    message = Image(height=height, width=width, encoding=encoding, step=width * pixels.itemsize)
    message.header.stamp, message.header.frame_id = stamp, CAMERA_FRAME
    message.data = array.array("B", pixels.tobytes())
    return message


def unpack_image(message: Image) -> Array:
    """A view of the pixels, whatever the padding of the rows."""
    if message.encoding not in _ENCODINGS:
        raise SurefootError(f"the encoding is {message.encoding!r}, and depth must be 16UC1 or 32FC1")
    kind = np.dtype((">" if message.is_bigendian else "<") + _ENCODINGS[message.encoding])
    if message.step < message.width * kind.itemsize or len(message.data) < message.step * message.height:
        raise SurefootError(f"the data is too short for a {message.width}x{message.height} image")
    return np.ndarray((message.height, message.width), kind, message.data, strides=(message.step, kind.itemsize))


def pack_camera_info(camera: Intrinsics) -> CameraInfo:
    fx, fy, cx, cy = camera.fx, camera.fy, camera.cx, camera.cy
    message = CameraInfo(width=camera.width, height=camera.height, distortion_model="plumb_bob", d=[0.0] * 5)
    message.header.frame_id = CAMERA_FRAME
    message.k = [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0]
    message.r = np.eye(3).ravel().tolist()
    message.p = [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0]
    return message


def unpack_camera_info(message: CameraInfo) -> Intrinsics:
    fx, _, cx, _, fy, cy, *_ = values = message.k.tolist()
    if not (np.isfinite(values).all() and fx > 0 and fy > 0):
        raise SurefootError("the camera is not calibrated: its focal length is not a positive number")
    return Intrinsics(message.width, message.height, fx, fy, cx, cy)
