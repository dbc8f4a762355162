import numpy as np
import pytest
import trimesh

from surefoot.errors import SurefootError
from surefoot.terrain.catalog import plan_course

RNG = np.random.default_rng(0)
TRAIL = plan_course("trail").build(RNG, 0).terrain


def build(path):
    return plan_course(str(path)).build(RNG, 0)


def save(path, change=lambda vertices: vertices, terrain=TRAIL, **options):
    vertices, faces = terrain.mesh()
    trimesh.Trimesh(change(vertices), faces, process=False).export(path, **options)


@pytest.mark.parametrize("name", ["a.obj", "a.STL", "text.stl", "millimetres_y_up.obj"])
def test_a_mesh_has_the_heights_of_the_shapes_that_it_was_made_from(tmp_path, name):
    turned = name.startswith("milli")
    change = (lambda vertices: 1000 * vertices[:, [0, 2, 1]] * (1, 1, -1)) if turned else np.asarray
    save(tmp_path / name, change, file_type="stl_ascii" if "text" in name else name[-3:].lower())
    if turned:
        (tmp_path / name).write_bytes((tmp_path / name).read_bytes().replace(b"\n", b"\r\n"))
    options = ", scale: 0.001, up: y" if turned else ""
    (tmp_path / "c.yaml").write_text(f"mesh: {{file: {name}{options}}}\ngoals: [[8.5, 0], [8.5, 8]]")
    course, points = build(tmp_path / "c.yaml"), RNG.uniform((-3, -1.5), (20, 9.5), (4000, 2))
    expected, found = TRAIL.height_at(points), course.terrain.height_at(points)
    right = np.where(np.isfinite(expected), np.abs(found - expected) < 1e-4, found < course.lowest_z - 0.5)
    assert right.mean() > 0.98  # the rest are within a cell of an edge
    assert course.lowest_z == pytest.approx(-0.5)
    assert course.obstacles[0] == pytest.approx((1.5, 3.0), abs=0.06)


def test_a_bare_mesh_is_crossed_along_x(tmp_path):
    save(tmp_path / "a.stl", terrain=plan_course("platform").build(RNG, 0).terrain)
    course = build(tmp_path / "a.stl")
    np.testing.assert_allclose([*course.start, *course.goals[0]], [-2, 0, 0, 7.2, 0], atol=1e-5)


@pytest.mark.parametrize(
    ("change", "message"), [(lambda v: 1000 * v, "`scale`"), (lambda v: v * np.nan, "not finite"), (None, "no ground")]
)
def test_a_bad_mesh_is_refused(tmp_path, change, message):
    save(tmp_path / "a.obj", change or np.asarray)
    with pytest.raises(SurefootError, match=message):
        build(tmp_path / "a.obj")


@pytest.mark.parametrize("name", ["a.obj", "a.stl"])
@pytest.mark.parametrize("content", [b"", b"boxes: []", bytes(range(256)), b"v 0 0 0\nv 1 0 0\nf 1 2 9"])
def test_a_file_of_something_else_is_refused(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(SurefootError, match=name):
        build(tmp_path / name)
