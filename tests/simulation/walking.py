"""Drives the lockstep stack by hand."""

import numpy as np

from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import get_condition
from surefoot.sim.lockstep import Lockstep
from surefoot.terrain.catalog import plan_course


def stand_on(bundle, course, condition="sensors", seed=0, **options):
    rng = np.random.default_rng(seed)
    stack = Lockstep(bundle, plan_course(course).build(rng, 0.0), get_condition(condition), rng, **options)
    stack.stand_up()
    return stack


def drive(stack, seconds, forward=0.0, turn=0.0):
    for _ in range(round(seconds / TICK_S)):
        stack.tick(np.array([forward, 0.0, turn]))
        assert not stack.world.fall()
