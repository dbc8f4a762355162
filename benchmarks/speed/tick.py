"""From a new state to joint targets, paced at 50 Hz with depth at 60, on the Hiking authors' weights."""

import tempfile
import time
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnxruntime

from benchmarks.speed.depth import SOURCE, frames, plain_preparation
from benchmarks.speed.figure import Figure, compare
from surefoot.control.loop import ControlLoop
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.perception.depth import DepthPreparer
from surefoot.policy.bundle import Bundle
from surefoot.policy.importers import import_policy
from surefoot.policy.observation import SensorTerms
from surefoot.policy.runner import PolicyRunner
from surefoot.robots.state import TICK_S, RobotState, within_torque
from surefoot.sim.conditions import CAMERA_HZ, Condition
from surefoot.sim.lockstep import Lockstep
from surefoot.terrain.catalog import plan_course

COMMAND = np.array([0.6, 0.0, 0.0])
_ROUNDS, _TICKS, _WARM_UP = 10, 150, 50


class Ours:
    """Depth is prepared and encoded between ticks, as the nodes do."""

    def __init__(self, bundle: Bundle) -> None:
        assert bundle.spec.camera is not None
        self._hash, self._loop = bundle.hash, ControlLoop(bundle)
        self._prepare = DepthPreparer(bundle.spec.camera, SOURCE)
        self._limit = bundle.spec.description.joint_values("torque_limit_nm")

    def see(self, time_s: float, frame: Array) -> None:
        self._loop.add_depth(self._hash, self._prepare(time_s, frame))
        self._loop.anticipate()

    def tick(self, state: RobotState) -> Array:
        self._loop.set_command(state.time_s, COMMAND)
        asked = self._loop.tick(state, True, True).targets
        return within_torque(
            asked.position, state.joint_position, state.joint_velocity, asked.kp, asked.kd, self._limit
        )


class Plain:
    """Depth work in the tick, and two ONNX Runtime sessions with their default settings."""

    def __init__(self, bundle: Bundle, export: Path) -> None:
        self._spec, self._rest, self._sense = bundle.spec, PolicyRunner(bundle).rest, SensorTerms(bundle.spec)
        self._encoder, self._actor = (
            onnxruntime.InferenceSession(export / f"exported/{name}.onnx") for name in ("0-depth_encoder", "actor")
        )
        self._names = [session.get_inputs()[0].name for session in (self._encoder, self._actor)]
        camera = bundle.spec.camera
        assert camera is not None
        self._camera, self._images = camera, deque[Array](maxlen=(camera.frames - 1) * camera.stride + 1)
        self._histories = [deque[Array](maxlen=term.history) for term in bundle.spec.observations]
        self._scale = self._sense.sign * [joint.action_scale for joint in bundle.spec.joints]
        self._limit = bundle.spec.description.joint_values("torque_limit_nm")
        self._frame, self._action = np.zeros(0), np.zeros(len(self._scale))

    def see(self, time_s: float, frame: Array) -> None:
        self._frame = frame

    def tick(self, state: RobotState) -> Array:
        values = self._sense(state) | {"command": COMMAND, "last_action": self._action}
        newest = [values[term.term] * term.scale for term in self._spec.observations]
        newest.append(plain_preparation(self._frame, self._camera))
        for history, value in zip((*self._histories, self._images), newest, strict=True):
            history.extend([value] * (1 if history else history.maxlen or 1))
        stack = np.array(list(self._images)[:: self._camera.stride], np.float32)[None]
        (latent,) = self._encoder.run(None, {self._names[0]: stack})
        joined = np.concatenate([*(value for history in self._histories for value in history), latent[0]])
        self._action = self._actor.run(None, {self._names[1]: joined.astype(np.float32)[None]})[0][0]
        position, rest = self._rest.position.copy(), self._rest
        position[self._sense.motors] += self._scale * self._action
        return within_torque(position, state.joint_position, state.joint_velocity, rest.kp, rest.kd, self._limit)


def _states(bundle: Bundle) -> list[RobotState]:
    rng, states = np.random.default_rng(0), []
    stack = Lockstep(bundle, plan_course("stairs_up").build(rng, 0.0), Condition(), rng)
    stack.stand_up()
    for _ in range(250):
        stack.tick(COMMAND)
        states.append(stack.state)
    return states


def _paced(runner: Ours | Plain, states: list[RobotState], images: list[Array]) -> tuple[list[float], float]:
    """Each tick in ms, and the share of a core."""
    times = []
    ticks = [(index * TICK_S + 0.001, True, index) for index in range(_TICKS)]
    events = sorted(ticks + [(index / CAMERA_HZ, False, index) for index in range(round(_TICKS * TICK_S * CAMERA_HZ))])
    began_s, cpu_s = time.perf_counter(), time.process_time()
    for due_s, is_tick, index in events:
        state = replace(states[index % len(states)], time_s=due_s) if is_tick else None
        time.sleep(max(0.0, began_s + due_s - time.perf_counter()))
        if state is None:
            runner.see(due_s, images[index % len(images)])
            continue
        started_s = time.perf_counter()
        runner.tick(state)
        times.append(1e3 * (time.perf_counter() - started_s))
    share = (time.process_time() - cpu_s) / (time.perf_counter() - began_s)
    return times[_WARM_UP:], share


def _summary(rounds: Sequence[tuple[list[float], float]]) -> list[float]:
    times, shares = zip(*rounds, strict=True)
    return [*np.percentile(times, (50, 99)), np.mean(shares)]


def tick(export: Path) -> dict[str, Figure]:
    if not export.is_dir():
        raise SurefootError(
            f"the tick benchmarks need the Hiking authors' stair policy in {export}. Name it with --hiking."
        )
    with tempfile.TemporaryDirectory() as folder:
        bundle = import_policy(export, Path(folder, "hiking"))
    states, images = _states(bundle), frames(12)[1]
    # By turns, so that a slow spell falls on both. The baseline is made anew, as its idle threads would slow ours.
    rounds = [
        (_paced(Ours(bundle), states, images), _paced(Plain(bundle, export), states, images)) for _ in range(_ROUNDS)
    ]
    ours, plain = map(_summary, zip(*rounds, strict=True))
    units = {"tick_p50": "ms", "tick_p99": "ms", "tick_cpu": "cores"}
    return {name: compare(*pair, unit) for (name, unit), *pair in zip(units.items(), ours, plain, strict=True)}
