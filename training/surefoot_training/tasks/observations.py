"""What each network sees."""

from collections.abc import Mapping

import torch
from torch import Tensor

from surefoot.policy.observation import Layout
from surefoot.policy.spec import PolicySpec, Term

# The teacher's input, in order, with scales that bring each part to about unit size.
TEACHER_SCALES = {
    "angular_velocity": 0.7,
    "projected_gravity": 4.0,
    "command": 2.0,
    "joint_position": 2.5,
    "joint_velocity": 0.25,
    "last_action": 0.7,
    "gait_sin": 1.5,
    "gait_cos": 1.5,
    "linear_velocity": 2.5,
    "contact": 1.0,
    "feet": 4.0,
    "scan": 2.5,
}
HIDDEN_SIZE = 6  # friction, payload, gains, delay, mean speed, pausing
DYNAMICS_SIGNS = (1, 1, 1, -1, 1, 1, 1, 1)  # in a mirror: friction, payload, centre of mass, kp, kd, delay

# What the motion prior judges (Hiking, equation 10).
STYLE_FRAMES = 10
STYLE_TERMS = (
    *(Term(term=name, history=STYLE_FRAMES) for name in ("linear_velocity", "angular_velocity", "projected_gravity")),
    Term(term="joint_position", history=STYLE_FRAMES),
    Term(term="joint_velocity", history=STYLE_FRAMES, scale=(0.05,)),
)
NOISY_GROUPS = ("policy", "estimator")


def history_terms(spec: PolicySpec) -> dict[str, tuple[Term, ...]]:
    """The groups that stack terms over time."""
    velocity = Term(term="linear_velocity", history=max(term.history for term in spec.observations))
    terms = {"policy": spec.observations, "clean": (*spec.observations, velocity), "style": STYLE_TERMS}
    return terms | ({"estimator": spec.estimator.observations} if spec.estimator else {})


class Held:
    """Values that are renewed only every few ticks, counted from each robot's start."""

    def __init__(self, every: int, envs: int, device: torch.device) -> None:
        self._every, self._ticks = every, torch.zeros(envs, dtype=torch.long, device=device)
        self._values = torch.zeros((), device=device)

    def push(self, values: Tensor, fresh: Tensor) -> Tensor:
        self._ticks = (self._ticks + 1).index_fill_(0, fresh, 0)
        self._values = torch.where(self._ticks[:, None] % self._every == 0, values, self._values)
        return self._values


class BatchHistory:
    """The runtime's observation history, over a batch and on the same layout."""

    def __init__(self, spec: PolicySpec, terms: tuple[Term, ...], envs: int, device: torch.device) -> None:
        self.layout = layout = Layout(spec, terms)
        self._pick, gather = (torch.as_tensor(index, device=device) for index in (layout.pick, layout.gather))
        self._low, self._high, self._scale = (
            torch.tensor(values.copy(), dtype=torch.float32, device=device)
            for values in (layout.low, layout.high, layout.scale)
        )
        # A ring, so that a push moves nothing: one gather for each place the newest frame can be in.
        size = layout.depth * layout.width
        self._gathers = [(gather + (head + 1) * layout.width) % size for head in range(layout.depth)]
        self._frames = torch.zeros(envs, layout.depth, layout.width, device=device)
        self._head = 0

    @property
    def newest(self) -> Tensor:
        return self._frames[:, self._head]

    def push(self, values: Mapping[str, Tensor], fresh: Tensor) -> Tensor:
        """Adds a tick, and fills the history of the environments in `fresh` with it."""
        frame = torch.cat([values[name] for name in self.layout.sources], 1)[:, self._pick]
        frame = frame.clamp(self._low, self._high) * self._scale
        self._head = (self._head + 1) % self.layout.depth
        self._frames[:, self._head] = frame
        self._frames[fresh] = frame[fresh, None]
        return self._frames.flatten(1).index_select(1, self._gathers[self._head])
