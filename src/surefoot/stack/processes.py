"""The processes that a launch file starts."""

import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ament_index_python import PackageNotFoundError, get_package_prefix
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    LogInfo,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
    UnsetEnvironmentVariable,
)
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from surefoot.bags.destination import bag_folder
from surefoot.errors import SurefootError
from surefoot.share import share_dir
from surefoot.stack.arguments import (
    BAD_INPUT_EXIT,
    A,
    Arguments,
    OnboardArguments,
    SimArguments,
    StackArguments,
    StandInArguments,
    WorldArguments,
)
from surefoot.stack.environment import LAUNCHER_PID, NETWORK_SETTINGS, URGENT, loopback_settings, transport_settings

# Each node has one core's work at most, and these libraries' idle threads spin.
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")
LINGER_S = 3.0  # after Ctrl-C, for the policy to bring the robot to a stand
_FOR_EVER_S = "86400"
_RECORDER_LINGER_S = 120.0


def _node(
    name: str,
    namespace: str,
    parameters: Mapping[str, object],
    essential: bool = False,
    remappings: Sequence[tuple[str, str]] = (),
) -> Node:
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
        remappings=[("/clock", "clock"), *remappings],
        # The driver keeps the robot up for as long as it cannot be put down, and the recorder waits for it.
        **({"sigterm_timeout": _FOR_EVER_S, "sigkill_timeout": _FOR_EVER_S} if name in ("driver", "recorder") else {}),
        additional_env=_ONE_THREAD | {"MUJOCO_GL": "disable"},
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


def _set(settings: Mapping[str, str]) -> list[Any]:
    return [SetEnvironmentVariable(*item) for item in settings.items()]


def _stay_local(context: LaunchContext) -> list[Any]:
    settings = loopback_settings(context.environment) | transport_settings(context.environment)
    return [*map(UnsetEnvironmentVariable, NETWORK_SETTINGS), *_set(settings)]


def _pick(arguments: Arguments, *keys: str) -> dict[str, object]:
    return {key: getattr(arguments, key) for key in keys}


def _camera_topics(camera: str) -> list[tuple[str, str]]:
    topics = ("depth/image_rect_raw", "depth/camera_info") if camera.startswith("/") else ()
    return [(f"camera/{topic}", f"{camera}/{topic}") for topic in topics]


def _recorder(arguments: StackArguments, camera: str = "") -> list[Node]:
    own = {"bag": str(bag_folder(arguments.bag, arguments.robot)), "linger": _RECORDER_LINGER_S}
    parameters = _pick(arguments, "raw_depth", "split_mb", "keep_free_mb") | own
    return [_node("recorder", arguments.namespace, parameters, remappings=_camera_topics(camera))] * arguments.record


def _control_nodes(
    arguments: StackArguments, shared: Mapping[str, object], calibration: str = "none", camera: str = ""
) -> list[Node]:
    remappings = _camera_topics(camera)
    own: dict[str, dict[str, object]] = {
        "proprioception": {},
        "depth": {"calibration": calibration},
        "estimator": {},
        "commander": {"joystick": arguments.joystick, "goal_speed": arguments.speed},
        "policy": {"policy": arguments.chosen_policy},
    }
    return [
        _node(name, arguments.namespace, {"robot": arguments.robot, **shared, **settings}, remappings=remappings)
        for name, settings in own.items()
        if arguments.chosen_policy or name in ("proprioception", "estimator")
    ]


def _viewer(arguments: WorldArguments, simulated: bool) -> list[Node]:
    parameters = _pick(arguments, "robot", "course", "seed", "port") | {"use_sim_time": simulated}
    return [_node("viewer", arguments.namespace, parameters)] if arguments.viewer else []


def sim_processes(arguments: SimArguments, context: LaunchContext) -> list[Any]:
    keys = ("robot", "fallback", "course", "condition", "seed", "speed", "arm", "guide", "report", "pace")
    return [
        *_stay_local(context),
        LogInfo(msg=f"simulating on ROS_DOMAIN_ID={loopback_settings(context.environment)['ROS_DOMAIN_ID']}"),
        *([_joy_node(arguments.namespace)] if arguments.joy else []),
        *_recorder(arguments),
        _node("simulator", arguments.namespace, _pick(arguments, *keys), essential=True),
        *_control_nodes(arguments, {"use_sim_time": True}),
        *_viewer(arguments, True),
    ]


def stand_in_processes(arguments: StandInArguments, context: LaunchContext) -> list[Any]:
    parameters = _pick(arguments, "robot", "course", "condition", "seed", "domain", "variant", "lockstep")
    return [
        *_stay_local(context),
        *_viewer(arguments, arguments.lockstep),
        *([] if arguments.lockstep else [SetEnvironmentVariable(URGENT, "1")]),
        _node("stand_in", arguments.namespace, parameters, essential=True),
    ]


def onboard_processes(arguments: OnboardArguments, context: LaunchContext) -> list[Any]:
    domain = loopback_settings(context.environment)["ROS_DOMAIN_ID"]
    if arguments.discovery == "local":
        network, reach = _stay_local(context), "this machine only"
    else:
        network = _set({"ROS_DOMAIN_ID": domain})
        reach = "the network, which can command the robot"
    keys = ("robot", "fallback", "interface", "domain", "dry_run", "calibration", "connect_timeout", "use_sim_time")
    cycle = ",".join(filter(None, [arguments.chosen_policy, *arguments.other_policies]))
    shared = {"use_sim_time": arguments.use_sim_time, "linger": LINGER_S}
    has_camera = arguments.camera == "realsense" and arguments.chosen_policy
    return [
        *network,
        *_recorder(arguments, arguments.camera),  # first, so that it gets no priority
        *([] if arguments.use_sim_time else [SetEnvironmentVariable(URGENT, "1")]),
        LogInfo(msg=f"ROS_DOMAIN_ID={domain} is open to {reach}"),
        _node("driver", arguments.namespace, _pick(arguments, *keys) | {"policies": cycle}, essential=True),
        *([_node("camera", arguments.namespace, shared | {"serial": arguments.serial})] if has_camera else []),
        *_control_nodes(arguments, shared, arguments.calibration, arguments.camera),
    ]


def describe(kind: type[A], processes: Callable[[A, LaunchContext], list[Any]]) -> LaunchDescription:
    def start(context: LaunchContext) -> list[GroupAction]:
        arguments = kind.parse({name: context.launch_configurations[name] for name in kind.model_fields})
        # Launch leaves its nodes running when it is killed.
        return [GroupAction([SetEnvironmentVariable(LAUNCHER_PID, str(os.getpid())), *processes(arguments, context)])]

    declared = [
        DeclareLaunchArgument(
            name, default_value="auto" if field.is_required() else str(field.default), description=field.description
        )
        for name, field in kind.model_fields.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])
