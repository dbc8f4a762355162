"""The arguments of the launch files, checked before any node starts."""

import re
from collections.abc import Mapping
from typing import Annotated, Literal, TypeVar

import numpy as np
from pydantic import Field

from surefoot.bags.destination import KEEP_FREE_MB, bag_folder, check_folder
from surefoot.control.joystick import load_joystick_map
from surefoot.control.supervisor import check_fallback
from surefoot.errors import SurefootError
from surefoot.hardware import realsense, sdk
from surefoot.hardware.calibration import load_calibration
from surefoot.policy.bundle import Bundle, load_bundle
from surefoot.robots import ROBOTS, Robot, get_robot
from surefoot.settings import Settings, unknown, validate

BAD_INPUT_EXIT = 2
_NAME = r"[A-Za-z_]\w*"
Domain = Annotated[int, Field(ge=0, le=232, description="of Unitree's DDS topics")]
_FROM_ROBOT = {"speed": "speed_m_s", "course": "demo_course"}  # what `auto` stands for
A = TypeVar("A", bound="Arguments")


def check_robot(bundle: Bundle, robot: Robot) -> Bundle:
    if bundle.spec.robot != robot.name:
        raise SurefootError(
            f"{bundle.spec.name} is a policy for the {bundle.spec.robot}, and this robot is a {robot.name}"
        )
    return bundle


def _choose(name: str, default: str | None) -> str | None:
    return {"auto": default, "none": None}.get(name.lower(), name)


def load_policy(name: str, robot: Robot) -> Bundle | None:
    chosen = _choose(name, robot.default_policy)
    return None if chosen is None else check_robot(load_bundle(chosen), robot)


def load_fallback(name: str, robot: Robot) -> Bundle | None:
    if (chosen := _choose(name, robot.fallback_policy)) is None:
        return None
    bundle = check_robot(load_bundle(chosen), robot)
    check_fallback(bundle)
    return bundle


def check_camera(name: str) -> str:
    if name not in ("realsense", "none") and not re.fullmatch(f"(/{_NAME})+", name):
        raise SurefootError(f"the camera is realsense, none, or a namespace like /camera/camera, and not {name!r}")
    return name


class Arguments(Settings):
    robot: str = Field("g1", description=", ".join(ROBOTS))
    namespace: str = Field("", pattern=f"^(/?{_NAME}(/{_NAME})*)?$", description="for all nodes and topics")

    @classmethod
    def parse(cls: type[A], given: Mapping[str, object]) -> A:
        """Opens everything that the nodes will, so that a mistake is one short message."""
        if strangers := [name for name in given if name not in cls.model_fields]:
            raise SurefootError(unknown("launch argument", strangers[0], cls.model_fields))
        robot = get_robot(str(given.get("robot", cls.model_fields["robot"].default)))
        own = {
            name: getattr(robot, field)
            for name, field in _FROM_ROBOT.items()
            if name in cls.model_fields and str(given.get(name, "auto")).lower() == "auto"
        }
        arguments = validate(cls, {**given, **own}, "launch argument")
        arguments.check(robot)
        return arguments

    def check(self, robot: Robot) -> None:
        pass


class StackArguments(Arguments):
    policy: str = Field("auto", description="a shipped name, a bundle's folder, or auto for the robot's default")
    fallback: str = Field("auto", description="the blind policy that takes over if the policy node fails; or none")
    speed: float = Field(gt=0, description="towards a goal, in m/s; auto is the robot's own")
    joystick: str = Field("xbox", description="xbox, playstation, unitree, or a YAML file")
    record: bool = Field(False, description="write the run to a bag")
    bag: str = Field("auto", min_length=1, description="the bag's new folder; auto is one in ~/surefoot_bags")
    raw_depth: bool = Field(False, description="record the camera's own images too")
    split_mb: int = Field(512, ge=1, description="the size at which the bag begins a new file")
    keep_free_mb: int = Field(KEEP_FREE_MB, ge=0, description="recording stops when no more than this is free")

    @property
    def chosen_policy(self) -> str | None:
        return _choose(self.policy, get_robot(self.robot).default_policy)

    def check(self, robot: Robot) -> None:
        super().check(robot)
        load_joystick_map(self.joystick)
        load_policy(self.policy, robot)
        load_fallback(self.fallback, robot)
        if self.record:
            check_folder(bag_folder(self.bag, robot.name), self.keep_free_mb)
        elif self.raw_depth or self.bag.lower() != "auto":
            raise SurefootError("bag:= and raw_depth:= need record:=true")


