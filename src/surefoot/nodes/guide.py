"""Leads the simulated robot along its course through /goal_pose, as a planner with a map would."""

from collections import deque

from geometry_msgs.msg import PoseStamped

from surefoot.control.status import Mode, Status
from surefoot.geometry import to_body
from surefoot.nodes import messages
from surefoot.nodes.base import RELIABLE, StackNode
from surefoot.sim.world import World
from surefoot.terrain.course import Progress

_GOAL_EVERY_S = 0.5


class Guide:
    """It gives up for good as soon as anyone else commands the robot."""

    def __init__(self, node: StackNode, world: World, speed_m_s: float) -> None:
        self.outcome = ""
        self.time_s = 0.0
        self.progress = Progress(world.course, speed_m_s)
        self._world = world
        self._limit_s = world.course.time_limit_s(speed_m_s)
        self._started_s: float | None = None
        self._aim, self._sent_s = world.course.start[:2], 0.0
        self._own: deque[PoseStamped] = deque(maxlen=20)
        self._publisher = node.create_publisher(PoseStamped, "goal_pose", RELIABLE)
        node.subscribe(PoseStamped, "goal_pose", self._on_goal, RELIABLE)
        node.listen("commander/status", self._on_commander)

    def _on_goal(self, message: PoseStamped) -> None:
        if message not in self._own:
            self.outcome = self.outcome or "the operator gave another goal"

    def _on_commander(self, status: dict[str, object]) -> None:
        if status["source"] in ("joystick", "cmd_vel"):
            self.outcome = self.outcome or f"the operator took over by {status['source']}"

    def update(self, status: Status) -> None:
        world = self._world
        if self.outcome or (self._started_s is None and status.mode in (Mode.PASSIVE, Mode.STANDING_UP, Mode.STANDING)):
            return
        self._started_s = self._started_s or world.time_s
        self.time_s = world.time_s - self._started_s
        aim = self.progress.aim(world.pose[:2])
        if fall := world.fall():
            self.outcome = f"the robot {fall}"
        elif status.mode is not Mode.RUNNING:
            self.outcome = status.describe()
        elif self.progress.finished:
            self.outcome = "finished"
        elif self.time_s > self._limit_s:
            self.outcome = f"not finished within {self._limit_s:.0f} s"
        elif self.time_s and (aim != self._aim or world.time_s - self._sent_s >= _GOAL_EVERY_S):
            self._aim, self._sent_s = aim, world.time_s
            self._own.append(messages.pack_goal(messages.stamp_of(world.time_s), to_body(aim, world.pose)))
            self._publisher.publish(self._own[-1])
