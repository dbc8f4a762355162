"""The arguments of sim.launch.py, checked before any node starts."""

from collections.abc import Mapping

import numpy as np
from pydantic import Field

from surefoot.control.goal import DEFAULT_SPEED_M_S
from surefoot.control.joystick import load_joystick_map
from surefoot.control.supervisor import check_fallback
from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle, load_bundle, shipped_policies
from surefoot.robots import Robot, get_robot
from surefoot.settings import Settings, unknown, validate

BAD_INPUT_EXIT = 2


class SimArguments(Settings):
    robot: str = Field("g1", description="the robot")
    policy: str = Field("auto", description="a shipped name, a bundle's folder, or auto for the robot's default")
    fallback: str = Field("auto", description="the blind policy that takes over if the policy node fails; or none")
    course: str = Field("trail", description="a name with parameters, or a YAML file")
    condition: str = Field("sensors", description="noise and disturbances")
    seed: int = Field(0, ge=0, lt=2**63, description="for the course and the noise")
    speed: float = Field(DEFAULT_SPEED_M_S, gt=0, description="towards a goal, in m/s")
    joystick: str = Field("xbox", description="xbox, playstation, unitree, or a YAML file")
    joy: bool = Field(False, description="start ROS's joy_node")
    viewer: bool = Field(False, description="serve the browser page on 127.0.0.1")
    port: int = Field(8080, ge=1, le=65535, description="the page's port, or the next free one")
    arm: bool = Field(True, description="stand up without waiting for /arm")
    guide: bool = Field(False, description="walk the course, until anyone else gives a command")
    report: str = Field("", description="with guide: write the run's figures to this file, and exit")
    pace: float = Field(1.0, gt=0, le=1000, description="simulated seconds per second, at most")
    namespace: str = Field("", pattern=r"^(/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*)?$", description="for all nodes and topics")


def check_robot(bundle: Bundle, robot: Robot) -> Bundle:
    if bundle.spec.robot != robot.name:
        raise SurefootError(
            f"{bundle.spec.name} is a policy for the {bundle.spec.robot}, and this robot is a {robot.name}"
        )
    return bundle


def load_fallback(name: str, robot: Robot) -> Bundle | None:
    if name.lower() == "none" or (name == "auto" and robot.fallback_policy not in shipped_policies()):
        return None
    bundle = check_robot(load_bundle(robot.fallback_policy if name == "auto" else name), robot)
    check_fallback(bundle)
    return bundle


def check_sim_arguments(given: Mapping[str, object]) -> SimArguments:
    """Opens everything that the nodes will, so that a mistake is one short message."""
    # Imported here because the onboard nodes use this module, and have no use for the simulator.
    from surefoot.sim.conditions import get_condition
    from surefoot.terrain.catalog import plan_course

    if strangers := [name for name in given if name not in SimArguments.model_fields]:
        raise SurefootError(unknown("launch argument", strangers[0], SimArguments.model_fields))
    arguments = validate(SimArguments, given, "launch argument")
    robot = get_robot(arguments.robot)
    plan_course(arguments.course).build(np.random.default_rng(arguments.seed), 0.0)
    get_condition(arguments.condition)
    load_joystick_map(arguments.joystick)
    if arguments.policy == "auto":
        arguments = arguments.model_copy(update={"policy": robot.default_policy})
    check_robot(load_bundle(arguments.policy), robot)
    load_fallback(arguments.fallback, robot)
    if arguments.report and not arguments.guide:
        raise SurefootError("report:= needs guide:=true")
    return arguments
