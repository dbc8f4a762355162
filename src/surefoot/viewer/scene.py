"""The 3-D view: terrain, robot and goal."""

from collections.abc import Callable

import numpy as np
import viser

from surefoot.robots import Robot
from surefoot.terrain.course import Course
from surefoot.viewer.figure import Figure

_CLICK_REACH_M = 60.0


class Scene:
    def __init__(
        self, server: viser.ViserServer, robot: Robot, course: Course, on_click: Callable[[tuple[float, float]], None]
    ) -> None:
        self._course, self._on_click = course, on_click
        scene = server.scene
        vertices, faces = course.terrain.mesh()
        terrain = scene.add_mesh_simple("/terrain", vertices, faces, color=(95, 115, 90), flat_shading=True)
        terrain.on_click(self._clicked)
        for index, (x, y) in enumerate(course.goals):
            scene.add_icosphere(f"/route/{index}", 0.06, (40, 110, 220), position=self._on_ground(x, y))
        self._goal = scene.add_icosphere("/goal", 0.1, (240, 130, 20), visible=False)

        start = np.array(self._on_ground(*course.start[:2])) + np.array([0, 0, 0.78 if robot.is_biped else 0.3])
        self.robot = Figure(server, robot, start)

    def _on_ground(self, x: float, y: float) -> tuple[float, float, float]:
        return x, y, max(float(self._course.terrain.height_at(np.array([x, y]))), self._course.lowest_z)

    def _clicked(self, event: viser.SceneNodePointerEvent[viser.MeshHandle]) -> None:
        points = np.array(event.ray_origin) + np.arange(0, _CLICK_REACH_M, 0.02)[:, None] * event.ray_direction
        for stretch in np.array_split(points, 30):
            if (below := stretch[:, 2] <= self._course.terrain.height_at(stretch[:, :2])).any():
                x, y, _ = stretch[below.argmax()].tolist()
                self._on_click((x, y))
                return

    def show_goal(self, point: tuple[float, float] | None) -> None:
        self._goal.visible = point is not None
        if point:
            self._goal.position = self._on_ground(*point)
