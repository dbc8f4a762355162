"""What all nodes share: parameters, the injected clock, diagnostics, and starting and stopping."""

import gc
import json
import math
import os
import signal
import sys
import time
from collections.abc import Callable
from typing import Any, TypeVar

import rclpy
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.exceptions import ParameterException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.signals import SignalHandlerOptions
from rosbags.serde import SerdeError
from std_msgs.msg import String

from surefoot.bags.topics import typestore
from surefoot.errors import SurefootError
from surefoot.hardware.priority import hurry
from surefoot.nodes.spin import Spinner
from surefoot.stack.arguments import BAD_INPUT_EXIT
from surefoot.stack.environment import LAUNCHER_PID, URGENT, transport_settings
from surefoot.unpacking import Stamp, seconds_of

# Publishers are reliable, so that any tool can listen. Streams are read best-effort, so that none is waited for.
RELIABLE = QoSProfile(depth=10)
NEWEST = QoSProfile(depth=1, reliability=ReliabilityPolicy.BEST_EFFORT)
STREAM = QoSProfile(depth=10, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)

DIAGNOSTICS_EVERY_S = 1.0
_REPEAT_WARNING_S = 5.0
# rosbags decodes these up to four times as fast as rclpy does.
_EVERY_TICK = ("Imu", "JointState", "Odometry", "TwistStamped", "Float64MultiArray")
T = TypeVar("T")


class Announcer:
    """A latched JSON topic that is published when its value changes."""

    def __init__(self, node: Node, topic: str) -> None:
        self._publisher = node.create_publisher(String, topic, LATCHED)
        self._value: object = None

    def set(self, value: object) -> bool:
        changed = value != self._value
        if changed:
            self._value = value
            self._publisher.publish(String(data=json.dumps(value)))
        return changed


class StackNode(Node):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.running = True
        self._linger_s = self.setting("linger", 0.0, "seconds to keep working after a signal to end")
        self._ends_s = math.inf
        self.simulated = self.get_parameter("use_sim_time").value
        self._newest_stamp_s = 0.0
        self._diagnostics = self.create_publisher(DiagnosticArray, "diagnostics", RELIABLE)
        self._diagnosed_s = time.monotonic()
        self._warned_s: dict[str, float] = {}

    def setting(self, name: str, default: T, description: str, read_only: bool = True) -> T:
        descriptor = ParameterDescriptor(description=description, read_only=read_only)
        value: T = self.declare_parameter(name, default, descriptor).value
        return value

    def listen(self, topic: str, callback: Callable[[Any], None]) -> None:
        """Subscribes to an `Announcer`. Every change arrives, and not only the latest."""

        def receive(message: String) -> None:
            try:
                callback(json.loads(message.data))
            except (ValueError, KeyError, TypeError, IndexError):
                self.complain(f"a message on {topic} is not in Surefoot's format, and is ignored")

        self.create_subscription(
            String, topic, receive, QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        )

    def subscribe(self, kind: type, topic: str, callback: Callable[[Any], None], qos: QoSProfile) -> None:
        """A message that the callback refuses is reported and dropped. It may be of rosbags' class, and read-only."""
        name = f"{kind.__module__.partition('.')[0]}/msg/{kind.__name__}"
        decode = typestore().deserialize_cdr if kind.__name__ in _EVERY_TICK else None

        def receive(message: Any) -> None:
            try:
                callback(decode(message, name) if decode else message)
            except (SurefootError, SerdeError) as error:
                self.complain(f"{topic}: {error}")

        self.create_subscription(kind, topic, receive, qos, raw=bool(decode))

    def now_s(self) -> float:
        """Simulated time in simulation, and monotonic time on a robot."""
        if self.simulated:
            return max(self.get_clock().now().nanoseconds * 1e-9, self._newest_stamp_s)
        return time.monotonic()

    def time_of(self, stamp: Time | Stamp) -> float:
        """A stamp on the clock of `now_s`. On a robot only its age is used, since the wall clock can be stepped."""
        stamp_s = seconds_of(stamp)
        if self.simulated:
            self._newest_stamp_s = stamp_s  # it may arrive before /clock does
            return stamp_s
        return time.monotonic() - (max(0.0, time.time() - stamp_s) if stamp_s else 0.0)

    def complain(self, text: str) -> None:
        """Logs a warning, though not for every message, and shows it in the diagnostics."""
        now_s = time.monotonic()
        self._warned_s = {old: when for old, when in self._warned_s.items() if now_s - when < _REPEAT_WARNING_S}
        if text not in self._warned_s:
            self._warned_s[text] = now_s
            self.get_logger().warning(text)

    def diagnose(self) -> tuple[str, dict[str, object]]:
        """What is wrong, if anything, and figures."""
        return "", {}

    def shut_down(self) -> None:
        """It is called from a signal handler."""
        self._ends_s = min(self._ends_s, time.monotonic() + self._linger_s)
        self.running = self.running and self._linger_s > 0

    @property
    def is_ending(self) -> bool:
        return self._ends_s < math.inf

    def housekeep(self) -> None:
        now_s = time.monotonic()
        if now_s >= self._ends_s:
            self.running = False
        if now_s - self._diagnosed_s < DIAGNOSTICS_EVERY_S:
            return
        self._diagnosed_s = now_s
        if os.environ.get(LAUNCHER_PID) not in (None, str(os.getppid())):
            self.shut_down()
        problem, figures = self.diagnose()
        problem = problem or next(
            (text for text, when in self._warned_s.items() if now_s - when < _REPEAT_WARNING_S), ""
        )
        status = DiagnosticStatus(
            level=DiagnosticStatus.WARN if problem else DiagnosticStatus.OK,
            name=self.get_fully_qualified_name(),
            message=problem or "ok",
            values=[KeyValue(key=key, value=str(value)) for key, value in figures.items()],
        )
        message = DiagnosticArray(status=[status])
        message.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(message)

    def make_spinner(self) -> Spinner:
        return Spinner(self, self.subscriptions, self.services, self.clients)

    def run(self) -> None:
        spinner = self.make_spinner()
        while self.running:
            spinner.spin_once(0.1)
            self.housekeep()


def run_node(make: Callable[[], StackNode], on_control_path: bool = False) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # nothing to tidy yet
    if URGENT in os.environ:
        hurry(on_control_path)  # `doctor` reports a refusal
    try:
        os.environ.update(transport_settings(os.environ, "open"))  # unless a launch file has chosen
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        node = make()
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: node.shut_down())
        gc.freeze()  # a full collection over all that was imported takes longer than a tick
        node.run()
    except (SurefootError, ParameterException) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT_EXIT)
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        rclpy.try_shutdown()
