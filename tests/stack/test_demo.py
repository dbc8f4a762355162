import json

import pytest

from surefoot.stack.environment import on_loopback, transport_settings
from tests.support import figures, surefoot, without_ros

PRIVATE = without_ros() | {"ROS_DOMAIN_ID": "79"}


def test_the_authors_policy_climbs_stairs(hiking):
    command = ("demo", "--policy", hiking.path, "--course", "stairs_up:rise=0.15", "--headless", "--json")
    result = figures(surefoot(*command, env=PRIVATE))
    assert (result["finished"], result["missed_ticks"]) == (True, 0)
    # Rates per simulated second, which hold on a machine of any speed.
    assert 49.5 < result["policy_hz"] / result["real_time_factor"] < 50.5
    assert 59 < result["depth_hz"] / result["real_time_factor"] < 61
    assert 0 < result["latency_p50_ms"] <= result["latency_p99_ms"]


@pytest.mark.heavy
def test_the_default_walks_the_trail():
    assert figures(surefoot("demo", "--headless", "--json", env=PRIVATE))["finished"]


@pytest.mark.heavy
def test_the_go2_runs_its_parkour():
    assert figures(surefoot("demo", "--robot", "go2", "--headless", "--json", env=PRIVATE))["finished"]


@pytest.mark.heavy
def test_the_a1_takes_its_stairs_at_50_hz():
    result = figures(
        surefoot("demo", "--robot", "a1", "--course", "a1_stairs:rise=0.07", "--headless", "--json", env=PRIVATE)
    )
    assert (result["finished"], result["missed_ticks"]) == (True, 0)
    assert 49.5 < result["policy_hz"] / result["real_time_factor"] < 50.5


def test_an_unfinished_course_is_a_failure(holosoma):
    result = surefoot("demo", "--policy", holosoma.path, "--course", "gap:width=1", "--headless", "--json", env=PRIVATE)
    assert result.returncode == 1
    assert not json.loads(result.stdout)["finished"]


def test_a_simulation_drops_settings_that_lead_off_the_machine():
    environment = on_loopback({"ROS_DISTRO": "jazzy", "ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "CYCLONEDDS_URI": "x"})
    assert environment == {"ROS_DISTRO": "jazzy", "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DOMAIN_ID": "73"}


def test_a_users_own_middleware_is_kept_and_their_profile_only_if_discovery_is_open():
    own = {"FASTRTPS_DEFAULT_PROFILES_FILE": "own.xml"}
    assert transport_settings({"RMW_IMPLEMENTATION": "rmw_cyclonedds_cpp"}) == transport_settings(own, "open") == {}
    assert transport_settings(own)["FASTRTPS_DEFAULT_PROFILES_FILE"].endswith("local.xml")


@pytest.mark.parametrize(
    ("environment", "profile"),
    [
        ({}, "open.xml"),
        ({"ROS_LOCALHOST_ONLY": "1"}, "local.xml"),
        ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}, "local.xml"),
        ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_DISTRO": "humble"}, "open.xml"),
        ({"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST", "ROS_STATIC_PEERS": "127.0.0.2"}, "open.xml"),
    ],
)
def test_a_node_keeps_the_reach_that_its_environment_asks_for(environment, profile):
    assert transport_settings(environment, "open")["FASTRTPS_DEFAULT_PROFILES_FILE"].endswith(profile)
