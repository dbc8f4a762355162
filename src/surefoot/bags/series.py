"""Tables of numbers by stamp, and the topics that become one whatever the order of the log."""

from array import array
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from surefoot import unpacking
from surefoot.bags.reader import Bag
from surefoot.bags.topics import key_of
from surefoot.geometry import Array
from surefoot.robots import Robot


class Series:
    """Rows of numbers, by stamp."""

    def __init__(self) -> None:
        self.keys, self._values = array("q"), array("d")

    def add(self, stamp: Any, *parts: Any) -> None:
        self.keys.append(key_of(unpacking.seconds_of(stamp)))
        for part in parts:
            if isinstance(part, tuple):
                self._values.extend(part)
            else:
                self._values.frombytes(part.astype(float, copy=False).tobytes())

    def rows(self, width: int) -> Array:
        return np.frombuffer(self._values).reshape(len(self.keys), width)

    def at(self, keys: Array, width: int) -> Array:
        if not self.keys:
            return np.full((len(keys), width), np.nan)
        found = nearest(np.array(self.keys), keys)
        rows = self.rows(width)[found]
        rows[np.array(self.keys)[found] != keys] = np.nan
        return rows


def nearest(keys: Array, wanted: Array) -> Array:
    """Indices into `keys`, which are out of order where a wall clock was stepped."""
    order = np.argsort(keys, kind="stable")
    return order[np.searchsorted((keys[order[1:]] + keys[order[:-1]]) // 2, wanted)]


def _xyz(vector: Any) -> tuple[float, ...]:
    return vector.x, vector.y, vector.z


class StampedTopics:
    def __init__(self, bag: Bag, robot: Robot) -> None:
        self._bag, self._robot = bag, robot
        self.series: dict[str, Series] = defaultdict(Series)
        self.handlers: dict[str, Callable[[Any], None]] = {
            **{imu.topic: partial(self._on_imu, imu.topic) for imu in robot.imus},
            "command": self._on_command,
            "odom": self._on_odometry,
            "motor_command": partial(self._on_motors, "motor_command"),
            "motor_targets": partial(self._on_motors, "motor_targets"),
        }

    def _on_imu(self, topic: str, imu: Any) -> None:
        values = imu.orientation.w, *_xyz(imu.orientation), *_xyz(imu.angular_velocity), *_xyz(imu.linear_acceleration)
        self.series[topic].add(imu.header.stamp, values)

    def _on_command(self, message: Any) -> None:
        self.series["command"].add(message.header.stamp, unpacking.get_command(message.twist))

    def _on_odometry(self, message: Any) -> None:
        pose = message.pose.pose
        values = *_xyz(message.twist.twist.linear), *_xyz(pose.position), pose.orientation.w, *_xyz(pose.orientation)
        self.series["odom"].add(message.header.stamp, values)

    def _on_motors(self, topic: str, message: Any) -> None:
        stamp, values = unpacking.unpack_targets(message, self._robot)
        self.series[topic].add(stamp, (self._bag.logged_s,), values)


def read_stamped(path: Path, namespace: str, robot: Robot) -> dict[str, Series]:
    """For a process of its own."""
    with Bag(path, namespace) as bag:
        topics = StampedTopics(bag, robot)
        bag.dispatch(topics.handlers)
        return topics.series