class WorldArguments(Arguments):
    course: str = Field(description="a name with parameters, or a YAML file; auto is the robot's demo")
    condition: str = Field("sensors", description="noise and disturbances")
    seed: int = Field(0, ge=0, lt=2**63, description="for the course and the noise")
    viewer: bool = Field(False, description="serve the browser page on 127.0.0.1")
    port: int = Field(8080, ge=1, le=65535, description="the page's port, or the next free one")

    def check(self, robot: Robot) -> None:
        # Imported here because the onboard nodes use this module, and have no use for the simulator.
        from surefoot.sim.conditions import get_condition
        from surefoot.terrain.catalog import plan_course

        super().check(robot)
        plan_course(self.course).build(np.random.default_rng(self.seed), 0.0)
        get_condition(self.condition).faults.motors(robot)


class SimArguments(StackArguments, WorldArguments):
    joy: bool = Field(False, description="start ROS's joy_node")
    arm: bool = Field(True, description="stand up without waiting for /arm")
    guide: bool = Field(False, description="walk the course, until anyone else gives a command")
    report: str = Field("", description="with guide: write the run's figures to this file, and exit")
    pace: float = Field(1.0, gt=0, le=1000, description="simulated seconds per second, at most")

    def check(self, robot: Robot) -> None:
        if not self.chosen_policy:
            raise SurefootError(f"a simulation needs a policy for the {robot.name}. Name one with policy:=.")
        super().check(robot)
        if self.report and not self.guide:
            raise SurefootError("report:= needs guide:=true")


class StandInArguments(WorldArguments):
    domain: Domain = 0
    variant: int = Field(5, ge=0, le=255, description="the G1's mode_machine")
    lockstep: bool = Field(False, description="wait for a stack that is launched with use_sim_time:=true")

    def check(self, robot: Robot) -> None:
        robot.require_sdk()
        super().check(robot)
        sdk.check_libraries()


class OnboardArguments(StackArguments):
    interface: str = Field("", description="the network interface that leads to the robot; it must be named")
    domain: Domain = 0
    dry_run: bool = Field(False, description="run everything, and send nothing to the robot")
    camera: str = Field("realsense", description="realsense, none, or another driver's namespace, like /camera/camera")
    serial: str = Field("", description="of the RealSense, if several are connected")
    calibration: str = Field("auto", description="a file, none, or auto for the one that `calibrate` wrote")
    policies: str = Field("", description="others to swap among by remote, with commas between")
    joystick: str = Field("unitree", description="the remote's map: unitree, or a YAML file")
    discovery: Literal["local", "open"] = Field("local", description="open lets other machines command the robot")
    connect_timeout: float = Field(15.0, gt=0, description="seconds to wait for the robot's state")
    use_sim_time: bool = Field(False, description="follow a stand-in robot that has lockstep:=true")

    @property
    def other_policies(self) -> list[str]:
        return [name.strip() for name in self.policies.split(",") if name.strip()]

    def check(self, robot: Robot) -> None:
        robot.require_sdk()
        sdk.check_interface(self.interface)
        super().check(robot)
        load_calibration(self.calibration, robot)
        bundles = [load_policy(name, robot) for name in (self.policy, *self.other_policies)]
        if check_camera(self.camera) == "none" and any(bundle and bundle.spec.camera for bundle in bundles):
            raise SurefootError("camera:=none needs blind policies")
        sdk.check_libraries()
        if self.camera == "realsense" and self.chosen_policy:
            realsense.load_library()
