"""Situations that a policy meets on a robot and that no course covers. Each runs the lockstep stack once."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.random import Generator

from surefoot.control.goal import steer
from surefoot.control.loop import Swap
from surefoot.control.status import Mode, Status
from surefoot.geometry import Array, to_body
from surefoot.policy.bundle import Bundle
from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.sim.trial import Trial, run_trial
from surefoot.terrain.catalog import plan_course
from surefoot.terrain.course import Course, Progress
from surefoot.terrain.geometry import Terrain, block

STANDING_M = 0.02  # a robot stands if its base and feet stay within this for a second
SQUAT_M = 0.25  # the height of the base
LONG_FLAT = "flat:length=100"


def stand_on(bundle: Bundle, course: str, condition: str = "sensors", seed: int = 0, **options: Any) -> Lockstep:
    rng = np.random.default_rng(seed)
    stack = Lockstep(bundle, plan_course(course).build(rng, 0.0), get_condition(condition), rng, **options)
    stack.stand_up()
    return stack


def drive(stack: Lockstep, seconds: float, forward: float = 0.0, turn: float | None = None) -> Array:
    """Holds a course along x unless it is told to turn. Returns (ticks, 3, 3): the base and each sole."""
    world, track = stack.world, []
    for _ in range(round(seconds / TICK_S)):
        hold = steer(to_body((world.pose[0] + 3, 0), world.pose), forward)[2] if forward else 0.0
        stack.tick(np.array([forward, 0.0, hold if turn is None else turn]))
        track.append([world.data.qpos[:3].copy(), *world.sole_points().mean(axis=1)])
    return np.array(track)


def is_up(stack: Lockstep) -> bool:
    return not stack.world.fall() and stack.supervisor.status.mode is not Mode.DAMPING


def follow_the_course(stack: Lockstep, speed_m_s: float | None = None) -> Iterator[None]:
    """Yields after each tick."""
    speed_m_s, turns = speed_m_s or stack.world.robot.speed_m_s, stack.loop.runner.spec.commands.yaw
    world, progress = stack.world, Progress(stack.world.course, speed_m_s)
    while is_up(stack) and not progress.finished and world.time_s < world.course.time_limit_s(speed_m_s):
        stack.tick(steer(to_body(progress.aim(world.pose[:2]), world.pose), speed_m_s, turns))
        yield


def stands(stack: Lockstep) -> bool:
    return bool(np.ptp(drive(stack, 1.0), axis=0).max() < STANDING_M) and is_up(stack)


def stand_still(bundle: Bundle, seed: int, seconds: float = 60.0) -> dict[str, float]:
    stack = stand_on(bundle, LONG_FLAT, seed=seed)
    drive(stack, 2.0, 0.6)
    drive(stack, 2.0)
    track = drive(stack, seconds)
    return {
        "drift_m": float(np.linalg.norm(track[:, 0, :2] - track[0, 0, :2], axis=1).max()),
        "foot_lift_m": float(np.ptp(track[:, 1:, 2], axis=0).max()),
    }


def turn_on_the_spot(bundle: Bundle, seed: int, rate: float = 0.8) -> dict[str, float]:
    stack, yaws = stand_on(bundle, LONG_FLAT, seed=seed), []
    seconds = math.ceil(math.tau / abs(rate))
    for _ in range(seconds + 1):
        drive(stack, 1.0, turn=rate)
        yaws.append(stack.world.pose[2])
    turned = np.unwrap(yaws)
    return {"rate_ratio": (turned[-1] - turned[0]) / seconds / rate, "drift_m": math.hypot(*stack.world.pose[:2])}


def speed_ratio(bundle: Bundle, seed: int, speed_m_s: float) -> float:
    stack = stand_on(bundle, LONG_FLAT, seed=seed)
    drive(stack, 2.0, speed_m_s)
    track = drive(stack, 4.8, speed_m_s)
    return float((track[-1, 0, 0] - track[0, 0, 0]) / (len(track) - 1) / TICK_S / speed_m_s)


def _on_the_stairs(bundle: Bundle, seed: int, direction: str) -> Lockstep:
    stack = stand_on(bundle, f"stairs_{direction}:rise=0.17,steps=14,jitter=0.5", seed=seed)
    drive(stack, np.random.default_rng(seed).uniform(4.5, 6.0), 0.6)
    return stack


def stop_and_go_on_stairs(bundle: Bundle, seed: int, direction: str) -> bool:
    stack = _on_the_stairs(bundle, seed, direction)
    drive(stack, 2.5)
    stood = stands(stack)
    drive(stack, 7.0, 0.6)
    return stood and is_up(stack) and stack.world.pose[0] > stack.world.course.obstacles[0][1]


def lose_depth_on_stairs(bundle: Bundle, seed: int, direction: str) -> bool:
    stack = _on_the_stairs(bundle, seed, direction)
    stack.world.camera.covered = True
    drive(stack, 3.0, 0.6)
    return stands(stack) and stack.supervisor.status.mode is Mode.STOPPING


def _fastest(bundle: Bundle) -> float:
    return bundle.spec.commands.forward[1]


def swap_on_the_move(bundle: Bundle, seed: int, other: Bundle, condition: str = "sensors") -> bool:
    """To the other and back, at random moments of the stride, while asked for a speed that either may lack."""
    rng, stack = np.random.default_rng(seed), stand_on(bundle, LONG_FLAT, condition, seed)
    speed = rng.uniform(0.2, 1.0) * max(_fastest(bundle), _fastest(other))
    for incoming in (other, bundle):
        drive(stack, rng.uniform(2.0, 2.8), speed)
        stack.loop.swap = Swap(incoming)
        drive(stack, 3.0, speed)
        if stack.loop.runner.bundle is not incoming:
            return False
    return is_up(stack) and stack.supervisor.status.mode is Mode.RUNNING


def stop_at_full_speed(bundle: Bundle, seed: int, lose_depth: bool = False) -> dict[str, Any]:
    stack = stand_on(bundle, LONG_FLAT, seed=seed)
    start = drive(stack, np.random.default_rng(seed).uniform(3.0, 3.8), _fastest(bundle))[-1, 0, 0]
    stack.world.camera.covered = lose_depth
    drive(stack, 4.0, _fastest(bundle) * lose_depth)
    return {"stands": stands(stack), "distance_m": float(stack.world.pose[0] - start)}


def lose_the_policy(bundle: Bundle, seed: int, fallback: Bundle, course: str = LONG_FLAT) -> bool:
    """At a random speed and moment of the stride."""
    rng, stack = np.random.default_rng(seed), stand_on(bundle, course, seed=seed, fallback=fallback)
    drive(stack, rng.uniform(2.0, 2.8) + (0 if course == LONG_FLAT else 3), rng.uniform(0.4, 1.0) * _fastest(bundle))
    stack.policy_alive = False
    drive(stack, 3.5)
    return stands(stack) and stack.supervisor.status.on_fallback


def sit_down(bundle: Bundle, seed: int, fallback: Bundle | None = None) -> bool:
    """Asked for at full speed. With a fallback, the policy is lost at that moment too."""
    stack = stand_on(bundle, LONG_FLAT, seed=seed, fallback=fallback)
    drive(stack, np.random.default_rng(seed).uniform(2.0, 2.8), _fastest(bundle))
    stack.policy_alive = fallback is None
    stack.supervisor.sit("asked")
    while stack.supervisor.status.mode is not Mode.DAMPING and stack.world.time_s < 20:
        stack.tick(np.array([1.0, 0.0, 0.0]))
    return bool(stack.world.data.qpos[2] < SQUAT_M) and stack.supervisor.status == Status(Mode.DAMPING, "asked")


def meet_an_obstacle(bundle: Bundle, seed: int, height_m: float, speed_m_s: float | None = None) -> bool:
    """At a random angle, and a random speed unless one is given. It must stop short, and be able to turn away."""
    rng = np.random.default_rng(seed)
    boxes = (block((-9, 2.5), (-9, 9), 0.0, -4), block((2.5, 9), (-9, 9), height_m, -4))
    run_up_m = (speed_m_s or 0) ** 2 / 2
    course = Course(Terrain(boxes), ((8.0, 0.0),), (rng.uniform(0, 0.5) - run_up_m, 0.0, rng.uniform(-0.6, 0.6)))
    stack, speed = Lockstep(bundle, course, get_condition("sensors"), rng), speed_m_s or rng.uniform(0.3, 1.0)
    stack.stand_up()
    furthest = drive(stack, 3 / speed + 4, speed, turn=0.0)[..., 0].max()
    stopped = bool(stack.loop.obstacle) and furthest < 2.45
    drive(stack, (math.pi - abs(stack.world.pose[2])) / 0.8, turn=math.copysign(0.8, stack.world.pose[2]))
    drive(stack, 2.0, 0.6, turn=0.0)
    return bool(stopped and is_up(stack) and stack.world.pose[0] < furthest - 0.7)


@dataclass(frozen=True)
class _Laps:
    """The trail, there and back."""

    laps: int

    def build(self, rng: Generator, run_up_m: float) -> Course:
        course = plan_course("trail").build(rng, run_up_m)
        return replace(course, goals=(*course.goals, *course.route[-2::-1]) * self.laps)


def long_walk(bundle: Bundle, seed: int) -> Trial:
    """400 m in `field`, which takes over ten minutes."""
    return run_trial(bundle, _Laps(8), get_condition("field"), 0.6, (seed, 0))
