"""Users' OBJ and STL files as terrain."""

import io
from pathlib import Path

import numpy as np

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array
from surefoot.settings import read_bytes
from surefoot.terrain.geometry import HeightField, Mesh, Terrain, block

SUFFIXES = (".obj", ".stl")
MAX_BYTES = 100_000_000
MAX_AREA_M2 = 2500.0
CELL_M = 0.02
PIT_DEPTH_M = 1.5  # where the mesh has no ground
_CELLS_AT_ONCE = 500_000


def read_mesh(path: Path, scale: float = 1.0, up: str = "z") -> Mesh:
    import trimesh  # late, as it is slow to load

    if path.suffix.lower() not in SUFFIXES:
        raise SurefootError(f"{path} is not an OBJ or STL file")
    content = io.BytesIO(read_bytes(path, MAX_BYTES))
    try:
        mesh = trimesh.load_mesh(content, path.suffix[1:].lower(), process=False, skip_materials=True)
    except Exception as error:  # trimesh's parsers raise whatever they run into
        raise SurefootError(f"{path} is damaged: {brief(error)}") from None
    if not len(mesh.faces) or mesh.vertices.shape[1:] != (3,) or not np.isfinite(mesh.vertices).all():
        raise SurefootError(f"{path} has no triangles, or has some that are not finite")
    vertices = scale * (mesh.vertices if up == "z" else mesh.vertices[:, [0, 2, 1]] * (1, -1, 1))
    length, width, _ = np.ptp(vertices, axis=0)
    if min(length, width) < 0.5 or max(length, width) > 1000 or length * width > MAX_AREA_M2:
        raise SurefootError(
            f"{path} is {length:.4g} by {width:.4g} m, and a terrain is from 0.5 m wide to {MAX_AREA_M2:g} m². "
            "If it is not in metres with z up, name it in a course file with `scale` or `up`."
        )
    return np.asarray(vertices), np.asarray(mesh.faces)


def _top_surface(mesh: Mesh, corner: Array, size: Array) -> Array:
    """The highest triangle over each point of a grid, as [y, x], and -inf where there is none."""
    vertices, faces = mesh
    triangles = ((vertices - (*corner, 0)) / (CELL_M, CELL_M, 1))[faces]
    first = np.ceil(triangles[..., :2].min(axis=1) - 1e-6).clip(0).astype(int)
    spans = (np.floor(triangles[..., :2].max(axis=1) + 1e-6).astype(int).clip(max=size - 1) - first + 1).clip(0)
    origin, (u, v) = triangles[:, 0], (triangles[:, 1:] - triangles[:, :1]).transpose(1, 2, 0)
    area = u[0] * v[1] - u[1] * v[0]
    ends = np.cumsum(spans.prod(axis=1) * (np.abs(area) > 1e-9))
    heights = np.full(size[::-1], -np.inf)
    for start in range(0, ends[-1] if len(ends) else 0, _CELLS_AT_ONCE):
        cell = np.arange(start, min(start + _CELLS_AT_ONCE, ends[-1]))
        face = np.searchsorted(ends, cell, "right")
        y, x = np.divmod(ends[face] - 1 - cell, spans[face, 0]) + first[face].T[::-1]
        dx, dy = x - origin[face, 0], y - origin[face, 1]
        a, b = (dx * v[1, face] - dy * v[0, face]) / area[face], (dy * u[0, face] - dx * u[1, face]) / area[face]
        inside = (a > -1e-6) & (b > -1e-6) & (a + b < 1 + 1e-6)
        np.maximum.at(heights, (y[inside], x[inside]), (origin[face, 2] + a * u[2, face] + b * v[2, face])[inside])
    return heights


def mesh_terrain(mesh: Mesh, bounds: Array | None = None) -> Terrain:
    """MuJoCo collides only with convex shapes, so feet meet the top surface as a fine height field.

    `bounds` is the lowest and the highest (x, y) that is wanted.
    """
    vertices = mesh[0]
    low, high = (vertices[:, :2].min(axis=0), vertices[:, :2].max(axis=0)) if bounds is None else bounds
    # Off the round numbers that edges tend to lie on, so that a step is neither grown nor shrunk.
    corner = (np.floor(low / CELL_M) - 0.5) * CELL_M
    heights = _top_surface(mesh, corner, np.ceil((high - corner) / CELL_M).astype(int) + 1)
    pit = vertices[:, 2].min() - PIT_DEPTH_M
    floor = block((low[0], high[0]), (low[1], high[1]), pit, pit - 1)
    return Terrain((floor,), HeightField(tuple(corner), CELL_M, np.maximum(heights, pit)), mesh)
