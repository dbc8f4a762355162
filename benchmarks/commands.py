"""Times each command as a user calls it, on small and large inputs. Leave the machine idle."""

import argparse
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import trimesh

from surefoot.control.posture import STAND_UP_S
from surefoot.stack.environment import on_loopback, require_ros, transport_settings
from surefoot.terrain.geometry import HeightField
from tests.support import REFERENCE, ROOT, without_ros

ONBOARD = ("proprioception", "depth", "estimator", "commander", "policy", "recorder")
_ENVIRONMENT = without_ros() | {"ROS_DOMAIN_ID": "78"}


def row(what: str, value: float, unit: str = "s") -> None:
    print(f"| {what} | {value:.3g} {unit} |", flush=True)


def timed(*arguments: object) -> tuple[float, str]:
    started = time.monotonic()
    done = subprocess.run([ROOT / "run", *map(str, arguments)], capture_output=True, text=True, env=_ENVIRONMENT)
    assert done.returncode == 0, done.stderr
    return time.monotonic() - started, done.stdout


def quick(folder: Path) -> None:
    row("`--help`", timed("--help")[0])
    row("`inspect g1-hike`", timed("inspect", "g1-hike")[0])
    row(
        "`import`, the Hiking authors' policy",
        timed("import", REFERENCE / "hiking-stairs", "--out", folder / "imported")[0],
    )


def evaluations(folder: Path) -> None:
    row("`eval`, one trial", timed("eval", "--policy", "g1-hike", "--course", "stairs_up", "--trials", 1)[0])
    for policy, course, condition in (
        ("g1-hike", "stairs_up", "nominal"),
        ("g1-hike", "rough", "field"),
        ("go2-parkour", "hurdles", "nominal"),
        ("a1-nvm", "a1_stairs", "nominal"),
    ):
        took_s, text = timed("eval", "--policy", policy, "--course", course, "--condition", condition, "--json")
        result = json.loads(text)
        walked_s = result["mean_time_s"] * result["trials"] * result["success_rate"]
        what = f"`eval`, 20 trials of `{policy}` on `{course}` in `{condition}`"
        row(what, (walked_s + result["trials"] * STAND_UP_S) / took_s, "simulated s a second")
        row("the same without standing up", walked_s / took_s, "simulated s a second")
    x = np.linspace(0, 8, 708)
    steps = np.tile(0.12 * np.floor((x - 3) / 0.4).clip(0, 5), (len(x), 1))
    trimesh.Trimesh(*HeightField((0, -4), x[1], steps).mesh(), process=False).export(mesh := folder / "million.stl")
    row(
        "`eval`, one trial on a million triangles",
        timed("eval", "--policy", "g1-hike", "--course", mesh, "--trials", 1)[0],
    )


def training(folder: Path) -> None:
    few = ("--iterations", 1, "--envs", 16, "--set", "trials=1", "--run", folder / "run")
    row("`train g1-quick`, one small iteration of each stage", timed("train", "g1-quick", *few)[0])
    row("`export`", timed("export", folder / "run")[0])


def stack(folder: Path) -> None:
    command = [ROOT / "run", "launch", "sim.launch.py", "guide:=true", "record:=true", f"bag:={folder / 'bag'}"]
    started = time.monotonic()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=_ENVIRONMENT) as launch:
        try:
            assert any(line.rstrip().endswith(": running") for line in launch.stdout)
            row("`launch`, until the robot walks", time.monotonic() - started)
            names = {f"surefoot.nodes.{name}" for name in ONBOARD}
            nodes = [node for node in launch.children() if names & {*node.cmdline()}]
            before = sum(sum(node.cpu_times()[:2]) for node in nodes)
            time.sleep(10)
            row(
                "the onboard nodes and the recorder",
                (sum(sum(n.cpu_times()[:2]) for n in nodes) - before) / 10,
                "cores",
            )
            row(
                "`ros2 param set`, until the new policy drives",
                timed("ros2", "param", "set", "/policy", "policy", "g1-run")[0],
            )
        finally:
            launch.send_signal(signal.SIGINT)


def depth(_: Path) -> None:
    """From an image's publication to the arrival of the policy's."""
    import rclpy
    from std_msgs.msg import Float64MultiArray

    from surefoot.nodes import messages
    from surefoot.nodes.sensors import CameraPublisher
    from surefoot.nodes.spin import Spinner
    from surefoot.perception.depth import Intrinsics

    programs = [["depth"], ["policy", "--ros-args", "-p", "policy:=g1-hike"]]
    launched = os.environ | transport_settings(os.environ)
    nodes = [
        subprocess.Popen([sys.executable, "-m", f"surefoot.nodes.{name}", *rest], env=launched)
        for name, *rest in programs
    ]
    rclpy.init()
    try:
        for width, height in ((480, 270), (848, 480)):
            node, arrivals, times = rclpy.create_node(f"camera_{width}"), [], []
            camera = CameraPublisher(node, Intrinsics.from_fov(width, height, (90, 59)))
            node.create_subscription(Float64MultiArray, "depth/frames", arrivals.append, 1)
            spinner = Spinner(node, node.subscriptions)
            images = np.random.default_rng(0).integers(0, 1000, (50, height, width), np.uint16)
            for index in range(600):
                arrivals.clear()
                started = time.monotonic()
                camera.publish(messages.stamp_of(time.time()), images[index % len(images)])
                spinner.spin_once(1 / 60)
                times.append(time.monotonic() - started if arrivals else np.inf)
                time.sleep(max(0, started + 1 / 60 - time.monotonic()))
            lost = np.isinf(times[-300:]).sum()
            row(f"{width}x{height} through the depth node, {lost} of 300 lost", 1e3 * np.median(times[-300:]), "ms")
            node.destroy_node()
    finally:
        for process in nodes:
            process.terminate()


def main() -> None:
    parts = {part.__name__: part for part in (quick, evaluations, training, stack, depth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    names = parser.parse_args().only
    settings = on_loopback(os.environ | {"ROS_DOMAIN_ID": "78"})
    os.environ.clear()
    os.environ.update(settings)
    require_ros()
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            parts[name](Path(folder))


if __name__ == "__main__":
    main()
