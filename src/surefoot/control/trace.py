"""Which inputs each tick of the control loop used, so that a bag can be replayed."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from surefoot.control.loop import ControlLoop
from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.perception.depth import DepthFrame
from surefoot.policy.bundle import Bundle
from surefoot.robots.state import MotorCommand, RobotState

FORMAT = 1
SNAPSHOT_TICKS = 25
_POLICY = "policy "
_NEVER = (math.nan, math.nan)
Used = tuple[float, float]  # a message's stamp, and its time on the loop's clock


@dataclass(frozen=True)
class Tick:
    number: int
    time_s: float
    in_control: bool
    may_walk: bool
    command: Used
    velocity: Used
    hashes: tuple[str, ...]  # of the policy, and of one that is being swapped in
    frames: list[tuple[str, float, float]]  # that came since the last tick, each with its policy's hash

    def to_arrays(self) -> dict[str, Array]:
        head = FORMAT, self.number, self.time_s, self.in_control, self.may_walk, *self.command, *self.velocity
        return {"tick": np.array(head)} | {
            _POLICY + policy: np.array([frame[1:] for frame in self.frames if frame[0] == policy])
            for policy in self.hashes
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Tick":
        version, *head = arrays["tick"].tolist()
        if version != FORMAT:
            raise SurefootError(f"its format is {version:g}, and this release reads {FORMAT}. Upgrade Surefoot.")
        number, time_s, in_control, may_walk, *used = head
        policies = {name[len(_POLICY) :]: values for name, values in arrays.items() if name.startswith(_POLICY)}
        frames = [
            (policy, stamp_s, own_s)
            for policy, values in policies.items()
            for stamp_s, own_s in values.reshape(-1, 2).tolist()
        ]
        command, velocity = (used[0], used[1]), (used[2], used[3])
        return cls(int(number), time_s, bool(in_control), bool(may_walk), command, velocity, tuple(policies), frames)


class TracedLoop(ControlLoop):
    """An input's stamp is its time, unless another is given."""

    def __init__(self, bundle: Bundle) -> None:
        super().__init__(bundle)
        self.ticks = 0
        self._used = {"command": _NEVER, "velocity": _NEVER}
        self._frames: deque[tuple[str, float, float]] = deque(maxlen=200)

    def set_command(self, time_s: float, command: Array, stamp_s: float | None = None) -> None:
        super().set_command(time_s, command)
        self._used["command"] = time_s if stamp_s is None else stamp_s, time_s

    def set_velocity(self, time_s: float, velocity_body: Array, stamp_s: float | None = None) -> None:
        super().set_velocity(time_s, velocity_body)
        if self._velocity is velocity_body:
            self._used["velocity"] = time_s if stamp_s is None else stamp_s, time_s

    def add_depth(self, bundle_hash: str, frame: DepthFrame, stamp_s: float | None = None) -> None:
        super().add_depth(bundle_hash, frame)
        if any(runner.depth and runner.bundle.hash == bundle_hash for runner in self.runners):
            self._frames.append((bundle_hash, frame.time_s if stamp_s is None else stamp_s, frame.time_s))

    def tick(self, state: RobotState, in_control: bool, may_walk: bool) -> MotorCommand:
        self.ticks += 1
        hashes, frames = tuple(runner.bundle.hash for runner in self.runners), list(self._frames)
        self._tick = Tick(self.ticks, state.time_s, in_control, may_walk, **self._used, hashes=hashes, frames=frames)
        self._frames.clear()
        return super().tick(state, in_control, may_walk)

    def trace(self) -> dict[str, Array]:
        """Of the last tick. Now and then it holds the loop's state after it, from which a replay can start."""
        arrays = self._tick.to_arrays()
        if len(self._tick.hashes) == 1:
            arrays |= self.runner.last_step() if self._tick.in_control else {}
            arrays |= self.snapshot() if self.ticks % SNAPSHOT_TICKS == 0 else {}
        return arrays
