import numpy as np
import pytest
import torch
import trimesh
from scipy.spatial.transform import Rotation

from surefoot.robots import G1
from surefoot.terrain.catalog import plan_course
from surefoot.terrain.geometry import HeightField, Terrain, block, perlin
from surefoot_training.tasks.edges import detect_edges, exposed
from surefoot_training.tasks.penetration import RADIUS_M, EdgeCylinders, volume_points

RNG = np.random.default_rng(0)


def distances(points, segments):
    """To the nearest segment."""
    run, offset = segments[:, 1] - segments[:, 0], points[:, None] - segments[:, 0]
    along = ((offset * run).sum(-1) / np.square(run).sum(-1)).clip(0, 1)
    return np.linalg.norm(offset - along[..., None] * run, axis=-1).min(1)


def assert_same_lines(found, known, within_m):
    for one, other in ((found, known), (known, found)):
        assert distances(np.linspace(one[:, 0], one[:, 1], 21).reshape(-1, 3), other).max() < within_m


@pytest.mark.parametrize("flaws", ["", "unwelded", "rotated", "noisy", "miswound", "unwelded rotated noisy miswound"])
def test_a_finely_divided_box_has_twelve_edges(flaws):
    box = trimesh.creation.box((2, 1, 0.5))
    known = box.vertices[box.face_adjacency_edges[box.face_adjacency_angles > 1]]
    fine = box.subdivide().subdivide().subdivide().subdivide()
    vertices, faces = np.array(fine.vertices), np.array(fine.faces)
    if "unwelded" in flaws:
        vertices, faces = vertices[faces].reshape(-1, 3), np.arange(faces.size).reshape(-1, 3)
    if "rotated" in flaws:
        turn = Rotation.from_rotvec([0.4, -0.7, 1.1]).as_matrix()
        vertices, known = vertices @ turn + 30, known @ turn + 30
    if "noisy" in flaws:
        vertices = vertices + RNG.uniform(-1e-3, 1e-3, vertices.shape)
    if "miswound" in flaws:
        faces[::3] = faces[::3, ::-1]
    found = detect_edges((vertices, faces))
    assert len(found) == 12
    assert_same_lines(found, known, 0.004)


def test_a_round_rim_is_followed_by_a_few_straight_pieces():
    post = trimesh.creation.cylinder(0.5, 1.0, sections=200)
    found = detect_edges((post.vertices, post.faces))
    assert len(found) <= 36
    assert_same_lines(found, post.vertices[post.face_adjacency_edges[post.face_adjacency_angles > 1]], 0.021)


def test_smooth_shapes_have_no_edges_but_an_open_rim():
    ball = trimesh.creation.icosphere(3)
    assert detect_edges((ball.vertices, ball.faces)).shape == (0, 2, 3)
    found = detect_edges(HeightField((0, 0), 0.1, 0.1 * perlin((41, 41), 8, RNG)).mesh())
    assert np.isclose(np.abs(found[..., :2] - 2).max(-1), 2).all()


def test_seams_and_buried_edges_are_left_out():
    floor = [block(x, (-9, 9), 0.0) for x in ((-9, 0), (0, 9))]
    terrain = Terrain((*floor, block((1, 2), (-1, 1), 0.2, -0.1), block((2, 3), (-0.5, 0.5), 0.2, -0.1)))
    found = exposed(detect_edges(terrain.mesh()), lambda points: terrain.height_at(points).clip(-5))
    inner = found[(np.abs(found.mean(1)[:, :2]) < 8).all(1)]
    outline = np.array([(1, -1), (2, -1), (2, -0.5), (3, -0.5), (3, 0.5), (2, 0.5), (2, 1), (1, 1), (1, -1)])
    top = np.c_[outline, np.full(9, 0.2)]
    level = inner[np.ptp(inner[..., 2], axis=1) < 1e-6]
    assert_same_lines(level, np.stack([top[:-1], top[1:]], 1), 0.051)


def test_every_stone_has_its_rim():
    terrain = plan_course("stones").build(RNG, 0).terrain
    found = exposed(detect_edges(terrain.mesh()), lambda points: terrain.height_at(points).clip(-5))
    level = found[(np.abs(found[..., 2]) < 1e-6).all(1)]
    assert np.isclose(np.linalg.norm(level[:, 1] - level[:, 0], axis=1), 0.4).sum() == 4 * 7 * 15


def test_the_penalty_is_equation_7():
    tiles, count = [RNG.uniform(-0.4, 0.4, (9, 2, 3)), np.zeros((0, 2, 3)), RNG.uniform(-0.4, 0.4, (3, 2, 3))], 60
    tile, (position, velocity) = np.arange(count) % 3, RNG.uniform(-0.3, 0.3, (2, count, 2, 3))
    rotation = Rotation.random(2 * count, rng=RNG).as_matrix().reshape(count, 2, 3, 3)
    turning = RNG.normal(size=rotation.shape)
    found = EdgeCylinders(tiles, G1.feet[0], torch.device("cpu")).penalty(
        torch.tensor(tile), *(torch.tensor(values).float() for values in (position, rotation, velocity, turning))
    )
    points, expected = volume_points(G1.feet[0]), np.zeros((count, 2))
    for at in np.argwhere(np.c_[tile, tile] != 1):
        at = tuple(at)
        depth = (RADIUS_M - distances(position[at] + points @ rotation[at].T, tiles[tile[at[0]]])).clip(0)
        expected[at] = depth @ (np.linalg.norm(velocity[at] + points @ turning[at].T, axis=1) + 1e-3)
    assert len(points) == 100
    assert (expected > 0.01).sum() > 15
    np.testing.assert_allclose(found, expected, atol=1e-4)
