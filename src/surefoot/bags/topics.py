"""The topics that a bag holds, by their names within the stack's namespace."""

from functools import cache
from typing import Any

from rosbags.typesys import Stores, get_typestore

_ARRAY, _TEXT, _IMAGE = "std_msgs/msg/Float64MultiArray", "std_msgs/msg/String", "sensor_msgs/msg/Image"
RAW_DEPTH = "camera/depth/image_rect_raw"
LATCHED = {
    "policy/bundles": _TEXT,
    "supervisor/status": _TEXT,
    "commander/status": _TEXT,
    "guard/status": _TEXT,
    "depth/calibration": _TEXT,
    "robot_description": _TEXT,
    "tf_static": "tf2_msgs/msg/TFMessage",
}
RECORDED = LATCHED | {
    "joint_states": "sensor_msgs/msg/JointState",
    "imu/data": "sensor_msgs/msg/Imu",
    "imu/torso": "sensor_msgs/msg/Imu",
    "battery_state": "sensor_msgs/msg/BatteryState",
    "joy": "sensor_msgs/msg/Joy",
    "cmd_vel": "geometry_msgs/msg/Twist",
    "goal_pose": "geometry_msgs/msg/PoseStamped",
    "command": "geometry_msgs/msg/TwistStamped",
    "odom": "nav_msgs/msg/Odometry",
    "tf": "tf2_msgs/msg/TFMessage",
    "camera/depth/camera_info": "sensor_msgs/msg/CameraInfo",
    "depth/frames": _ARRAY,
    "depth/policy_image": _IMAGE,
    "policy/ticks": _ARRAY,
    "motor_command": _ARRAY,
    "motor_targets": _ARRAY,
    "diagnostics": "diagnostic_msgs/msg/DiagnosticArray",
    "sim/ground_truth": "nav_msgs/msg/Odometry",
    "clock": "rosgraph_msgs/msg/Clock",
}
TYPES = RECORDED | {RAW_DEPTH: _IMAGE, "proprioception": _ARRAY}
POLICIES_FOLDER = "policies"


@cache
def typestore() -> Any:
    """These types are the same in Jazzy."""
    return get_typestore(Stores.ROS2_HUMBLE)


def key_of(stamp_s: float) -> int:
    """Messages that belong together share it."""
    return round(stamp_s * 1e6)
