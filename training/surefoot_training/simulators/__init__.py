"""Simulators step physics and fill the batch; they know nothing of the task."""

# Named by path, as each takes seconds to import.
SIMULATORS = {"mujoco": f"{__name__}.mujoco:MujocoSimulator", "warp": f"{__name__}.warp:WarpSimulator"}
