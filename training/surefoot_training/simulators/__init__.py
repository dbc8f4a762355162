"""Simulators step physics and fill the batch; they know nothing of the task."""

import pkgutil
from typing import TYPE_CHECKING

from surefoot.errors import SurefootError, brief

if TYPE_CHECKING:
    from surefoot_training.simulators.base import Simulator

# Named and not imported, as each takes seconds to load.
SIMULATORS = {"mujoco": "MujocoSimulator", "warp": "WarpSimulator", "isaaclab": "IsaacLabSimulator"}


def load_simulator(name: str) -> "type[Simulator]":
    try:
        return pkgutil.resolve_name(f"{__name__}.{name}:{SIMULATORS[name]}")
    except ImportError as error:
        needs = "Isaac Lab 3" if name == "isaaclab" else "MuJoCo 4.2, which Isaac Lab's environment lacks"
        raise SurefootError(f"--sim {name} needs {needs} ({brief(error)}). `./run train` installs it.") from None
