"""The robot in a 3-D view, and the cameras that follow it."""

import math

import numpy as np
import trimesh
import viser

from surefoot.geometry import Array
from surefoot.robots import Robot
from surefoot.robots.description import Capsule
from surefoot.robots.urdf import read_links

_EYE_OFFSET_M = np.array([-1.3, -2.9, 1.0])
_GREY = (180, 180, 180)


def _capsule_mesh(capsule: Capsule) -> trimesh.Trimesh:
    axis = np.subtract(capsule.end_m, capsule.start_m)
    pose = trimesh.geometry.align_vectors((0, 0, 1), axis)
    pose[:3, 3] = capsule.start_m + axis / 2
    return trimesh.creation.capsule(np.linalg.norm(axis), capsule.radius_m, (12, 12), pose)


class Figure:
    def __init__(self, server: viser.ViserServer, robot: Robot, position: Array) -> None:
        self._server, self._focus, scene = server, position.copy(), server.scene
        self._base = scene.add_frame("/robot", show_axes=False, position=self._focus)
        self._joints = []
        paths: dict[str, str] = {}
        links = read_links(robot)
        for link in links:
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
        if not any(link.visuals for link in links):
            for index, capsule in enumerate(robot.capsules):
                mesh = _capsule_mesh(capsule)
                scene.add_mesh_simple(f"{paths[capsule.link]}/capsule{index}", mesh.vertices, mesh.faces, color=_GREY)
        # Not set as a browser connects: it would undo that while it sets its own view up.
        server.initial_camera.fov = math.radians(50)
        self._aim_new_views()

    def _aim_new_views(self) -> None:
        camera = self._server.initial_camera
        camera.position, camera.look_at = self._focus + _EYE_OFFSET_M, self._focus.copy()

    def show(self, position: Array, orientation: Array, joint_position: Array, follow: bool) -> None:
        shift = 0.15 * (position - self._focus)
        self._focus += shift
        with self._server.atomic():
            self._base.position, self._base.wxyz = position, orientation
            for link, frame in self._joints:
                frame.wxyz = link.turned(joint_position)
            # Left alone while the robot stands, so that the view can be dragged.
            if follow and np.linalg.norm(shift) > 0.002:
                self._aim_new_views()
                for client in self._server.get_clients().values():
                    # Not by the shift: a slow browser reports an old pose, and shifts would be lost.
                    client.camera.position = self._focus + client.camera.position - client.camera.look_at
