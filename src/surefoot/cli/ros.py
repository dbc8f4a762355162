"""The commands demo, launch and ros2."""

import contextlib
import json
import os
import sys
import tempfile
from argparse import Namespace
from pathlib import Path

from surefoot.commandline import print_figures
from surefoot.errors import SurefootError
from surefoot.settings import unknown
from surefoot.share import share_dir
from surefoot.stack.environment import on_loopback, require_ros, transport_settings

SIM_LAUNCH = "sim.launch.py"


def _find(file: str) -> Path:
    shipped = {path.name: path for path in (share_dir() / "launch").glob("*.launch.py")}
    path = shipped.get(file, Path(file)).resolve()
    if not path.is_file():
        raise SurefootError(unknown("launch file", file, shipped))
    return path


def _launch(path: Path, arguments: dict[str, str]) -> int:
    from launch.actions import IncludeLaunchDescription
    from launch.launch_description_sources import AnyLaunchDescriptionSource

    from launch import LaunchDescription, LaunchService
    from surefoot.stack.arguments import Arguments, OnboardArguments, SimArguments, StandInArguments

    kinds: dict[str, type[Arguments]] = {
        SIM_LAUNCH: SimArguments,
        "onboard.launch.py": OnboardArguments,
        "stand_in.launch.py": StandInArguments,
    }
    if path.name in kinds and path == _find(path.name):
        # The launch file checks too, but cannot tell a misspelt argument from one meant for another file.
        kinds[path.name].parse(arguments)
        on_loopback(os.environ)
    # Ctrl-C may reach this process alone, so launch must pass it on to the nodes.
    service = LaunchService(noninteractive=True)
    source = AnyLaunchDescriptionSource(str(path))
    service.include_launch_description(
        LaunchDescription([IncludeLaunchDescription(source, launch_arguments=list(arguments.items()))])
    )
    return int(service.run())


def launch(args: Namespace) -> int:
    require_ros()
    path = _find(args.file)
    if args.show_args:
        from launch.launch_description_sources import get_launch_description_from_any_launch_file as describe

        declared = describe(str(path)).get_launch_arguments()
        defaults = ["".join(getattr(part, "text", "...") for part in item.default_value or ()) for item in declared]
        print_figures(
            {f"{item.name}:={default}": item.description for item, default in zip(declared, defaults, strict=True)},
            False,
        )
        return 0
    if malformed := [item for item in args.arguments if ":=" not in item]:
        raise SurefootError(f"write launch arguments as name:=value, and not {malformed[0]!r}")
    return _launch(path, dict(item.split(":=", 1) for item in args.arguments))


def demo(args: Namespace) -> int:
    require_ros()
    keys = ("robot", "policy", "course", "condition", "speed", "seed", "port")
    arguments = {key: str(getattr(args, key)) for key in keys if getattr(args, key) is not None} | {"guide": "true"}
    arguments |= {"record": "true", "bag": args.record} if args.record is not None else {}
    if not (args.headless or args.json):
        return _launch(_find(SIM_LAUNCH), arguments | {"viewer": "true"})
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        with contextlib.redirect_stdout(sys.stderr):
            _launch(_find(SIM_LAUNCH), arguments | {"report": str(report), "viewer": str(not args.headless)})
        if not report.exists():
            raise SurefootError("the stack stopped before the course was over")
        figures = json.loads(report.read_text())
    print_figures(figures, args.json)
    return 0 if figures["finished"] else 1


def ros2(args: Namespace) -> int:
    require_ros()
    program = "import sys; from ros2cli.cli import main; sys.argv[0] = 'ros2'; sys.exit(main())"
    environment = on_loopback(os.environ) | transport_settings(os.environ)
    os.execve(sys.executable, [sys.executable, "-c", program, *args.arguments], environment)
