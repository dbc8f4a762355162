"""Finds the sharp edges of a triangle mesh (Hiking, Algorithms 2 and 3). Segments are (n, 2, 3)."""

import math
from collections import defaultdict
from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from surefoot.geometry import Array
from surefoot.terrain.geometry import Mesh

SHARP_RAD = math.radians(70)
JOIN_RAD = math.radians(30)
STRAIGHT_M = 0.02  # the authors' 0.06 is more than the radius, which leaves a curved edge partly uncovered
WELD_M = 0.004
_PROBE_M = 0.03
_PIECE_M = 0.05


def _sides(faces: Array) -> tuple[Array, Array, Array]:
    """Side 3f + k runs from corner k of face f to the next. Returns the pairs of sides that meet, and the rest."""
    start, end = faces.ravel(), faces[:, [1, 2, 0]].ravel()
    key = np.minimum(start, end) << 32 | np.maximum(start, end)
    order = np.argsort(key, kind="stable")
    same = np.diff(key[order]) == 0
    return order[:-1][same], order[1:][same], order[~(np.r_[same, False] | np.r_[False, same])]


def _ends(faces: Array, sides: Array) -> Array:
    return np.stack([faces.ravel()[sides], faces[sides // 3, (sides + 1) % 3]], 1)


def _welded(vertices: Array, loose: Array) -> Array:
    """Each vertex's new index, when those of `loose` that nearly coincide become one."""
    points, twin = np.unique(vertices[loose], axis=0, return_inverse=True)
    near = KDTree(points).query_pairs(WELD_M, output_type="ndarray")
    group = connected_components(coo_array((np.ones(len(near)), near.T), (len(points),) * 2), directed=False)[1][twin]
    index = np.arange(len(vertices))
    index[loose] = loose[np.unique(group, return_index=True)[1]][group]
    return index


def _sharp(mesh: Mesh) -> Array:
    """Algorithm 2, step 1: (n, 2) vertex indices."""
    vertices, faces = mesh[0], mesh[1].astype(np.int64)
    one, other, open_sides = _sides(faces)
    loose = np.unique(_ends(faces, open_sides))
    if len(loose) and ((index := _welded(vertices, loose))[loose] != loose).any():
        faces = index[faces]
        faces = faces[(faces != faces[:, [1, 2, 0]]).all(axis=1)]
        one, other, open_sides = _sides(faces)
    first, second, third = vertices[faces.T]
    normals = np.cross(second - first, third - first).astype(np.float32)
    with np.errstate(invalid="ignore"):  # a face with no area has no normal, and makes no edge
        normals /= np.sqrt(np.einsum("ij,ij->i", normals, normals))[:, None]
    cosine = np.einsum("ij,ij->i", normals[one // 3], normals[other // 3])
    cosine[faces.ravel()[one] == faces.ravel()[other]] *= -1  # one of the two is wound the wrong way
    # The rim of an open surface is a drop, though it has no second face.
    sides = np.r_[one[cosine < math.cos(SHARP_RAD)], open_sides]
    return np.unique(np.sort(_ends(faces, sides), axis=1), axis=0)


def _chains(vertices: Array, pairs: Array) -> list[list[int]]:
    """Algorithm 3, lines 1 to 18. A corner stays available until its last edge is used, or edges would be lost."""
    directions = vertices[pairs[:, 1]] - vertices[pairs[:, 0]]
    directions /= np.linalg.norm(directions, axis=1, keepdims=True).clip(1e-12)
    graph: dict[int, dict[int, list[float]]] = defaultdict(dict)
    for (a, b), forward, back in zip(pairs.tolist(), directions.tolist(), (-directions).tolist(), strict=True):
        graph[a][b], graph[b][a] = forward, back

    def extend(chain: list[int], heading: list[float]) -> list[int]:
        while neighbours := graph[chain[-1]]:
            alignment, best = max((math.sumprod(heading, way), vertex) for vertex, way in neighbours.items())
            if alignment < math.cos(JOIN_RAD):
                break
            heading = neighbours.pop(best)
            del graph[best][chain[-1]]
            chain.append(best)
        return chain

    chains = []
    for a, b in pairs.tolist():
        if b in graph[a]:
            forward, back = graph[a].pop(b), graph[b].pop(a)
            chains.append(extend(extend([a, b], forward)[::-1], back))
    return chains


def _straight_runs(vertices: Array, chain: list[int]) -> list[tuple[int, int]]:
    """Lines 19 to 26, but cut at the point that strays furthest, which takes far fewer tries than each in turn."""
    runs, left = [], [chain]
    while left:
        if len(chain := left.pop()) > 2:
            points = vertices[chain] - vertices[chain[0]]
            along = (points @ points[-1] / max(points[-1] @ points[-1], 1e-12)).clip(0, 1)
            strays = np.square(points - along[:, None] * points[-1]).sum(axis=1)
            if strays[cut := strays.argmax()] > STRAIGHT_M**2:
                left += [chain[: cut + 1], chain[cut:]]
                continue
        runs.append((chain[0], chain[-1]))
    return runs


def detect_edges(mesh: Mesh) -> Array:
    vertices = mesh[0]
    runs = [run for chain in _chains(vertices, _sharp(mesh)) for run in _straight_runs(vertices, chain)]
    return vertices[np.array(runs, int).reshape(-1, 2)]


def exposed(segments: Array, height_at: Callable[[Array], Array]) -> Array:
    """The parts that a foot can meet. Shapes that are put together also have buried edges, and flush seams."""
    run = segments[:, 1] - segments[:, 0]
    counts = np.ceil(np.linalg.norm(run, axis=1) / _PIECE_M).astype(int).clip(1)
    owner = np.repeat(np.arange(len(run)), counts)
    rank, step = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner], (run / counts[:, None])[owner]
    middle = segments[owner, 0] + (rank[:, None] + 0.5) * step
    around = np.arctan2(run[:, 1], run[:, 0])[owner, None] + np.array([-3, -1, 1, 3]) * np.pi / 4
    probes = middle[:, None, :2] + _PROBE_M * np.stack([np.cos(around), np.sin(around)], -1)
    heights = height_at(probes) - middle[:, 2:]
    # Level ground and even slopes cancel across the edge; a step does not.
    bend = np.abs(heights[:, :2] + heights[:, 2:]).max(axis=1)
    keep = (heights.min(axis=1) < WELD_M) & (heights.max(axis=1) > -_PROBE_M) & (bend > _PROBE_M / 2)
    joined = np.r_[False, keep[1:] & keep[:-1] & (rank[1:] > 0), False]
    return np.stack([(middle - step / 2)[keep & ~joined[:-1]], (middle + step / 2)[keep & ~joined[1:]]], 1)
