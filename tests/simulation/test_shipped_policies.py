"""A few trials of each claim in the docs. The benchmarks run the full numbers."""

from itertools import accumulate

import numpy as np
import pytest

from benchmarks import scenarios
from surefoot.policy.bundle import load_bundle
from surefoot.sim.evaluate import evaluate


@pytest.fixture(scope="module")
def hike():
    return load_bundle("g1-hike")


@pytest.mark.parametrize(
    "course", ["stairs_up:rise=0.23", "stairs_down:rise=0.23", "platform:height=0.45", "gap:width=0.5"]
)
def test_it_takes_the_courses(course):
    assert evaluate("g1-hike", f"{course},jitter=0.5", trials=8)["success_rate"] >= 7 / 8


def test_it_needs_to_see_a_gap():
    assert evaluate("g1-hike", "gap:width=0.5,jitter=0.5", "frozen_depth", trials=4)["success_rate"] == 0


def test_its_velocity_estimate_holds_along_the_trail():
    assert evaluate("g1-hike", "trail", "sensors", trials=1)["velocity_rmse"] <= 0.05


def test_it_stands_still(hike):
    result = scenarios.stand_still(hike, 0)
    assert result["drift_m"] < 0.05
    assert result["foot_lift_m"] < 0.005


def test_it_turns_on_the_spot(hike):
    result = scenarios.turn_on_the_spot(hike, 0)
    assert 0.85 < result["rate_ratio"] < 1.3
    assert result["drift_m"] < 0.4


@pytest.mark.parametrize(
    "speed", [pytest.param(0.3, marks=pytest.mark.xfail(reason="it walks 20% too fast")), 0.5, 0.75]
)
def test_it_tracks_speed(hike, speed):
    assert scenarios.speed_ratio(hike, 0, speed) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("scenario", [scenarios.stop_and_go_on_stairs, scenarios.lose_depth_on_stairs])
@pytest.mark.parametrize("direction", ["up", "down"])
def test_it_stops_on_stairs(hike, scenario, direction):
    assert 5 in accumulate(int(scenario(hike, seed, direction)) for seed in range(10))  # stops at the fifth success


def test_the_fallback_brings_it_to_a_stand(hike):
    fallback = load_bundle("g1-balance")
    assert sum(scenarios.lose_the_policy(hike, seed, fallback) for seed in range(10)) >= 9


@pytest.mark.heavy
@pytest.mark.parametrize("height_m", [1.5, -0.65])
def test_it_stops_short_of_a_wall_or_a_drop_and_turns_away(hike, height_m):
    assert sum(scenarios.meet_an_obstacle(hike, seed, height_m) for seed in range(4)) >= 3


@pytest.mark.heavy
@pytest.mark.parametrize("on_fallback", [False, True])
def test_from_full_speed_it_stops_and_sits_down(hike, on_fallback):
    fallback = load_bundle("g1-balance") if on_fallback else None
    assert sum(scenarios.sit_down(hike, seed, fallback) for seed in range(4)) >= 3


@pytest.mark.parametrize(
    ("course", "asked", "least"),
    [("flat:length=20", 2.7, 2.5), ("slope:angle=0.15", 2.7, 2.5), ("platform:height=0.2,jitter=0.5", 2.3, 2.0)],
)
def test_the_runner_takes_its_courses_at_speed(course, asked, least):
    result = evaluate("g1-run", course, trials=3, speed_m_s=asked)
    assert result["success_rate"] == 1
    assert result["mean_speed"] >= least


def test_the_guard_takes_no_hole_in_the_image_for_a_drop_at_a_run():
    assert evaluate("g1-run", "flat:length=8", "field", trials=2, speed_m_s=2.5)["success_rate"] == 1


def test_the_runner_stops_short_of_a_drop_and_can_sit_down():
    runner = load_bundle("g1-run")
    assert scenarios.meet_an_obstacle(runner, 0, -0.65, 2.0)
    assert scenarios.sit_down(runner, 0)


def test_walker_and_runner_are_swapped_on_the_move(hike):
    runner = load_bundle("g1-run")
    assert all(scenarios.swap_on_the_move(hike, seed, runner) for seed in range(4))


@pytest.mark.parametrize("course", ["hurdles", "steps", "gaps"])
def test_the_go2_takes_its_courses(course):
    result = evaluate("go2-parkour", f"{course}:difficulty=0.4", trials=2)
    assert result["success_rate"] >= 0.5
    assert 0.3 < result["mean_x_displacement"] < 1


def test_the_go2_and_its_odometry_stay_put_while_it_gets_up_and_stands():
    go2 = load_bundle("go2-parkour")
    assert np.abs(scenarios.stand_on(go2, "flat").odometer.position[:2]).max() < 0.15
    result = scenarios.stand_still(go2, 0, 10)
    assert result["drift_m"] < 0.05
    assert result["foot_lift_m"] < 0.01


@pytest.mark.parametrize("course", ["a1_stages", "a1_stairs", "a1_stones", "a1_obstacles"])
def test_the_a1_takes_its_courses(course):
    assert any(evaluate("a1-nvm", course, trials=1, seed=seed)["success_rate"] for seed in range(6))


@pytest.mark.heavy
def test_the_mixture_of_experts_crosses_the_stones():
    assert evaluate("g1-wild", "stones", trials=6)["success_rate"] >= 0.5


def test_eval_reports_the_standing_torque():
    result = evaluate("g1-hike", "flat:length=2", trials=1)
    assert "knee" in result["standing_joint"]
    assert 3 < result["standing_torque"] < 30
