"""Another driver's depth topics, read one image at a time, for `doctor` and `calibrate`."""

import os
import time
from functools import partial
from typing import Any

import rclpy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import CameraInfo, Image

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.hardware.realsense import Shot
from surefoot.nodes.base import NEWEST, StackNode
from surefoot.stack.environment import NETWORK_SETTINGS, loopback_settings


class TopicCamera:
    def __init__(self, namespace: str) -> None:
        for name in NETWORK_SETTINGS:
            os.environ.pop(name, None)
        os.environ.update(loopback_settings(os.environ))
        rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
        self._node, self._topic = StackNode("survey"), f"{namespace}/depth/image_rect_raw"
        self._latest: dict[type, Any] = {}
        for kind, topic in ((CameraInfo, f"{namespace}/depth/camera_info"), (Image, self._topic)):
            self._node.subscribe(kind, topic, partial(self._latest.__setitem__, kind), NEWEST)
        self._spinner = self._node.make_spinner()

    def read(self, timeout_s: float) -> Shot:
        deadline_s = time.monotonic() + timeout_s
        while len(self._latest) < 2:
            if time.monotonic() > deadline_s:
                raise SurefootError(
                    f"no image with camera_info comes on {self._topic} in ROS domain {os.environ['ROS_DOMAIN_ID']}. "
                    "Start the camera's driver there."
                )
            self._spinner.spin_once(0.1)
        image = self._latest.pop(Image)
        age_s = max(0.0, time.monotonic() - self._node.time_of(image.header.stamp))
        return Shot(age_s, unpacking.unpack_image(image), unpacking.unpack_camera_info(self._latest[CameraInfo]))
