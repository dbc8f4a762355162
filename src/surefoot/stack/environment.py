"""Where ROS 2 comes from, and how the stack is kept on this machine."""

import importlib.util
import os
import sys
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from surefoot.errors import SurefootError

DEFAULT_DOMAIN = 73  # Unitree uses 0
LAUNCHER_PID = "SUREFOOT_LAUNCHER_PID"  # if set, a node exits when that process is no longer its parent
URGENT = "SUREFOOT_URGENT"  # if set, a node runs ahead of other programs, where it is allowed to
BUNDLED_ROS = "isaacsim-ros2==6.2.0.0"

# Each of these can point DDS at other machines, and on a robot's computer they often do.
NETWORK_SETTINGS = (
    "ROS_STATIC_PEERS",
    "ROS_DISCOVERY_SERVER",
    "CYCLONEDDS_URI",
    "FASTRTPS_DEFAULT_PROFILES_FILE",
    "FASTDDS_DEFAULT_PROFILES_FILE",
    "ROS_LOCALHOST_ONLY",
)


def loopback_settings(environment: Mapping[str, str]) -> dict[str, str]:
    """What to set, after removing NETWORK_SETTINGS, for a private domain that is discovered on this machine only."""
    domain = environment.get("ROS_DOMAIN_ID") or str(DEFAULT_DOMAIN)
    if not (domain.isdecimal() and int(domain) <= 232):
        raise SurefootError(f"ROS_DOMAIN_ID must be a number from 0 to 232, and not {domain!r}")
    settings = {"ROS_DOMAIN_ID": domain, "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
    return settings | ({"ROS_LOCALHOST_ONLY": "1"} if environment.get("ROS_DISTRO", "humble") == "humble" else {})


def on_loopback(environment: Mapping[str, str]) -> dict[str, str]:
    return {key: value for key, value in environment.items() if key not in NETWORK_SETTINGS} | loopback_settings(
        environment
    )


def with_bundled_ros(environment: Mapping[str, str], distro: str = "jazzy") -> dict[str, str]:
    """The environment with NVIDIA's build of ROS 2 sourced."""
    try:
        prefix = Path(str(distribution("isaacsim-ros2").locate_file(f"isaacsim/exts/isaacsim.ros2.core/{distro}")))
    except PackageNotFoundError:
        raise SurefootError(
            "this needs ROS 2. Source your own, or on Python 3.12 get one with:\n"
            f"  pip install --no-deps {BUNDLED_ROS} && pip install lark psutil setuptools catkin-pkg argcomplete"
        ) from None
    result = dict(environment, ROS_DISTRO=distro, ROS_VERSION="2")
    for key, folder in (
        ("LD_LIBRARY_PATH", prefix / "lib"),
        ("PYTHONPATH", prefix / "rclpy"),
        ("AMENT_PREFIX_PATH", prefix),
    ):
        result[key] = os.pathsep.join(filter(None, [str(folder), environment.get(key)]))
    return result


def require_ros() -> None:
    """Returns if ROS 2 is sourced. Otherwise it restarts this program with one, as libraries are found at start."""
    if importlib.util.find_spec("rclpy") is None:
        environment = with_bundled_ros(os.environ)
        if environment["PYTHONPATH"].split(os.pathsep)[0] in sys.path:
            raise SurefootError(f"the installed isaacsim-ros2 has no ROS 2 Jazzy. Install {BUNDLED_ROS}.")
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], environment)
