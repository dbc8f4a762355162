"""A MuJoCo robot and camera behind the robot's topics, with the supervisor."""

import json
import time
from functools import partial
from pathlib import Path

import numpy as np
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from std_msgs.msg import Float64MultiArray

from surefoot.control.goal import DEFAULT_SPEED_M_S
from surefoot.control.supervisor import Mode
from surefoot.errors import SurefootError
from surefoot.nodes import messages
from surefoot.nodes.base import NEWEST, RELIABLE, STREAM, run_node
from surefoot.nodes.guide import Guide
from surefoot.nodes.sensors import CameraPublisher, StatePublisher
from surefoot.nodes.supervised import SupervisedNode
from surefoot.perception.depth import Intrinsics
from surefoot.robots.state import TICK_S, MotorCommand
from surefoot.sim.conditions import get_condition
from surefoot.sim.pacing import Follower, Pacer
from surefoot.sim.timing import Timing
from surefoot.sim.world import World
from surefoot.terrain.catalog import plan_course

CAMERA_SIZE = (64, 36)
START_TIMEOUT_S = 120.0


class SimulatorNode(SupervisedNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        rng = np.random.default_rng(self.setting("seed", 0, "for the course and the noise"))
        course = plan_course(self.setting("course", "flat", "a name with parameters, or a YAML file")).build(rng, 0.0)
        condition = get_condition(self.setting("condition", "sensors", "noise and disturbances"))
        camera = Intrinsics.from_fov(*CAMERA_SIZE, self.robot.camera.fov_deg)
        self._world = world = World(self.robot, course, condition, rng, camera, course.start)
        self._pace = self.setting("pace", 1.0, "simulated seconds per second, at most")
        self._arms_itself = self.setting("arm", True, "stand up as soon as all nodes answer")
        self._report = self.setting("report", "", "write the guided run's figures to this file, and exit")
        speed = self.setting("speed", DEFAULT_SPEED_M_S, "the commander's goal speed, for the course's time limit")
        self._guide = Guide(self, world, speed) if self.setting("guide", False, "walk the course") else None

        self._clock_publisher = self.create_publisher(Clock, "/clock", RELIABLE)
        self._truth = self.create_publisher(Odometry, "sim/ground_truth", RELIABLE)
        self._sensors, self._camera = StatePublisher(self, self.robot), CameraPublisher(self, camera)
        self._followers = {"policy": Follower(0.0), "depth": Follower(2 * TICK_S)}
        for name, kind, topic in (("commander", TwistStamped, "command"), ("estimator", Odometry, "odom")):
            self._followers[name] = follower = Follower(2 * TICK_S)
            self.create_subscription(kind, topic, partial(self._on_answer, follower), NEWEST, raw=True)
        self.subscribe(Float64MultiArray, "depth/frames", self._on_frame, STREAM)
        self._timing = Timing()
        self._started_s = self._published_s = time.monotonic()

    def now_s(self) -> float:
        return self._world.time_s

    @staticmethod
    def _on_answer(follower: Follower, serialised: bytes) -> None:
        follower.answer(messages.header_seconds(serialised))

    def _on_frame(self, message: Float64MultiArray) -> None:
        follower, time_s = self._followers["depth"], messages.seconds_of(messages.unpack_frame(message)[0])
        self._timing.frames += time_s > follower.answered_s
        follower.answer(time_s)

    def on_motor_command(self, command: MotorCommand) -> None:
        follower = self._followers["policy"]
        if follower.answered_s < command.state_time_s and abs(command.state_time_s - follower.sent_s) < 1e-6:
            self._timing.latencies_s.append(time.monotonic() - self._published_s)
            self._timing.commands += 1
        follower.answer(command.state_time_s)
        super().on_motor_command(command)

    def run(self) -> None:
        pacer = Pacer(list(self._followers.values()), self._pace, self.make_spinner().spin_once)
        world = self._world
        while self.running:
            self._publish_state()
            pacer.await_followers(lambda: self.running)
            targets = self.supervisor.step(world.time_s)
            if self._arms_itself:
                self._try_to_arm()
            if self.supervisor.status.upright and world.hoisted:
                world.release()
                self._timing = Timing()
            else:
                self._timing.ticks += 1
            self.announce_status()
            self._lead()
            # Physics and rays come after the command, so that they add nothing to its latency.
            world.step(targets)
            self._publish_depth()
            self.housekeep()
            pacer.await_next_tick()

    def _publish_state(self) -> None:
        world = self._world
        state, stamp = world.sense(), messages.stamp_of(world.time_s)
        self.supervisor.set_state(state)
        for name in ("policy", "commander", "estimator"):
            self._followers[name].sent_s = world.time_s
        self._published_s = time.monotonic()
        self._sensors.publish(stamp, state, world.data.actuator_force)

    def _publish_depth(self) -> None:
        """With the clock and the truth, which nothing on the control path waits for."""
        world = self._world
        stamp = messages.stamp_of(world.time_s)
        self._clock_publisher.publish(Clock(clock=stamp))
        assert world.camera is not None
        for time_s, image in world.camera.deliver(world.time_s):
            self._camera.publish(messages.stamp_of(time_s), (image * 1000 + 0.5).astype(np.uint16))
            self._followers["depth"].sent_s = time_s
        if self._truth.get_subscription_count():
            truth = Odometry(child_frame_id=messages.BASE_FRAME)
            truth.header.stamp, truth.header.frame_id = stamp, "map"
            messages.set_odometry(
                truth, world.data.qpos[:3], world.data.qpos[3:7], world.velocity_body, world.data.qvel[3:6]
            )
            self._truth.publish(truth)

    def _try_to_arm(self) -> None:
        """Directly and not through /arm, so that it can never arm some other robot."""
        if self.supervisor.status.mode is not Mode.PASSIVE:
            self._arms_itself = False
            return
        if self.count_publishers("joint_states") > 1:
            raise SurefootError("another robot or simulation uses these topics. Stop it, or set another ROS_DOMAIN_ID.")
        silent = [name for name, follower in self._followers.items() if not follower.alive]
        refusal = f"the {silent[0]} node does not answer" if silent else self.supervisor.arm(self._world.time_s)
        if refusal and time.monotonic() - self._started_s > START_TIMEOUT_S:
            raise SurefootError(f"the robot cannot be armed: {refusal}")

    def _lead(self) -> None:
        if not (guide := self._guide):
            return
        guide.update(self.status)
        if not guide.outcome:
            return
        self._guide = None
        self.get_logger().info(f"course: {guide.outcome} ({guide.progress.distance_m:.1f} m in {guide.time_s:.1f} s)")
        if self._report:
            result = {"finished": guide.progress.finished, "outcome": guide.outcome, "time_s": round(guide.time_s, 2)}
            Path(self._report).write_text(json.dumps(result | self._timing.figures()))
            self.running = False

    def diagnose(self) -> tuple[str, dict[str, object]]:
        return self.status.reason, {
            "mode": self.status.mode.value,
            "on_fallback": self.status.on_fallback,
            **self._timing.figures(),
        }


def main() -> None:
    run_node(SimulatorNode)


if __name__ == "__main__":
    main()
