"""Maps a pad's axes and buttons to a velocity command."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import Field

from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.settings import Settings, read_yaml, unknown, validate
from surefoot.share import share_dir


class Axis(Settings):
    axis: int = Field(ge=0)
    scale: float = Field(1.0, ge=-1, le=1)  # of the policy's trained range; negative inverts


class JoystickMap(Settings):
    deadman_button: int = Field(ge=0)
    forward: Axis
    lateral: Axis
    yaw: Axis
    dead_zone: float = Field(0.1, ge=0, lt=1)

    def read(self, axes: Sequence[float], buttons: Sequence[int]) -> Array | None:
        """The sticks as (forward, lateral, yaw) from -1 to 1, or None while the deadman is not held."""
        sticks = (self.forward, self.lateral, self.yaw)
        last_axis = max(stick.axis for stick in sticks)
        if len(axes) <= last_axis or len(buttons) <= self.deadman_button:
            raise SurefootError(
                f"the pad has {len(axes)} axes and {len(buttons)} buttons, but the map uses axis {last_axis} and "
                f"button {self.deadman_button}. Choose another joystick map."
            )
        if not buttons[self.deadman_button]:
            return None
        values = np.array([axes[stick.axis] for stick in sticks])
        if not np.isfinite(values).all():
            raise SurefootError("the pad sent NaN")
        travel = ((np.abs(values) - self.dead_zone) / (1 - self.dead_zone)).clip(0, 1)
        return np.sign(values) * travel * [stick.scale for stick in sticks]


def find_joystick_map(name: str) -> Path:
    shipped = {path.stem: path for path in sorted((share_dir() / "config/joysticks").glob("*.yaml"))}
    path = shipped.get(name.lower(), Path(name).expanduser())
    if not path.suffix and not path.is_file():
        raise SurefootError(unknown("joystick map", name, shipped))
    return path.resolve()


def load_joystick_map(name: str) -> JoystickMap:
    path = find_joystick_map(name)
    return validate(JoystickMap, read_yaml(path), path)
