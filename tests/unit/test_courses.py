import mujoco
import numpy as np
import pytest

from surefoot.errors import SurefootError
from surefoot.terrain.catalog import DESIGNS, plan_course
from surefoot.terrain.course import Progress

FILE = """\
boxes:
  - {x: [-3, 1.5], y: [-2, 2], top: 0.0}
  - {x: [1.5, 8], y: [-2, 2], top: 0.2}
start: [0, 0, 0]
goals: [[4, 0]]
"""


def build(text, seed=0):
    return plan_course(str(text)).build(np.random.default_rng(seed), 0.0)


@pytest.mark.parametrize(
    ("course", "goal", "heights"),
    [
        ("flat:length=7", 7.0, {0: 0, 7: 0}),
        ("stairs_up:rise=0.2", 4.6, {1.49: 0, 1.51: 0.2, 1.81: 0.4, 3.61: 1.6, 4.6: 1.6}),
        ("Stairs_Down: RISE=0.2, steps=2, tread=0.5", 3.2, {1.49: 0, 1.99: -0.2, 2.01: -0.4}),
        ("platform:height=0.4", 4.2, {1.49: 0, 1.51: 0.4, 2.99: 0.4, 3.01: 0}),
        ("gap:width=0.5", 5.0, {1.49: 0, 1.51: -0.5, 2.01: 0, 3.49: 0, 3.99: -0.5, 4.01: 0}),
        ("slope", 9.5, {1.49: 0, 3.0: 1.5 * np.tan(0.3), 5.0: 3 * np.tan(0.3), 8.6: 0}),
        ("stones", 6.5, {1.55: -0.5, 1.85: 0, 2.1: -0.5, 5.6: 0}),
    ],
)
def test_courses_have_the_benchmarks_shape(course, goal, heights):
    built = build(course)
    assert built.goals[0] == pytest.approx((goal, 0))
    found = built.terrain.height_at(np.array([(x, 0.0) for x in heights]))
    np.testing.assert_allclose(found, list(heights.values()), atol=1e-6)


@pytest.mark.parametrize("name", DESIGNS)
def test_heights_are_those_that_the_physics_has(name):
    terrain, spec = build(name).terrain, mujoco.MjSpec()
    terrain.add_to(spec)
    model = spec.compile()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    points = np.random.default_rng(0).uniform((0, -1), (7, 1), (200, 2))
    rays = [5 - mujoco.mj_ray(model, data, [*point, 5], [0, 0, -1], None, True, -1, None) for point in points]
    np.testing.assert_allclose(terrain.height_at(points), rays, atol=1e-5)


@pytest.mark.parametrize(("name", "gaps"), [("a1_stages", 4), ("a1_stones", 7)])
def test_the_a1s_pits_have_gaps_of_the_width_that_is_asked_for(name, gaps):
    course = build(f"{name}:gap=0.11")
    x = np.arange(0, course.goals[-1][0], 0.002)
    across = np.stack(np.meshgrid(x, np.linspace(-0.5, 0.5, 11)), -1)
    in_gap = course.terrain.height_at(across).max(axis=0) < -0.49
    assert (np.count_nonzero(np.diff(in_gap)), 0.002 * in_gap.sum()) == pytest.approx((2 * gaps, 0.11 * gaps), abs=0.02)


def test_the_a1s_stairs_and_obstacles_have_their_heights_and_no_clear_lane():
    levels = stretches(build("a1_stairs:rise=0.08"))[:, 1]
    np.testing.assert_allclose(levels, 0.08 * np.array([0, 1, 2, 3, 4, 5, 4, 3, 2, 1, 0]), atol=1e-6)
    grid = np.stack(np.meshgrid(np.arange(1.5, 4.5, 0.02), np.arange(-0.6, 0.6, 0.02)), -1)
    heights = build("a1_obstacles:height=0.1").terrain.height_at(grid)
    assert 0.05 <= heights[heights > 1e-6].min() < heights.max() <= 0.1
    assert (heights.max(axis=1).reshape(-1, 10).max(axis=1) > 0.05).all()


def stretches(course):
    """The length and the height of each level stretch along the middle of a parkour course."""
    x = np.arange(0, course.goals[-1][0], 0.002)
    heights = course.terrain.height_at(np.stack([x, 0 * x], 1))
    return np.array([(0.002 * len(part), part[0]) for part in np.split(heights, np.diff(heights).nonzero()[0] + 1)])


