"""A simulated world's side of ROS: its settings, its camera, its clock, and the nodes that it waits for."""

from collections.abc import Callable
from functools import partial

import numpy as np
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64MultiArray

from surefoot import unpacking
from surefoot.geometry import Array
from surefoot.nodes import messages
from surefoot.nodes.base import NEWEST, RELIABLE, STREAM
from surefoot.nodes.robot_node import RobotNode
from surefoot.nodes.sensors import CameraPublisher
from surefoot.perception.depth import Intrinsics
from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import get_condition
from surefoot.sim.pacing import Follower
from surefoot.sim.world import World
from surefoot.terrain.catalog import plan_course

CAMERA_SIZE = (64, 36)


class WorldTopics:
    def __init__(self, node: RobotNode, lockstep: bool = True) -> None:
        rng = np.random.default_rng(node.setting("seed", 0, "for the course and the noise"))
        course = plan_course(node.setting("course", "flat", "a name with parameters, or a YAML file")).build(rng, 0.0)
        condition = get_condition(node.setting("condition", "sensors", "noise and disturbances"))
        camera = Intrinsics.from_fov(*CAMERA_SIZE, node.robot.camera.fov_deg)
        self.world = World(node.robot, course, condition, rng, camera, course.start)
        self.frames = 0  # that the depth node has prepared
        self.followers = {name: Follower(2 * TICK_S) for name in ("depth", "commander", "estimator")}
        self.followers["policy"] = Follower(0.0)
        self._camera = CameraPublisher(node, camera)
        self._truth = node.create_publisher(Odometry, "sim/ground_truth", RELIABLE)
        if lockstep:
            self._clock = node.create_publisher(Clock, "/clock", RELIABLE)
            for name, kind, topic in (("commander", TwistStamped, "command"), ("estimator", Odometry, "odom")):
                node.create_subscription(kind, topic, partial(self._on_answer, self.followers[name]), NEWEST, raw=True)
            node.subscribe(Float64MultiArray, "depth/frames", self._on_frame, STREAM)

    @staticmethod
    def _on_answer(follower: Follower, serialised: bytes) -> None:
        follower.answer(unpacking.header_seconds(serialised))

    def _on_frame(self, message: Float64MultiArray) -> None:
        follower, time_s = self.followers["depth"], unpacking.seconds_of(unpacking.unpack_frame(message)[0])
        self.frames += time_s > follower.answered_s
        follower.answer(time_s)

    def expect_answers(self) -> None:
        """To the state of this moment."""
        for name in ("policy", "commander", "estimator"):
            self.followers[name].sent_s = self.world.time_s

    def publish_clock(self) -> None:
        self._clock.publish(Clock(clock=messages.stamp_of(self.world.time_s)))

    def publish_depth(self, offset_s: float = 0.0, spoil: Callable[[Array], Array | None] = np.asarray) -> None:
        """Stamps are the world's time plus `offset_s`."""
        assert self.world.camera is not None
        for time_s, develop in self.world.camera.deliver(self.world.time_s):
            if (image := spoil(develop())) is not None:
                self._camera.publish(messages.stamp_of(time_s + offset_s), (image * 1000 + 0.5).astype(np.uint16))
                self.followers["depth"].sent_s = time_s

    def publish_truth(self) -> None:
        if self._truth.get_subscription_count():
            data, truth = self.world.data, Odometry(child_frame_id=messages.BASE_FRAME)
            truth.header.stamp, truth.header.frame_id = messages.stamp_of(self.world.time_s), "map"
            messages.set_odometry(truth, data.qpos[:3], data.qpos[3:7], self.world.velocity_body, data.qvel[3:6])
            self._truth.publish(truth)
