import numpy as np
import pytest

from surefoot.control.commander import Commander
from surefoot.control.goal import steer
from surefoot.control.joystick import load_joystick_map
from surefoot.errors import SurefootError
from tests.support import make_spec

FULL_AHEAD = [0, 1, 0, 0, 0, 0]
HELD, RELEASED = [0, 0, 0, 0, 1], [0] * 5


@pytest.fixture
def commander():
    commander = Commander(load_joystick_map("xbox"), 0.6)
    commander.ranges = make_spec().commands
    commander.set_pose(0.0, (0, 0, 0))
    return commander


def test_sticks_need_the_deadman_and_silence_stops(commander):
    commander.set_joy(0.0, FULL_AHEAD, RELEASED)
    assert not commander.command(0.0).any()
    commander.set_joy(0.0, FULL_AHEAD, HELD)
    assert commander.command(0.4).tolist() == [1, 0, 0]
    assert not commander.command(0.6).any()


def test_a_goal_does_not_resume_after_the_joystick(commander):
    commander.set_goal(0.0, (5, 0), False)
    assert commander.command(0.0)[0] == 0.6
    commander.set_joy(0.0, [0] * 6, HELD)
    assert not commander.command(0.0).any()
    commander.set_pose(1.0, (0, 0, 0))
    assert not commander.command(1.0).any()


def test_cmd_vel_stays_overridden_until_it_lets_go(commander):
    twist = np.array([0.5, 0, 0])
    commander.set_twist(0.0, twist)
    commander.set_joy(0.1, [0] * 6, HELD)
    commander.set_joy(0.2, [0] * 6, RELEASED)
    commander.set_twist(0.3, twist)
    assert not commander.command(0.3).any()
    commander.set_twist(0.4, 0 * twist)
    commander.set_twist(0.5, twist)
    assert commander.command(0.5)[0] == 0.5


@pytest.mark.parametrize(("axes", "message"), [([0, 1], "2 axes"), ([0, np.nan, 0, 0], "NaN")])
def test_a_pad_that_cannot_be_read_stops_the_robot(commander, axes, message):
    commander.set_joy(0.0, FULL_AHEAD, HELD)
    with pytest.raises(SurefootError, match=message):
        commander.set_joy(0.1, axes, HELD)
    assert not commander.command(0.1).any()


def test_nan_in_cmd_vel_counts_as_zero(commander):
    commander.set_twist(0.0, np.ones(3))
    with pytest.raises(SurefootError, match="NaN"):
        commander.set_twist(0.1, np.full(3, np.nan))
    assert not commander.command(0.1).any()


def test_a_goal_ends_on_arrival_or_without_odometry(commander):
    commander.set_pose(0.0, (1, 1, np.pi / 2))
    commander.set_goal(0.0, (2, 0), in_base_frame=True)
    assert commander.goal == pytest.approx((1, 3))
    commander.set_pose(0.1, (1, 2.7, 0))
    assert not commander.command(0.1).any()
    assert commander.goal_outcome == "reached"
    commander.set_goal(0.1, (9, 9), False)
    assert not commander.command(1.0).any()
    assert commander.goal_outcome == "odometry was lost"


def test_a_goal_behind_is_turned_to_first():
    assert steer((-3, -0.1), 0.6).tolist() == [0, 0, -1]
    assert [steer((x, 0), 2.8)[0] for x in (2.0, 1.5625, 0.5)] == [2.8, 2.5, 1.0]


@pytest.mark.parametrize("name", ["xbox", "PlayStation", "unitree"])
def test_each_shipped_map_drives_forward(name):
    pad = load_joystick_map(name)
    axes, buttons = [0.0] * 8, [0] * 16
    axes[pad.forward.axis], buttons[pad.deadman_button] = 1.0, 1
    assert pad.read(axes, buttons).tolist() == [1, 0, 0]