@pytest.mark.parametrize("d", [0, 0.5, 1])
def test_parkour_courses_have_extreme_parkours_sizes(d):
    hurdles, steps, gaps = (build(f"{name}:difficulty={d},roughness=0") for name in ("hurdles", "steps", "gaps"))
    assert [len(course.goals) for course in (hurdles, steps, gaps)] == [8] * 3
    thickness, height = stretches(hurdles)[1::2].T
    assert thickness == pytest.approx([0.1 + 0.3 * d] * 6, abs=0.003)
    assert 0.1 + 0.1 * d <= height.min() < height.max() <= 0.15 + 0.25 * d
    assert np.diff(stretches(steps)[:, 1]) == pytest.approx((0.1 + 0.35 * d) * np.array([1, 1, 1, -1, -1, -1]))
    width, bottom = stretches(gaps)[1::2].T
    assert width == pytest.approx([0.1 + 0.7 * d] * 6, abs=0.003)
    assert -1 <= bottom.min() <= bottom.max() <= -0.2


def test_a_robot_that_goes_round_the_waypoints_never_finishes():
    course = build("hurdles")
    for aside, finishes in ((0.1, True), (0.3, False)):
        progress = Progress(course, 1.0)
        for x, y in np.repeat(course.goals, 7, axis=0):
            progress.aim((x, y + aside))
        assert progress.finished == finishes


def test_small_boxes_cover_30_percent_and_leave_no_lane():
    grid = np.stack(np.meshgrid(np.arange(1.52, 5.5, 0.04), np.arange(-3.7, 3.7, 0.04)), -1)
    raised = build("small_boxes").terrain.height_at(grid) > 0.05
    assert raised.mean() == pytest.approx(0.3, abs=0.02)
    assert raised.any(axis=1).all()


def test_jitter_moves_the_first_obstacle():
    starts = [build("gap:jitter=0.5", seed).obstacles[0][0] for seed in range(50)]
    assert 1.0 <= min(starts) < 1.1
    assert 1.9 < max(starts) <= 2.0


def test_goals_count_only_in_order():
    course = build("trail")
    progress = Progress(course, 0.6)
    progress.aim(course.goals[-1])
    assert not progress.finished
    for x, y in course.goals:
        progress.aim((x + 0.01, y))
    assert progress.finished
    assert course.length_m == 25


@pytest.mark.parametrize(
    ("course", "message"),
    [
        ("stair_up", "Did you mean 'stairs_up'"),
        ("gap:widht=0.3", "Did you mean 'width'"),
        ("gap:width=0,3", "decimal point"),
        ("gap:width=-1", "greater than 0"),
        ("gap:width=nan", "width"),
        ("gap:width=0.3,width=0.4", "twice"),
        ("nowhere.yaml", "does not exist"),
    ],
)
def test_a_bad_course_is_refused(course, message):
    with pytest.raises(SurefootError, match=message):
        plan_course(course)


@pytest.mark.parametrize(
    "content", [FILE.encode(), FILE.replace("\n", "\r\n").encode("utf-8-sig"), FILE.encode("utf-16")]
)
def test_a_file_reads_the_same_from_any_editor(tmp_path, content):
    (tmp_path / "c.YAML").write_bytes(content)
    course = build(tmp_path / "c.YAML")
    assert course.terrain.height_at(np.array([[0, 0], [2, 0], [0, 3.0]])) == pytest.approx([0, 0.2, -np.inf], abs=1e-6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[4, 0]]", "[[40, 0]]", r"goals\[0\].*no box under it"),
        ("[1.5, 8]", "[8, 1.5]", r"boxes\[1\].x"),
        ("top: 0.2", "Top: 0.2", "unknown key"),
        ("start:", "goals:", "given twice"),
        ("  - {x: [-3", "\t- {x: [-3", "line 2"),
        ("start", "# caf\xe9\nstart", "UTF-8"),
        (FILE, "", "empty"),
    ],
)
def test_a_bad_file_is_refused(tmp_path, old, new, message):
    (tmp_path / "c.yaml").write_bytes(FILE.replace(old, new).encode("latin-1"))
    with pytest.raises(SurefootError, match=message):
        plan_course(str(tmp_path / "c.yaml"))


@pytest.mark.parametrize("name", DESIGNS)
def test_a_height_map_is_the_heights_on_its_grid(name):
    terrain, x, y = build(name).terrain, np.linspace(-4.01, 9.02, 90), np.linspace(-5.03, 5.01, 40)
    points = np.stack(np.meshgrid(x, y, indexing="ij"), -1)
    np.testing.assert_allclose(terrain.height_map(x, y), terrain.height_at(points), atol=1e-6)
