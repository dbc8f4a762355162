"""The whole stack in one process: the same objects as in the ROS nodes, called in turn."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from surefoot.control.loop import ControlLoop
from surefoot.control.posture import STAND_UP_S
from surefoot.control.status import Mode
from surefoot.control.supervisor import Supervisor
from surefoot.errors import SurefootError
from surefoot.estimation.learned import LearnedVelocity
from surefoot.estimation.odometry import Odometer
from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame, DepthPreparer, Intrinsics, policy_intrinsics, preparer_for
from surefoot.policy.bundle import Bundle
from surefoot.policy.spec import Camera
from surefoot.robots.state import TICK_S, JointTargets
from surefoot.sim.conditions import Condition
from surefoot.sim.skimming import on_trust
from surefoot.sim.world import World
from surefoot.terrain.course import Course

_ARMING_S = 2.0


def _prepare(preparer: DepthPreparer, time_s: float, develop: Callable[[], Array]) -> DepthFrame:
    return preparer(time_s, develop())


class Lockstep:
    def __init__(
        self,
        bundle: Bundle,
        course: Course,
        condition: Condition,
        rng: Generator,
        start: tuple[float, float, float] | None = None,
        fallback: Bundle | None = None,
        camera: Intrinsics | None = None,
    ) -> None:
        """Only the pixels that the policy uses are rendered, unless `camera` asks for others."""
        spec, robot = bundle.spec, bundle.spec.description
        camera = camera or (policy_intrinsics(spec.camera) if spec.camera else None)
        self.world = World(robot, course, condition, rng, camera, start or course.start)
        self.supervisor = Supervisor(robot, fallback)
        self.loop = ControlLoop(bundle)
        self.odometer = Odometer(robot, LearnedVelocity(spec, bundle.estimator) if bundle.estimator else None)
        self.policy_alive = True
        self.skims = False  # whoever sets it must expect a MisjudgedError
        self.targets: JointTargets | None = None
        self._sense()

    def _sense(self) -> None:
        self.state = state = self.world.sense()
        self.supervisor.set_state(state)
        self.odometer.update(state)

    def _see(self, now_s: float) -> None:
        if not (camera := self.world.camera):
            return
        for time_s, develop in camera.deliver(now_s):
            for bundle in (runner.bundle for runner in self.loop.runners):
                if view := bundle.spec.camera:
                    prepare = partial(_prepare, preparer_for(view, camera.intrinsics), time_s, develop)
                    self.loop.add_depth(bundle.hash, on_trust(time_s, prepare) if self._may_skip(view) else prepare())

    def _may_skip(self, view: Camera) -> bool:
        """Until the policy drives it reads no frame, and one in each hold shows whether the camera is usable."""
        if not self.skims or view.hold == 1 or self.loop.is_guarded:
            return False
        return self.supervisor.status.policy_drives or round(self.state.time_s / TICK_S) % view.hold > 0

    def tick(self, command: Array) -> None:
        now_s, status = self.state.time_s, self.supervisor.status
        self._see(now_s)
        if self.policy_alive:
            self.loop.set_command(now_s, command)
            self.supervisor.set_command(self.loop.tick(self.state, status.policy_drives, status.mode is Mode.RUNNING))
        # As between the nodes, the estimate reaches the policy a tick after the state it came from.
        self.loop.set_velocity(now_s, self.odometer.filter.velocity)
        self.targets = self.supervisor.step(now_s)
        if self.supervisor.status.mode is Mode.STANDING:
            self.supervisor.arm(now_s)  # this hoist needs no lowering
        if status.needs_no_hoist(self.world.robot.posture.stands_unaided):
            self.world.release()
        self.world.step(self.targets)
        self._sense()

    def stand_up(self) -> None:
        """Arms the robot, and returns when the policy has it."""
        for _ in range(round((_ARMING_S + STAND_UP_S) / TICK_S)):
            refusal = self.supervisor.arm(self.state.time_s)
            if self.supervisor.status.mode is Mode.RUNNING:
                return
            self.tick(np.zeros(3))
        raise SurefootError(f"the robot did not stand up: {refusal or self.supervisor.status.reason}")
