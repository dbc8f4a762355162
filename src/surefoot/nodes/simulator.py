"""A MuJoCo robot and camera behind the robot's topics, with the supervisor."""

import json
import time
from pathlib import Path

from surefoot.control.status import Mode
from surefoot.errors import SurefootError
from surefoot.nodes import messages
from surefoot.nodes.base import run_node
from surefoot.nodes.guide import Guide
from surefoot.nodes.sensors import StatePublisher
from surefoot.nodes.supervised import SupervisedNode
from surefoot.nodes.world import WorldTopics
from surefoot.robots.state import TICK_S, MotorCommand
from surefoot.sim.pacing import Pacer
from surefoot.sim.timing import Timing

START_TIMEOUT_S = 120.0


class SimulatorNode(SupervisedNode):
    def __init__(self) -> None:
        super().__init__("simulator")
        self._topics = WorldTopics(self)
        self._world, self._followers = self._topics.world, self._topics.followers
        self._pace = self.setting("pace", 1.0, "simulated seconds per second, at most")
        self._arms_itself = self.setting("arm", True, "stand up as soon as all nodes answer")
        self._report = self.setting("report", "", "write the guided run's figures to this file, and exit")
        speed = self.setting("speed", self.robot.speed_m_s, "the commander's goal speed, for the course's time limit")
        self._guide = Guide(self, self._world, speed) if self.setting("guide", False, "walk the course") else None
        self._sensors = StatePublisher(self, self.robot)
        self._timing = Timing()
        self._started_s = self._published_s = time.monotonic()

    def now_s(self) -> float:
        return self._world.time_s

    def on_motor_command(self, command: MotorCommand) -> None:
        follower = self._followers["policy"]
        if follower.answered_s < command.state_time_s and abs(command.state_time_s - follower.sent_s) < 1e-6:
            self._timing.latencies_s.append(time.monotonic() - self._published_s)
            self._timing.commands += 1
        follower.answer(command.state_time_s)
        super().on_motor_command(command)

    def run(self) -> None:
        pacer = Pacer(list(self._followers.values()), TICK_S / self._pace, self.make_spinner().spin_once)
        world, has_stood = self._world, False
        while self.running:
            self._publish_state()
            pacer.await_followers(lambda: self.running)
            targets = self.supervisor.step(world.time_s)
            if self.supervisor.status.mode is Mode.STANDING:
                self.supervisor.arm(world.time_s)  # this hoist needs no lowering
            if self._arms_itself:
                self._try_to_arm()
            if self.supervisor.status.needs_no_hoist(self.robot.posture.stands_unaided):
                world.release()
            if self.supervisor.status.upright and not has_stood:
                self._timing, has_stood = Timing(), True
            else:
                self._timing.ticks += 1
            self.announce_status()
            self._lead()
            # Physics and rays come after the command, so that they add nothing to its latency.
            world.step(targets)
            self._topics.publish_clock()
            self._topics.publish_depth()
            self._topics.publish_truth()
            self._timing.frames, self._topics.frames = self._timing.frames + self._topics.frames, 0
            self.housekeep()
            pacer.await_next_tick()

    def _publish_state(self) -> None:
        world = self._world
        state, stamp = world.sense(), messages.stamp_of(world.time_s)
        self.supervisor.set_state(state)
        self._topics.expect_answers()
        self._published_s = time.monotonic()
        self._sensors.publish(stamp, state, world.torque, self.supervisor.sent)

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
