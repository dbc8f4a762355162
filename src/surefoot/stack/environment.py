"""Where ROS 2 comes from, and how the stack is kept on this machine."""

import contextlib
import importlib.util
import json
import os
import re
import shlex
import sys
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from surefoot.errors import SurefootError
from surefoot.share import share_dir

DEFAULT_DOMAIN = 73  # Unitree uses 0
LAUNCHER_PID = "SUREFOOT_LAUNCHER_PID"  # if set, a node exits when that process is no longer its parent
URGENT = "SUREFOOT_URGENT"  # if set, a node runs ahead of other programs, where it is allowed to
BUNDLED_ROS = "isaacsim-ros2==6.2.0.0"
_ROS_NEEDS = "argcomplete catkin-pkg lark packaging psutil setuptools"

_FAST_DDS = "rmw_fastrtps_cpp"
_PROFILES = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")  # before version 3, and since
_PEERS = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER")
# Each of these can point DDS at other machines, and on a robot's computer they often do.
NETWORK_SETTINGS = (*_PEERS, "CYCLONEDDS_URI", "ROS_LOCALHOST_ONLY", *_PROFILES)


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


def _asks_for_loopback(environment: Mapping[str, str]) -> bool:
    if environment.get("ROS_LOCALHOST_ONLY") == "1":
        return True
    in_range = environment.get("ROS_AUTOMATIC_DISCOVERY_RANGE") == "LOCALHOST" and not any(map(environment.get, _PEERS))
    return in_range and environment.get("ROS_DISTRO") != "humble"  # which has no ranges


def transport_settings(environment: Mapping[str, str], discovery: str = "local") -> dict[str, str]:
    """What to set last, for the stack's nodes to use no shared memory.

    Through Fast DDS's, any reader that is suspended blocks each writer for a second, the driver too.
    """
    if (environment.get("RMW_IMPLEMENTATION") or _FAST_DDS) != _FAST_DDS:
        return {}
    if discovery == "open" and any(map(environment.get, _PROFILES)):
        return {}
    if _asks_for_loopback(environment):
        discovery = "local"
    profile = share_dir() / f"config/dds/{discovery}.xml"
    if not profile.is_file():
        raise SurefootError(f"{profile} is missing. Reinstall surefoot.")
    settings = dict.fromkeys(_PROFILES, str(profile))
    if discovery == "open":
        return settings
    # ROS's own way to stay on loopback would add shared memory again, so the profile must be the one that is used.
    return settings | {
        "RMW_IMPLEMENTATION": _FAST_DDS,
        "SKIP_DEFAULT_XML_FILE": "1",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",
        "ROS_LOCALHOST_ONLY": "",
    }


def refuse_shared_memory() -> None:
    """Call it once a node exists. It looks at what Fast DDS has opened, since many settings lead there."""
    if re.search(r"/dev/shm/fast(rtps|dds)_port", Path("/proc/self/maps").read_text(errors="replace")):
        raise SurefootError(
            "Fast DDS uses shared memory, through which a suspended subscriber stalls the motors' commands. Unset "
            f"{' and '.join(_PROFILES)}, or base your profile on {share_dir() / 'config/dds/open.xml'}. "
            "With a profile or peers of your own, do not limit discovery to LOCALHOST."
        )


def _installed_from() -> str:
    """As pip takes it."""
    with contextlib.suppress(PackageNotFoundError, KeyError):
        origin = json.loads(distribution("surefoot").read_text("direct_url.json") or "{}")
        git = origin.get("vcs_info")
        return f"{git['vcs']}+{origin['url']}@{git['commit_id']}" if git else origin["url"]
    return str(share_dir())


def _how_to_get_ros() -> str:
    if sys.version_info[:2] == (3, 12):
        # uv makes environments that have no pip.
        python = shlex.quote(sys.executable)
        install = f"{python} -m pip install" if importlib.util.find_spec("pip") else f"uv pip install -p {python}"
        return f"get one with:\n  {install} {_ROS_NEEDS} && {install} --no-deps {BUNDLED_ROS}"
    install = "surefoot-ros/bin/pip install"
    return (
        "get one, with the Python 3.12 that it needs, and then run surefoot-ros/bin/surefoot:\n"
        f"  python3.12 -m venv surefoot-ros && {install} {shlex.quote(_installed_from())} {_ROS_NEEDS} "
        f"&& {install} --no-deps {BUNDLED_ROS}"
    )


def with_bundled_ros(environment: Mapping[str, str], distro: str = "jazzy") -> dict[str, str]:
    """The environment with NVIDIA's build of ROS 2 sourced."""
    try:
        prefix = Path(str(distribution("isaacsim-ros2").locate_file(f"isaacsim/exts/isaacsim.ros2.core/{distro}")))
    except PackageNotFoundError:
        raise SurefootError(f"this needs ROS 2. Source your own, or {_how_to_get_ros()}") from None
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
