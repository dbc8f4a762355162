"""The processes that a launch file starts."""

import os
import sys
from collections.abc import Mapping
from typing import Any

from ament_index_python import PackageNotFoundError, get_package_prefix
from launch.actions import OpaqueFunction, SetEnvironmentVariable, Shutdown, UnsetEnvironmentVariable
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext
from surefoot.errors import SurefootError
from surefoot.share import share_dir
from surefoot.stack.arguments import BAD_INPUT_EXIT, SimArguments
from surefoot.stack.environment import LAUNCHER_PID, NETWORK_SETTINGS, loopback_settings

# Each node has one core's work at most, and these libraries' idle threads spin.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")


def _node(name: str, namespace: str, parameters: Mapping[str, object], essential: bool = False) -> Node:
    """The others go on when a node dies, as on a robot, unless it is essential or refused its settings."""

    def on_exit(event: Any, context: LaunchContext) -> list[Any]:
        if context.is_shutdown or not (essential or event.returncode == BAD_INPUT_EXIT):
            return []

        def fail(_: LaunchContext) -> None:
            raise SurefootError(f"the {name} node exited with code {event.returncode}")

        return [OpaqueFunction(function=fail) if event.returncode else Shutdown()]

    if (share_dir().parents[1] / f"lib/surefoot/{name}_node").exists():
        program = {"package": "surefoot", "executable": f"{name}_node"}  # built by colcon
    else:
        program = {"executable": sys.executable, "arguments": ["-m", f"surefoot.nodes.{name}"]}  # type: ignore[dict-item]
    return Node(
        **program,
        exec_name=name,
        namespace=namespace,
        parameters=[{key: ParameterValue(value, value_type=type(value)) for key, value in parameters.items()}],
        remappings=[("/clock", "clock")],
        additional_env=_ONE_THREAD,
        output={"both": "screen"} if name != "viewer" else {"stderr": "screen", "stdout": "log"},
        on_exit=on_exit,
    )


def _joy_node(namespace: str) -> Node:
    try:
        get_package_prefix("joy")
    except PackageNotFoundError:
        raise SurefootError(
            "joy:=true needs ROS's joy package. Install it: sudo apt install ros-$ROS_DISTRO-joy"
        ) from None
    # Repeating matters: the commander takes a silent pad for a released one.
    return Node(package="joy", executable="joy_node", namespace=namespace, parameters=[{"autorepeat_rate": 20.0}])


def sim_processes(arguments: SimArguments, context: LaunchContext) -> list[Any]:
    given, namespace = arguments.model_dump(), arguments.namespace

    def node(name: str, *keys: str, **more: object) -> Node:
        parameters = {key: given[key] for key in keys} | more | {"use_sim_time": name != "simulator"}
        return _node(name, namespace, parameters, essential=name == "simulator")

    return [
        *(UnsetEnvironmentVariable(name) for name in NETWORK_SETTINGS),
        *(SetEnvironmentVariable(*item) for item in loopback_settings(context.environment).items()),
        # Launch leaves its nodes running when it is killed.
        SetEnvironmentVariable(LAUNCHER_PID, str(os.getpid())),
        *([_joy_node(namespace)] if arguments.joy else []),
        node(
            "simulator", "robot", "fallback", "course", "condition", "seed", "speed", "arm", "guide", "report", "pace"
        ),
        node("proprioception", "robot"),
        node("depth"),
        node("estimator", "robot"),
        node("commander", "robot", "joystick", goal_speed=arguments.speed),
        node("policy", "robot", "policy"),
        *([node("viewer", "robot", "course", "seed", "port")] if arguments.viewer else []),
    ]
