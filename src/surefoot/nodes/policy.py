"""Answers each state with a motor command, and swaps policies when its `policy` parameter is set."""

import sys
import threading
import time
from dataclasses import replace

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rcl_interfaces.msg import SetParametersResult
from rclpy.parameter import Parameter
from std_msgs.msg import Float64MultiArray

from surefoot import unpacking
from surefoot.control.loop import Swap
from surefoot.control.status import POLICY_CLOSING, Mode
from surefoot.control.trace import TracedLoop
from surefoot.errors import SurefootError
from surefoot.nodes import messages
from surefoot.nodes.base import NEWEST, RELIABLE, STREAM, Announcer, run_node
from surefoot.nodes.bundles import BundleLeader
from surefoot.nodes.robot_node import RobotNode
from surefoot.nodes.spin import Spinner
from surefoot.policy.bundle import Bundle, load_bundle
from surefoot.robots.state import RobotState
from surefoot.stack.arguments import check_robot

PREPARE_TIMEOUT_S = 20.0
SILENCE_TIMEOUT_S = 10.0


class PolicyNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("policy")
        bundle = self._load(
            self.setting("policy", "", "a shipped name or a bundle's folder; set it to swap", read_only=False)
        )
        self._loop = TracedLoop(bundle)
        self._ticking = threading.Lock()
        self._objection, self._slowest_s = "", 0.0
        self._leader = BundleLeader(self)
        self._leader.announce([bundle])
        self._publisher = self.create_publisher(Float64MultiArray, "motor_command", RELIABLE)
        self._traces = self.create_publisher(Float64MultiArray, "policy/ticks", RELIABLE)
        self._guard = Announcer(self, "guard/status")
        self.follow_status()
        self.subscribe(Float64MultiArray, "depth/frames", self._on_frame, STREAM)
        self.subscribe(TwistStamped, "command", self._on_command, NEWEST)
        self.subscribe(Odometry, "odom", self._on_odometry, NEWEST)
        self.follow_state(self._tick)
        self.add_on_set_parameters_callback(self._on_parameters)

    def _load(self, policy: str) -> Bundle:
        return check_robot(load_bundle(policy), self.robot)

    def make_spinner(self) -> Spinner:
        """Parameters are served by a thread of their own, so that the tick never waits for a swap."""
        sys.setswitchinterval(0.0005)
        services = Spinner(self, services=self.services)

        def serve() -> None:
            while self.running:
                services.spin_once(0.1)

        threading.Thread(target=serve).start()
        return Spinner(self, self.subscriptions)

    def run(self) -> None:
        try:
            super().run()
        finally:
            self.running = False

    def housekeep(self) -> None:
        with self._ticking:
            self._loop.anticipate()
        super().housekeep()

    def _on_frame(self, message: Float64MultiArray) -> None:
        stamp, bundle_hash, frame = unpacking.unpack_frame(message)
        with self._ticking:
            self._loop.add_depth(bundle_hash, replace(frame, time_s=self.time_of(stamp)), frame.time_s)

    def _on_command(self, message: TwistStamped) -> None:
        stamp, command = message.header.stamp, unpacking.get_command(message.twist)
        self._loop.set_command(self.time_of(stamp), command, unpacking.seconds_of(stamp))

    def _on_odometry(self, message: Odometry) -> None:
        stamp, velocity = message.header.stamp, unpacking.get_vector(message.twist.twist.linear)
        self._loop.set_velocity(self.time_of(stamp), velocity, unpacking.seconds_of(stamp))

    def _tick(self, stamp: Time, state: RobotState) -> None:
        started, status = time.perf_counter(), self.status
        with self._ticking:
            command = self._loop.tick(state, status.policy_drives, status.mode is Mode.RUNNING)
        if self.is_ending:
            command = replace(command, objection=POLICY_CLOSING)
        self._publisher.publish(messages.pack_motor_command(stamp, command))
        self._slowest_s = max(self._slowest_s, time.perf_counter() - started)
        self._objection = command.objection
        if self._traces.get_subscription_count():
            self._traces.publish(messages.pack_arrays(stamp, self._loop.trace()))
        self._guard.set({"obstacle": self._loop.obstacle})
        if self._loop.obstacle:
            self.complain(f"not going forward: {self._loop.obstacle}. Turn away.")
        if self._loop.depth_is_late and status.upright:
            self.complain("depth images have stopped, or are late")
        if self._loop.clamped:
            self.complain(
                f"the command is clamped to what the policy was trained on: {self._loop.runner.spec.commands}"
            )

    def _on_parameters(self, parameters: list[Parameter]) -> SetParametersResult:
        for parameter in parameters:
            if parameter.name == "policy":
                try:
                    self._swap(self._load(parameter.value or ""))
                except SurefootError as error:
                    self.get_logger().error(f"keeping {self._loop.runner.spec.name}: {error}")
                    return SetParametersResult(successful=False, reason=str(error))
        return SetParametersResult(successful=True)

    def _swap(self, bundle: Bundle) -> None:
        loop = self._loop
        if bundle.hash == loop.runner.bundle.hash:
            return
        swap = Swap(bundle)
        try:
            self._leader.announce([loop.runner.bundle, bundle])
            self._leader.await_prepared(bundle, PREPARE_TIMEOUT_S)
            with self._ticking:
                loop.swap = swap
            ticks, since = loop.ticks, time.monotonic()
            while not swap.finished and self.running and time.monotonic() - since < SILENCE_TIMEOUT_S:
                time.sleep(0.02)
                if loop.ticks != ticks:
                    ticks, since = loop.ticks, time.monotonic()
        finally:
            with self._ticking:
                loop.swap = None
            self._leader.announce([loop.runner.bundle])
        if loop.runner.bundle is not bundle:
            raise SurefootError(
                f"{bundle.spec.name} is refused: {swap.refusal or 'no state comes from the robot to try it on'}"
            )
        self.get_logger().info(f"now running {bundle.spec.name} ({bundle.hash})")

    def diagnose(self) -> tuple[str, dict[str, object]]:
        bundle, slowest_s, self._slowest_s = self._loop.runner.bundle, self._slowest_s, 0.0
        figures = {
            "policy": bundle.spec.name,
            "hash": bundle.hash,
            "ticks": self._loop.ticks,
            "slowest_tick_ms": round(slowest_s * 1e3, 2),
        }
        return self._objection, figures


def main() -> None:
    run_node(PolicyNode, on_control_path=True)


if __name__ == "__main__":
    main()
