"""Makes the README's animation of the demo's walk. It casts rays, so it needs no OpenGL."""

import argparse
from pathlib import Path

import mujoco
import numpy as np
from PIL import Image

from benchmarks.scenarios import follow_the_course, stand_on
from surefoot.geometry import Array, from_rpy, rotation
from surefoot.perception.depth import Intrinsics
from surefoot.policy.bundle import load_bundle
from surefoot.robots.model import build_spec
from surefoot.robots.state import TICK_S
from surefoot.robots.urdf import read_links
from surefoot.sim.world import World

CAMERA = Intrinsics.from_fov(480, 300, (62.0, 41.2))
VIEW = rotation(from_rpy(0, 0.3, 0.9))
DISTANCE_M = 3.0
LIGHT = np.array([0.3, -0.5, 0.81])
SKY, GROUND = (0.93, 0.95, 0.98), (0.55, 0.66, 0.5, 1)
EVERY = 7  # ticks
SPEED_UP = 2


class Painter:
    def __init__(self, world: World) -> None:
        spec = build_spec(world.robot)
        for capsule in spec.geoms:
            spec.delete(capsule)
        world.course.terrain.add_to(spec)
        for box in spec.geoms:
            box.rgba = GROUND
        for link in read_links(world.robot):
            for visual in link.visuals:
                mesh = spec.add_mesh(name=f"mesh{len(spec.meshes)}", file=str(visual.path))
                spec.body(link.name).add_geom(
                    type=mujoco.mjtGeom.mjGEOM_MESH, meshname=mesh.name, pos=visual.position_m, quat=visual.quaternion,
                    rgba=(*np.divide(visual.color, 255), 1), contype=0, conaffinity=0, density=0,
                )  # fmt: skip
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._rays = CAMERA.rays() @ VIEW.T

    def paint(self, pose: Array, focus: Array) -> Image.Image:
        model, data, rays, eye = self._model, self._data, self._rays, focus - DISTANCE_M * VIEW[:, 0]
        data.qpos[:] = pose
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        hits, distances, normals = np.zeros(len(rays), np.int32), np.zeros(len(rays)), np.zeros(rays.size)
        mujoco.mj_multiRay(model, data, eye, rays.ravel(), None, True, -1, hits, distances, normals, len(rays), 50.0)
        shade = 0.5 + 0.6 * (normals.reshape(-1, 3) @ LIGHT).clip(0)
        squares = np.floor(2 * (eye + rays * distances[:, None])[:, :2] + 0.013).sum(axis=1) % 2
        shade *= 1 - 0.06 * squares * (model.geom_bodyid[hits] == 0)
        colours = np.where(hits[:, None] < 0, SKY, model.geom_rgba[hits, :3] * shade[:, None]).clip(0, 1)
        return Image.fromarray((255 * colours).astype(np.uint8).reshape(CAMERA.height, CAMERA.width, 3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="g1-hike")
    parser.add_argument("--seconds", type=float, default=26.0)
    parser.add_argument("--out", type=Path, default=Path("docs/trail.webp"))
    args = parser.parse_args()
    stack, frames = stand_on(load_bundle(args.policy), "trail"), []
    painter, pose = Painter(stack.world), stack.world.data.qpos
    focus = pose[:3].copy()
    for tick, _ in zip(range(round(args.seconds / TICK_S)), follow_the_course(stack), strict=False):
        focus += 0.08 * (pose[:3] - focus - (0, 0, 0.1))
        if tick % EVERY == 0:
            frames.append(painter.paint(pose, focus))
    duration_ms = round(1000 * EVERY * TICK_S / SPEED_UP)
    frames[0].save(args.out, save_all=True, append_images=frames[1:], duration=duration_ms, quality=60)


if __name__ == "__main__":
    main()
