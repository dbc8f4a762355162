"""One attempt at a course, and what is measured in it."""

import math
from dataclasses import dataclass

import numpy as np

from surefoot.control.goal import steer
from surefoot.control.status import Mode
from surefoot.geometry import to_body, to_world
from surefoot.policy.bundle import Bundle
from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import SIGHT_M, Condition
from surefoot.sim.contacts import Contacts
from surefoot.sim.lockstep import Lockstep
from surefoot.sim.skimming import MisjudgedError
from surefoot.terrain.catalog import CoursePlan, plan_course
from surefoot.terrain.course import Progress
from surefoot.terrain.parkour import Parkour

START_SPREAD_M = 0.3
START_SPREAD_RAD = 0.2
RUN_UP_ABOVE_M_S = 1.2
RUN_UP_M = 8.0
_STANDING_TICKS = 75


@dataclass(frozen=True)
class Trial:
    outcome: str  # finished, fell, stopped or timeout
    detail: str
    distance_m: float
    time_s: float
    speed_m_s: float
    x_displacement_m: float
    landings: list[float]
    edge_violations: int
    collisions: int
    ticks: int
    velocity_error: float  # these four are sums of squares over the ticks
    unfiltered_error: float
    torque: float
    target_rate: float


def standing_torque(bundle: Bundle) -> tuple[str, float]:
    """The joint that works hardest while the robot stands on the flat, and its torque. Idle motors overheat."""
    rng = np.random.default_rng(0)
    stack, torques = Lockstep(bundle, plan_course("flat").build(rng, 0.0), Condition(), rng), []
    stack.stand_up()
    for _ in range(2 * _STANDING_TICKS):
        stack.tick(np.zeros(3))
        torques.append(stack.world.data.actuator_force.copy())
    mean = np.sqrt(np.square(torques[_STANDING_TICKS:]).mean(axis=0))
    return stack.world.robot.joint_names[mean.argmax()], round(float(mean.max()), 2)


def run_trial(bundle: Bundle, plan: CoursePlan, condition: Condition, speed_m_s: float, seed: tuple[int, int]) -> Trial:
    try:
        return _attempt(bundle, plan, condition, speed_m_s, seed, skims=True)
    except MisjudgedError:
        return _attempt(bundle, plan, condition, speed_m_s, seed, skims=False)


def _attempt(
    bundle: Bundle, plan: CoursePlan, condition: Condition, speed_m_s: float, seed: tuple[int, int], skims: bool
) -> Trial:
    rng = np.random.default_rng(seed)
    if condition.blind_before_m and isinstance(plan, Parkour):
        plan = plan.model_copy(update={"clear": max(plan.clear, SIGHT_M + condition.blind_before_m)})
    course = plan.build(rng, RUN_UP_M if speed_m_s > RUN_UP_ABOVE_M_S else 0.0)
    x, y = to_world((rng.uniform(-START_SPREAD_M, START_SPREAD_M), 0), course.start)
    stack = Lockstep(
        bundle, course, condition, rng, (x, y, course.start[2] + rng.uniform(-START_SPREAD_RAD, START_SPREAD_RAD))
    )
    stack.skims = skims
    stack.stand_up()
    world, progress, contacts = stack.world, Progress(course, speed_m_s), Contacts(stack.world)
    outcome, detail = "timeout", ""
    sums, ticks = np.zeros(4), 0
    timed_from: tuple[float, float] | None = None
    for ticks in range(1, math.ceil(course.time_limit_s(speed_m_s) / TICK_S) + 1):
        aim = progress.aim(world.pose[:2])
        if timed_from is None and (not course.run_up_m or progress.distance_m >= course.run_up_m):
            timed_from = progress.distance_m, (ticks - 1) * TICK_S
        if progress.finished:
            outcome, detail = "finished", ""
            break
        if world.camera and condition.blind_before_m:
            world.camera.covered = any(
                a - condition.blind_before_m <= progress.distance_m <= b for a, b in course.obstacles
            )
        before = stack.targets
        stack.tick(steer(to_body(aim, world.pose), speed_m_s, bundle.spec.commands.yaw))
        contacts.update()
        assert before is not None and stack.targets is not None
        sums += (
            np.square(stack.odometer.filter.velocity - world.velocity_body).sum(),
            np.square(stack.odometer.measured - world.velocity_body).sum(),
            np.square(world.data.actuator_force).sum(),
            np.square((stack.targets.position - before.position) / TICK_S).sum(),
        )
        status, detail = stack.supervisor.status, stack.loop.obstacle
        if fall := world.fall():
            outcome, detail = "fell", fall
            break
        if status.mode is not Mode.RUNNING:
            # A robot that is damped goes down.
            outcome, detail = "fell" if status.mode is Mode.DAMPING else "stopped", status.reason
            break
    time_s = (ticks - 1) * TICK_S
    from_m, from_s = timed_from or (0.0, 0.0)
    speed = (progress.distance_m - from_m) / max(time_s - from_s, TICK_S)
    touched = contacts.landings, contacts.edge_violations(), contacts.collisions
    return Trial(
        outcome, detail, progress.distance_m, time_s, speed, float(world.pose[0] - x), *touched, ticks, *sums.tolist()
    )
