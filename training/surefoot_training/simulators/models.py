"""What the two MuJoCo simulators share: a small model for each tile."""

from collections.abc import Sequence

import mujoco
import numpy as np

from surefoot.policy.spec import PolicySpec
from surefoot.robots.model import set_gains
from surefoot.terrain.geometry import Box, HeightField, Terrain
from surefoot_training.config import Body
from surefoot_training.simulators.base import Dynamics
from surefoot_training.simulators.body import build_body, motor_gains

_AWAY = -50.0


class TileModels:
    """Every model holds the same numbers of everything, so that a robot can move from one to another."""

    def __init__(self, spec: PolicySpec, terrains: Sequence[Terrain], dynamics: Sequence[Dynamics], kind: Body) -> None:
        self._spec, self._body = spec, build_body(spec, kind)
        self._boxes = max(len(terrain.boxes) for terrain in terrains)
        self._names = [actuator.name for actuator in self._body.actuators]
        self.models = [self._compile(*pair) for pair in zip(terrains, dynamics, strict=True)]

    def layout(self, terrain: Terrain) -> mujoco.MjSpec:
        """The robot on a terrain, with spare shapes parked."""
        spare = (Box((0, 0, _AWAY), (0.01, 0.01, 0.01)),) * (self._boxes - len(terrain.boxes))
        field = terrain.field or HeightField((_AWAY, _AWAY), 0.01, np.full((2, 2), _AWAY))
        spec = self._body.copy()
        Terrain((*terrain.boxes, *spare), field).add_to(spec)
        return spec

    def _compile(self, terrain: Terrain, dynamics: Dynamics) -> mujoco.MjModel:
        spec = self.layout(terrain)
        trunk = spec.body(self._spec.description.camera.link)
        trunk.mass += dynamics.payload_kg
        trunk.ipos += dynamics.center_of_mass_shift_m
        model = spec.compile()
        model.geom_friction[:, 0] = dynamics.friction
        set_gains(model.actuator_gainprm, model.actuator_biasprm, *motor_gains(self._spec, self._names, dynamics))
        return model
