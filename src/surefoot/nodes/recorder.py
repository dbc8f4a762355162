"""Writes the stack's topics to a bag. It reads them best-effort, so no publisher ever waits for it."""

import json
import time
from contextlib import suppress
from pathlib import Path

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rosidl_runtime_py.utilities import get_message
from std_msgs.msg import Float64MultiArray

from surefoot.bags.destination import KEEP_FREE_MB
from surefoot.bags.topics import LATCHED, RAW_DEPTH, RECORDED, TYPES, typestore
from surefoot.bags.writer import BagWriter
from surefoot.errors import SurefootError
from surefoot.nodes.base import NEWEST, StackNode, run_node
from surefoot.nodes.spin import Spinner, take_all
from surefoot.policy.bundle import BundleFiles
from surefoot.robots.state import TICK_S

POLL_S = 0.05  # waking for each message would cost more than writing it
FLUSH_S = 0.4
QUIET_S = 10.0
_STREAM = QoSProfile(depth=500, reliability=ReliabilityPolicy.BEST_EFFORT)
_LATCHED = QoSProfile(depth=50, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class RecorderNode(StackNode):
    def __init__(self) -> None:
        super().__init__("recorder")
        self._bag = BagWriter(
            Path(self.setting("bag", "bag", "a new folder")),
            self.get_namespace(),
            self.setting("split_mb", 512, "the size at which a new file begins"),
            self.setting("keep_free_mb", KEEP_FREE_MB, "recording stops when no more than this is free"),
        )
        topics = [*RECORDED, *[RAW_DEPTH] * self.setting("raw_depth", False, "record the camera's own images too")]
        self._topics = {
            topic: self.create_subscription(
                get_message(TYPES[topic]), topic, print, _LATCHED if topic in LATCHED else _STREAM, raw=True
            )
            for topic in topics
        }
        self._waiting: list[tuple[int, str, bytes]] = []
        self._heard_s = 0.0
        self.get_logger().info(f"recording to {self._bag.folder}")

    def _collect(self, keep_back_s: float) -> None:
        """The newest wait for a turn, as a message that was published before them may be still on its way."""
        for topic, subscription in self._topics.items():
            self._waiting += [(time_ns, topic, data) for time_ns, data in take_all(subscription)]
        self._waiting.sort(key=lambda item: item[0])
        now_ns, waiting, self._waiting = time.time_ns(), self._waiting, []
        for time_ns, topic, data in waiting:
            if 0 <= now_ns - time_ns < keep_back_s * 1e9:
                self._waiting.append((time_ns, topic, data))
                continue
            self._bag.write(topic, time_ns, data)
            if topic == "joint_states":
                self._heard_s = time.monotonic()
            elif topic == "policy/bundles":
                self._keep_policies(data)

    def _keep_policies(self, data: bytes) -> None:
        with suppress(SurefootError, ValueError, KeyError, TypeError):  # the bag still has their names and hashes
            for policy in json.loads(typestore().deserialize_cdr(data, TYPES["policy/bundles"]).data):
                self._bag.keep_policy(BundleFiles.read(policy["path"]))

    def _robot_is_gone(self) -> bool:
        return not self.count_publishers("joint_states") or time.monotonic() - self._heard_s > QUIET_S

    def run(self) -> None:
        """After a signal to end, it goes on while the robot does: stopping and sitting down belong in the bag."""
        services, flushed_s = Spinner(self, services=self.services), 0.0
        commands = Spinner(self, [self.create_subscription(Float64MultiArray, "motor_command", len, NEWEST, raw=True)])
        while self.running and not (self.is_ending and self._robot_is_gone()):
            services.spin_once(POLL_S - TICK_S / 2)
            # Writing begins just after a motor command, when it can delay none.
            commands.spin_once(0.0)
            commands.spin_once(TICK_S)
            self._collect(POLL_S / 2)
            if time.monotonic() - flushed_s > FLUSH_S:
                flushed_s = time.monotonic()
                self._bag.flush()
                if self._bag.stopped:
                    self.complain(f"recording has stopped: {self._bag.stopped}")
            self.housekeep()
        self._collect(0.0)
        self._bag.close()
        self.get_logger().info(f"recorded {self._bag.size_mb:.1f} MB in {self._bag.folder}")

    def diagnose(self) -> tuple[str, dict[str, object]]:
        bag = self._bag
        return "", {"bag": bag.folder, "size_mb": round(bag.size_mb, 1), "dropped": bag.dropped}


def main() -> None:
    run_node(RecorderNode)


if __name__ == "__main__":
    main()
