import numpy as np
import pytest

from surefoot.geometry import GRAVITY
from surefoot.perception.depth import MAX_DEPTH_M, Intrinsics
from surefoot.robots import G1, ROBOTS
from surefoot.robots.model import build_spec
from surefoot.robots.state import JointTargets
from surefoot.sim.conditions import get_condition
from surefoot.sim.contacts import Contacts
from surefoot.sim.pacing import Follower, Pacer
from surefoot.sim.world import World
from surefoot.terrain.course import Course
from surefoot.terrain.geometry import Terrain, block

REST = JointTargets(G1.joint_values("default_rad"), np.full(29, 200.0), np.full(29, 5.0))
FLOOR = block((-20, 20), (-20, 20), 0.0)


def make_world(condition="nominal", ground=FLOOR, robot=G1):
    course, camera = Course(Terrain((ground,)), ((4, 0),)), Intrinsics.from_fov(64, 36, G1.camera.fov_deg)
    return World(robot, course, get_condition(condition), np.random.default_rng(0), camera, course.start)


def hang(world, ticks, targets=REST):
    frames = []
    for _ in range(ticks):
        world.step(targets)
        frames += [(world.time_s - time_s, develop()) for time_s, develop in world.camera.deliver(world.time_s)]
    return zip(*frames, strict=True)


def test_depth_is_planar_and_a_miss_is_far():
    world = make_world()
    depth, site = world.camera.render(world.data), world.data.site("camera")
    down = -(world.camera.intrinsics.rays() @ site.xmat.reshape(3, 3)[2]).reshape(36, 64)
    np.testing.assert_allclose(depth[:24], (site.xpos[2] / down)[:24], atol=1e-4)
    ledge = make_world(ground=block((-1, 0.5), (-1, 1), 0.0))
    assert (ledge.camera.render(ledge.data)[:18] == MAX_DEPTH_M).all()


def test_the_camera_sees_a_raised_leg():
    world, raised = make_world(), REST.position.copy()
    before = world.camera.render(world.data)
    raised[[0, 3]] = -1.5, 0.1
    hang(world, 40, JointTargets(raised, REST.kp, REST.kd))
    nearer = before - world.camera.render(world.data) > 0.3
    assert nearer[:, :32].sum() > 20
    assert not nearer[:, 36:].any()


@pytest.mark.parametrize(
    ("condition", "frames", "holes", "noise"),
    [
        ("nominal", 120, 0, 0),
        ("field", 118, 0.1, 0.02),
        ("frame_drop", 84, 0, 0),
        ("depth_noise", 120, 0, 0.1),
        ("occlusion", 120, 0.3, 0),
    ],
)
def test_conditions_degrade_depth_as_stated(condition, frames, holes, noise):
    world = make_world(condition)
    ages, images = hang(world, 100)
    assert len(images) == pytest.approx(frames, rel=0.12)
    assert min(ages) >= 1 / 60
    assert (np.array(images) == 0).mean() == pytest.approx(holes, abs=0.01)
    error = (images[-1] - world.camera.render(world.data))[images[-1] > 0]
    assert error.std() == pytest.approx(noise, abs=0.004)


def test_an_imu_at_rest_reads_gravity_upward():
    world = make_world()
    hang(world, 50)
    np.testing.assert_allclose(world.sense().acceleration, [[0, 0, GRAVITY]] * 2, atol=0.3)


def test_a_robot_without_power_falls():
    world = make_world()
    world.release()
    assert not world.fall()
    hang(world, 75, None)
    assert world.fall()


@pytest.mark.parametrize(("edge_x", "share"), [(5.0, 1.0), (0.06, 0.6)])
def test_landing_area_is_the_share_of_the_sole_on_the_ground(edge_x, share):
    world = make_world(ground=block((-5, edge_x), (-5, 5), 0.0))
    contacts = Contacts(world)
    world.data.qpos[2] += 0.02
    world.release()
    for _ in range(10):
        world.step(REST)
        contacts.update()
    assert contacts.landings == pytest.approx([share, share])
    assert (contacts.edge_violations() > 0, contacts.collisions) == (share < 1, 0)


def test_time_waits_for_a_slow_node_but_not_for_a_dead_one(monkeypatch):
    clock, follower = [0.0], Follower(0.0, sent_s=1.0, answered_s=0.98, alive=True)
    monkeypatch.setattr("surefoot.sim.pacing.time.monotonic", lambda: clock[0])

    def spin(timeout_s):
        clock[0] += timeout_s
        if clock[0] > 1.5:
            follower.answer(1.0)

    pacer = Pacer([follower], 1.0, spin)
    pacer.await_followers(lambda: True)
    assert (follower.answered_s, follower.alive) == (1.0, True)
    follower.sent_s = 1.02
    pacer.await_followers(lambda: True)
    assert not follower.alive


@pytest.mark.parametrize("robot", ROBOTS.values(), ids=ROBOTS)
def test_a_models_joints_are_in_the_motors_order(robot):
    model = build_spec(robot).compile()
    assert [model.joint(index).name for index in range(1, model.njnt)] == robot.joint_names


@pytest.mark.parametrize("name", ["go2", "a1"])
def test_a_ball_foots_sole_is_where_it_meets_the_ground(name):
    world = make_world(robot=ROBOTS[name])
    for foot in world.robot.feet:
        offset = world.data.site(foot.link).xpos - world.data.body(foot.link).xpos
        assert offset == pytest.approx([0, 0, -0.021], abs=0.004)
