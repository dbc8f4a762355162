"""Writes bags of the lockstep stack with the nodes' own messages. It needs ROS 2."""

import json
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.serialization import serialize_message
from std_msgs.msg import String

from surefoot.bags.writer import BagWriter
from surefoot.control.goal import steer
from surefoot.control.trace import TracedLoop
from surefoot.geometry import Array, to_body
from surefoot.nodes import messages
from surefoot.nodes.sensors import StatePublisher
from surefoot.perception.depth import DepthFrame
from surefoot.policy.bundle import BundleFiles, load_bundle
from surefoot.robots.state import TICK_S, MotorCommand, RobotState
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.terrain.catalog import plan_course
from surefoot.terrain.course import Progress

EPOCH_NS = 1_800_000_000 * 10**9


class RecordedLoop(TracedLoop):
    """Publishes what passes through it, as the nodes around it would."""

    def __init__(self, stack: Lockstep, bag: BagWriter) -> None:
        super().__init__(stack.loop.runner.bundle)
        self._stack, self._bag, self._announced = stack, bag, {}
        self._sensors = StatePublisher(self, stack.world.robot)

    def create_publisher(self, _kind: type, topic: str, _qos: object) -> Any:
        return SimpleNamespace(publish=lambda message: self.publish(topic, message), get_subscription_count=lambda: 1)

    def publish(self, topic: str, message: Any) -> None:
        self._bag.write(topic, EPOCH_NS + round(self._stack.world.time_s * 1e9), serialize_message(message))

    def announce(self, topic: str, value: object) -> None:
        if self._announced.get(topic) != value:
            self._announced[topic] = value
            self.publish(topic, String(data=json.dumps(value)))

    def add_depth(self, bundle_hash: str, frame: DepthFrame) -> None:
        super().add_depth(bundle_hash, frame)
        self.publish("depth/frames", messages.pack_frame(messages.stamp_of(frame.time_s), bundle_hash, frame))
        self.publish("depth/policy_image", messages.pack_image(messages.stamp_of(frame.time_s), frame.image))

    def set_command(self, time_s: float, command: Array) -> None:
        super().set_command(time_s, command)
        message = TwistStamped()
        message.header.stamp = messages.stamp_of(time_s)
        message.twist.linear.x, message.twist.linear.y, message.twist.angular.z = command.tolist()
        self.publish("command", message)

    def set_velocity(self, time_s: float, velocity_body: Array) -> None:
        super().set_velocity(time_s, velocity_body)
        message, odometer = Odometry(), self._stack.odometer
        message.header.stamp = messages.stamp_of(time_s)
        messages.set_odometry(message, odometer.position, odometer.orientation, velocity_body, np.zeros(3))
        self.publish("odom", message)

    def tick(self, state: RobotState, in_control: bool, may_walk: bool) -> MotorCommand:
        stack, stamp, bundles = self._stack, messages.stamp_of(state.time_s), [each.bundle for each in self.runners]
        for bundle in bundles if self.ticks == 0 or (self.swap and not self.swap.waited_s) else ():
            self._bag.keep_policy(BundleFiles.read(bundle.path))
        self.announce("policy/bundles", [{"name": b.spec.name, "hash": b.hash, "path": b.path.name} for b in bundles])
        self.announce("supervisor/status", asdict(stack.supervisor.status))
        self._sensors.publish(stamp, state, stack.world.torque, stack.supervisor.sent)
        command = super().tick(state, in_control, may_walk)
        self.publish("motor_command", messages.pack_motor_command(stamp, command))
        self.publish("policy/ticks", messages.pack_arrays(stamp, self.trace()))
        if self.ticks % 20 == 0:
            self._bag.flush()
        return command


def record(
    folder: Path,
    policy: str = "g1-hike",
    course: str = "trail",
    condition: str = "sensors",
    seconds: float = 10.0,
    seed: int = 0,
    each: Callable[[Lockstep], Array | None] = lambda _: None,
    **options: Any,
) -> Path:
    """Follows the course, unless `each` gives a tick's command."""
    rng, bundle, bag = np.random.default_rng(seed), load_bundle(policy), BagWriter(folder, keep_free_mb=0, **options)
    stack = Lockstep(bundle, plan_course(course).build(rng, 0.0), get_condition(condition), rng)
    stack.loop, world = RecordedLoop(stack, bag), stack.world
    progress = Progress(world.course, world.robot.speed_m_s)
    for _ in range(round(seconds / TICK_S)):
        if stack.supervisor.status.mode.value == "passive":
            stack.supervisor.arm(world.time_s)
        aim = to_body(progress.aim(world.pose[:2]), world.pose)
        if (command := each(stack)) is None:
            command = steer(aim, world.robot.speed_m_s, bundle.spec.commands.yaw) * (not progress.finished)
        stack.tick(command)
    bag.close()
    return folder
