"""The 3-D view: terrain, robot and goal."""

import math
from collections.abc import Callable

import numpy as np
import trimesh
import viser

from surefoot.geometry import Array
from surefoot.robots import Robot
from surefoot.robots.urdf import read_links
from surefoot.terrain.course import Course

_EYE_OFFSET_M = np.array([-1.3, -2.9, 1.0])
_CLICK_REACH_M = 60.0


class Scene:
    def __init__(
        self, server: viser.ViserServer, robot: Robot, course: Course, on_click: Callable[[tuple[float, float]], None]
    ) -> None:
        self._server, self._course, self._on_click = server, course, on_click
        scene = server.scene
        vertices, faces = course.terrain.mesh()
        terrain = scene.add_mesh_simple("/terrain", vertices, faces, color=(95, 115, 90), flat_shading=True)
        terrain.on_click(self._clicked)
        for index, (x, y) in enumerate(course.goals):
            scene.add_icosphere(f"/route/{index}", 0.06, (40, 110, 220), position=self._on_ground(x, y))
        self._goal = scene.add_icosphere("/goal", 0.1, (240, 130, 20), visible=False)

        self._focus = np.array(self._on_ground(*course.start[:2])) + np.array([0, 0, 0.78 if robot.is_biped else 0.3])
        self._base = scene.add_frame("/robot", show_axes=False, position=self._focus)
        self._joints = []
        paths: dict[str, str] = {}
        for link in read_links(robot):
            paths[link.name] = path = f"{paths[link.parent]}/{link.name}" if link.parent else "/robot"
            if link.parent:
                frame = scene.add_frame(path, show_axes=False, position=link.position_m, wxyz=link.quaternion)
                if link.motor is not None:
                    self._joints.append((link, frame))
            for index, visual in enumerate(link.visuals):
                mesh = trimesh.load_mesh(visual.path)
                scene.add_mesh_simple(
                    f"{path}/mesh{index}", mesh.vertices, mesh.faces, color=visual.color, flat_shading=True,
                    position=visual.position_m, wxyz=visual.quaternion,
                )  # fmt: skip
        server.on_client_connect(self._greet)

    def _on_ground(self, x: float, y: float) -> tuple[float, float, float]:
        return x, y, max(float(self._course.terrain.height_at(np.array([x, y]))), self._course.lowest_z)

    def _greet(self, client: viser.ClientHandle) -> None:
        client.camera.fov = math.radians(50)
        client.camera.position = self._focus + _EYE_OFFSET_M
        client.camera.look_at = self._focus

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

    def show_robot(self, position: Array, orientation: Array, joint_position: Array, follow: bool) -> None:
        shift = 0.15 * (position - self._focus)
        self._focus += shift
        with self._server.atomic():
            self._base.position, self._base.wxyz = position, orientation
            for link, frame in self._joints:
                frame.wxyz = link.turned(joint_position)
            # Left alone while the robot stands, so that the view can be dragged.
            if follow and np.linalg.norm(shift) > 0.002:
                for client in self._server.get_clients().values():
                    client.camera.position = client.camera.position + shift
