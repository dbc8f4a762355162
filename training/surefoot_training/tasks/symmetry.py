"""Left-right mirroring of observations and actions."""

import re

import numpy as np
import torch
from tensordict import TensorDict
from torch import Tensor

from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.policy.observation import Layout
from surefoot.policy.spec import PolicySpec, Term
from surefoot_training.tasks.observations import DYNAMICS_SIGNS, TEACHER_SCALES, history_terms
from surefoot_training.tasks.physique import PHYSIQUES, Points

Flip = tuple[Array, Array]  # mirrored = values[index] * sign
_OTHER_SIDE = {"left": "right", "right": "left", "L_": "R_", "R_": "L_"}


def _signs(*signs: int) -> Flip:
    return np.arange(len(signs)), np.array(signs, int)


def _join(flips: list[Flip]) -> Flip:
    starts = np.cumsum([0, *(len(index) for index, _ in flips)])
    indices = [index + start for (index, _), start in zip(flips, starts, strict=False)]
    return np.concatenate(indices), np.concatenate([sign for _, sign in flips])


def _swap_feet(flip: Flip, feet: int) -> Flip:
    index, sign = flip
    return np.concatenate([index + len(index) * (foot ^ 1) for foot in range(feet)]), np.tile(sign, feet)


def _points(points: Points) -> Flip:
    return np.array([points.index((x, -y)) for x, y in points]), np.ones(len(points))


def _term_flips(spec: PolicySpec) -> dict[str, Flip]:
    names = [joint.name for joint in spec.joints]
    others = [re.sub("|".join(_OTHER_SIDE), lambda side: _OTHER_SIDE[side[0]], name) for name in names]
    if lonely := set(others) - set(names):
        raise SurefootError(f"policy.driven must be the same on both sides, but leaves out {min(lonely)}")
    joints = (
        np.array([names.index(name) for name in others]),
        np.array([-1 if re.search("roll|yaw|hip_joint", name) else 1 for name in names]),
    )
    vector, half_a_cycle = (_signs(1, -1, 1), _signs(*[-1] * len(spec.gait_clock.offsets if spec.gait_clock else ())))
    physique, feet = PHYSIQUES[spec.robot], len(spec.description.feet)
    return {
        **dict.fromkeys(("joint_position", "joint_velocity", "last_action"), joints),
        **dict.fromkeys(("projected_gravity", "acceleration", "linear_velocity"), vector),
        **dict.fromkeys(("gait_sin", "gait_cos"), half_a_cycle),
        "angular_velocity": _signs(-1, 1, -1),
        "command": _signs(1, -1, -1),
        "depth_age": _signs(1),
        "contact": _swap_feet(_signs(1), feet),
        "feet": _swap_feet(vector, feet),
        "scan": _join([_points(physique.dots), _swap_feet(_points(physique.foot_scan), feet)]),
    }


def _history_flip(spec: PolicySpec, stacked: tuple[Term, ...], terms: dict[str, Flip]) -> Flip:
    layout = Layout(spec, stacked)
    index, sign = _join([terms[name] for name in layout.sources])
    # Each column of a frame takes the place of its twin within the same term.
    frame = np.concatenate(
        [
            columns[[list(layout.pick[columns]).index(i) for i in index[layout.pick[columns]]]]
            for columns in layout.columns
        ]
    )
    age, column = np.divmod(layout.gather, layout.width)
    place = {cell: position for position, cell in enumerate(layout.gather.tolist())}
    order = np.array([place[cell] for cell in (age * layout.width + frame[column]).tolist()])
    return order, sign[layout.pick][column]


def in_second_step(gait_sin: Tensor, gait_cos: Tensor) -> Tensor:
    """True from phase 0.5 on. The cosine settles the tick where the sine is zero."""
    return gait_sin + 0.02 * gait_cos < 0


class Mirror:
    """Called as rsl_rl's data augmentation function. Groups that it does not know have no sides."""

    def __init__(self, spec: PolicySpec, device: torch.device) -> None:
        terms = _term_flips(spec)
        flips = {
            "teacher": _join([terms[name] for name in TEACHER_SCALES]),
            **{group: _history_flip(spec, history_terms(spec)[group], terms) for group in ("policy", "clean", "style")},
            **dict.fromkeys(("action", "mentor"), terms["last_action"]),
            "dynamics": _signs(*DYNAMICS_SIGNS),
            "map": terms["scan"],
        }
        self._flips = {
            group: (torch.as_tensor(index, device=device), torch.tensor(sign, dtype=torch.float32, device=device))
            for group, (index, sign) in flips.items()
        }

    def size(self, group: str) -> int:
        return len(self._flips[group][0])

    def flip(self, group: str, values: Tensor) -> Tensor:
        if group == "depth":
            return values.flip(-1)
        if group not in self._flips:
            return values
        index, sign = self._flips[group]
        return values.gather(1, index.expand(len(values), -1)) * sign

    def flip_rows(self, group: str, values: Tensor, rows: Tensor) -> Tensor:
        """Mirrors the samples where `rows` is true."""
        if group != "depth" and group not in self._flips:
            return values
        return torch.where(rows.reshape(-1, *[1] * (values.dim() - 1)), self.flip(group, values), values)

    def __call__(
        self, env: object, obs: TensorDict | None, actions: Tensor | None
    ) -> tuple[TensorDict | None, Tensor | None]:
        if obs is not None:
            both = {group: torch.cat([values, self.flip(group, values)]) for group, values in obs.items()}
            obs = TensorDict(both, batch_size=[2 * len(obs)])
        return obs, None if actions is None else torch.cat([actions, self.flip("action", actions)])
