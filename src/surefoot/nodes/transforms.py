"""Publishes the robot's description and its tree of transforms."""

import math
import xml.etree.ElementTree as ET

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped
from rclpy.node import Node
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from surefoot.geometry import Array, from_rpy, multiply
from surefoot.nodes.base import LATCHED, RELIABLE
from surefoot.nodes.messages import BASE_FRAME, ODOM_FRAME, set_quaternion, set_vector
from surefoot.robots import Robot
from surefoot.robots.urdf import CAMERA_FRAME, read_links, read_urdf

_JOINTS_EVERY = 2  # ticks


def _transform(parent: str, child: str, position: object, quaternion: Array) -> TransformStamped:
    message = TransformStamped(child_frame_id=child)
    message.header.frame_id = parent
    set_vector(message.transform.translation, np.array(position, float))
    set_quaternion(message.transform.rotation, quaternion)
    return message


class Transforms:
    def __init__(self, node: Node, robot: Robot) -> None:
        links, mount, level = read_links(robot), robot.camera, from_rpy(0, 0, 0)
        optical = multiply(from_rpy(*mount.rpy_rad), from_rpy(-math.pi / 2, 0, -math.pi / 2))
        fixed = [
            _transform(BASE_FRAME, robot.base_link, (0, 0, 0), level),
            _transform(mount.link, CAMERA_FRAME, mount.position_m, optical),
        ]
        self._moving = []
        for link in links:
            if link.parent:
                message = _transform(link.parent, link.name, link.position_m, link.quaternion)
                if link.motor is None:
                    fixed.append(message)
                else:
                    self._moving.append((link, message))
        node.create_publisher(TFMessage, "tf_static", LATCHED).publish(TFMessage(transforms=fixed))
        description = ET.tostring(read_urdf(robot), encoding="unicode")
        node.create_publisher(String, "robot_description", LATCHED).publish(String(data=description))
        self._publisher = node.create_publisher(TFMessage, "tf", RELIABLE)
        self._ticks = 0

    def publish(self, stamp: Time, position: Array, orientation: Array, joint_position: Array) -> None:
        if not self._publisher.get_subscription_count():
            return
        transforms = [_transform(ODOM_FRAME, BASE_FRAME, position, orientation)]
        self._ticks += 1
        if self._ticks % _JOINTS_EVERY == 0:
            for link, message in self._moving:
                set_quaternion(message.transform.rotation, link.turned(joint_position))
                transforms.append(message)
        for message in transforms:
            message.header.stamp = stamp
        self._publisher.publish(TFMessage(transforms=transforms))
