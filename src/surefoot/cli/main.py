"""Parses the command line, and turns errors into short messages."""

import argparse
import importlib
import importlib.util
import os
import sys
from pathlib import Path

from surefoot.commandline import Parser, add_json, at_least, exit_with
from surefoot.errors import SurefootError
from surefoot.share import share_dir

POLICY = "a shipped name or a bundle's folder"
SPEED = "m/s (default: the robot's own)"
COURSE = "a name with parameters, like stairs_up:rise=0.2, or a YAML file"
# glibc would hand each large tensor back to the kernel, and fault it in again at the next step.
_KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def _parser() -> Parser:
    parser = Parser(prog="surefoot", description="Depth-camera locomotion for Unitree robots.")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, handler: str, summary: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        sub.set_defaults(handler=handler)
        return sub

    demo = command("demo", "ros:demo", "walk a course in simulation with the ROS 2 stack, and show it in a browser")
    demo.add_argument("--robot", help="g1, go2 or a1 (default: g1)")
    demo.add_argument("--policy", help=f"{POLICY} (default: the robot's own)")
    demo.add_argument("--course", help=f"{COURSE} (default: the robot's demo)")
    demo.add_argument("--condition", help="noise and disturbances (default: sensors)")
    demo.add_argument("--speed", type=float, help=SPEED)
    demo.add_argument("--seed", type=at_least(0))
    demo.add_argument("--port", type=at_least(1), help="of the page (default: 8080)")
    demo.add_argument("--headless", action="store_true", help="no page; exit 0 only if the course was finished")
    demo.add_argument("--record", metavar="BAG", help="write the run to this new folder")
    add_json(demo)

    launch = command("launch", "ros:launch", "start a launch file, as `ros2 launch surefoot` does")
    launch.add_argument("file", help="sim.launch.py, onboard.launch.py, stand_in.launch.py, or a path")
    launch.add_argument("arguments", nargs="*", metavar="name:=value")
    launch.add_argument("-s", "--show-args", action="store_true", help="list the file's arguments")
    command("ros2", "", "the ros2 command line, on the stack's domain")

    evaluate = command("eval", "policies:evaluate", "run many trials of a course, without ROS")
    evaluate.add_argument("--policy", required=True, help=POLICY)
    evaluate.add_argument("--course", required=True, help=COURSE)
    evaluate.add_argument("--condition", default="nominal", help="noise and disturbances (default: nominal)")
    evaluate.add_argument("--trials", type=at_least(1), default=20, help="default: 20")
    evaluate.add_argument("--seed", type=at_least(0), default=0)
    evaluate.add_argument("--speed", type=float, help=SPEED)
    add_json(evaluate)

    convert = command("import", "policies:convert", "convert another project's export to a bundle")
    convert.add_argument("source", type=Path, help="an InstinctLab or unitree_rl_lab folder, or a holosoma .onnx file")
    convert.add_argument("--out", type=Path, required=True, help="the bundle's folder")
    convert.add_argument("--force", action="store_true", help="replace another bundle that is there")
    add_json(convert)

    inspect = command("inspect", "policies:inspect", "check a bundle, and show what it expects")
    inspect.add_argument("policy", help=POLICY)
    add_json(inspect)

    doctor = command("doctor", "robot:doctor", "check the computer, the robot and the camera before a run")
    calibrate = command("calibrate", "robot:calibrate", "measure a robot that stands still on a level floor")
    for sub in (doctor, calibrate):
        sub.add_argument("--robot", default="g1", help="default: g1")
        sub.add_argument("--interface", default="", help="the network interface that leads to the robot")
        sub.add_argument(
            "--domain", type=int, choices=range(233), metavar="N", default=0, help="Unitree's (default: 0)"
        )
        sub.add_argument("--camera", default="realsense", help="realsense, none, or another driver's namespace")
        sub.add_argument("--serial", default="", help="of the RealSense, if several are connected")
        add_json(sub)
    doctor.add_argument("--policy", default="auto", help=f"{POLICY} (default: the robot's own)")
    doctor.add_argument("--calibration", default="auto", help="a file, or none (default: what `calibrate` wrote)")
    calibrate.add_argument("--out", default="auto", help="default: ~/.config/surefoot/ROBOT.yaml")

    report = command("report", "bags:report", "explain a recorded run, in one HTML page")
    replay = command("replay", "bags:replay", "run a bag's inputs through the control loop, and compare the actions")
    report.add_argument("--out", type=Path, help="the page (default: report.html in the bag's folder)")
    replay.add_argument("--view", action="store_true", help="then play the run in the browser")
    replay.add_argument("--port", type=int, choices=range(1, 2**16), metavar="N", default=8080, help="of that page")
    for sub, policy in ((report, "that ran, if the bag lacks it"), (replay, "default: the one that ran")):
        sub.add_argument("bag", type=Path, help="a bag's folder, or one .mcap or .db3 file")
        sub.add_argument("--policy", help=f"{POLICY} ({policy})")
        sub.add_argument("--namespace", help="of the robot, if the bag holds several")
        sub.add_argument("--csv", type=Path, help="also write a line for each state to this file")
        add_json(sub)

    command("train", "", "train a policy from a recipe")
    command("export", "", "write a training run's policy as a bundle")
    command("bench", "", "time our code beside plain implementations")
    return parser


def _run(argv: list[str]) -> int:
    if argv[:1] in (["train"], ["export"]):
        if importlib.util.find_spec("surefoot_training") is None:
            raise SurefootError(
                "training is a package of its own. Use ./run in a checkout, or there: pip install ./training"
            )
        command = [sys.executable, "-m", "surefoot_training", *argv]
        os.execve(sys.executable, command, _KEEP_MEMORY | dict(os.environ))
    if argv[:1] == ["bench"]:
        if not (share_dir() / "benchmarks").is_dir() or importlib.util.find_spec("surefoot_training") is None:
            raise SurefootError("the benchmarks are not installed with the package. Use ./run bench in a checkout.")
        paths = os.pathsep.join(filter(None, [str(share_dir()), os.environ.get("PYTHONPATH")]))
        command = [sys.executable, "-m", "benchmarks.speed", *argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONPATH": paths})
    # Threads gain nothing on arrays this small, and would fight the other workers for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if argv[:3] == ["ros2", "launch", "surefoot"]:
        argv = ["launch", *argv[3:]]
    if argv[:1] == ["ros2"]:
        args = argparse.Namespace(handler="ros:ros2", arguments=argv[1:])
    else:
        args = _parser().parse_args(argv or ["--help"])
    module, function = args.handler.split(":")
    return int(getattr(importlib.import_module(f"surefoot.cli.{module}"), function)(args) or 0)


def main() -> None:
    exit_with(lambda: _run(sys.argv[1:]))
