"""Checks before a run. Each returns what it found, or raises an error that holds the remedy."""

import importlib.util
import os
import shutil
import socket
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from surefoot.errors import SurefootError
from surefoot.hardware import sdk, survey
from surefoot.hardware.calibration import Calibration
from surefoot.hardware.camera_check import CameraCheck
from surefoot.hardware.factory import Factory
from surefoot.hardware.priority import hurry
from surefoot.hardware.reading import Reading
from surefoot.hardware.realsense import explain
from surefoot.hardware.unitree import StateReader
from surefoot.hardware.variants import absent_joints, check_joints
from surefoot.policy.bundle import Bundle
from surefoot.policy.spec import Camera
from surefoot.robots import Robot

MIN_STATE_HZ = 100  # the remote's emergency stop rides on the state
MAX_INFERENCE_S = 0.008
MIN_DISK_GB = 2
_SAMPLE_S = 1.5
_SOCKET_BYTES = 4_194_304  # as the DDS profiles ask


def check_socket_size(pixels: int, asked_bytes: int = _SOCKET_BYTES) -> None:
    """An image of 2 bytes a pixel must fit, with its packets' overhead."""
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, asked_bytes)
        if 3 * pixels > probe.getsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF):
            raise SurefootError(f"sockets lose images this large. Run: sudo sysctl net.core.rmem_max={_SOCKET_BYTES}")


@dataclass
class Doctor:
    robot: Robot
    interface: str
    domain: int
    bundle: Bundle | None
    calibration: Calibration
    open_camera: Callable[[], survey.Source] | None

    def examine(self) -> list[dict[str, Any]]:
        """A check whose ground another has already failed to find is skipped."""
        plan: list[tuple[str, Callable[[], str], tuple[str, ...]]] = [
            ("ros", self._ros, ()),
            ("libraries", self._libraries, ()),
            ("interface", self._interface, ()),
            ("state", self._state, ("libraries", "interface")),
            ("variant", self._variant, ("state",)),
            ("motors", self._motors, ("state",)),
            ("controller", self._controller, ("state",)),
            *([("camera", self._camera, ())] if self.open_camera else []),
            *([("camera pose", self._camera_pose, ("camera", "state"))] if self.open_camera else []),
            *([("inference", self._inference, ())] if self.bundle else []),
            ("priority", self._priority, ()),
            ("disk", self._disk, ()),
        ]
        results: dict[str, tuple[str, str]] = {}
        for name, check, needs in plan:
            try:
                unmet = [need for need in needs if results[need][0] != "ok"]
                results[name] = ("skipped", f"it needs: {unmet[0]}") if unmet else ("ok", check())
            except SurefootError as error:
                results[name] = "failed", str(error)
        return [{"check": name, "result": result, "detail": detail} for name, (result, detail) in results.items()]

    @cached_property
    def _states(self) -> StateReader:
        return StateReader(self.robot, self.interface, self.domain)

    @cached_property
    def _readings(self) -> list[Reading]:
        return survey.listen(self._states, _SAMPLE_S)

    @cached_property
    def _view(self) -> Camera:
        return (self.bundle and self.bundle.spec.camera) or survey.plain_camera(self.robot)

    @cached_property
    def _images(self) -> CameraCheck:
        assert self.open_camera is not None
        source = self.open_camera()
        images = survey.watch(source, self.robot, self._view, self.calibration, _SAMPLE_S)
        if (usb := getattr(source, "usb", "")).startswith("2"):
            raise SurefootError(explain("", usb))
        self._lens = source.read(survey.CONNECT_S).intrinsics
        return images

    def _ros(self) -> str:
        distro = os.environ.get("ROS_DISTRO", "")
        if importlib.util.find_spec("rclpy") is None or distro not in ("humble", "jazzy"):
            raise SurefootError(f"ROS 2 is {distro or 'not sourced'}. Source Humble or Jazzy, or use the container.")
        return f"{distro}, on Python {sys.version.split()[0]}"

    def _libraries(self) -> str:
        others = (f"{name} {version(name)}" for name in ("numpy", "onnxruntime", "mujoco"))
        return ", ".join([f"cyclonedds {sdk.check_libraries()}", *others])

    def _interface(self) -> str:
        sdk.check_interface(self.interface)
        return self.interface

    def _state(self) -> str:
        survey.mean_state(self._readings, self.robot, self.calibration)
        if (rate_hz := len(self._readings) / _SAMPLE_S) < MIN_STATE_HZ:
            raise SurefootError(
                f"state arrives at {rate_hz:.0f} Hz, and {MIN_STATE_HZ} is needed. Use a cable, and free the CPU."
            )
        return f"read at {rate_hz:.0f} Hz"

    def _variant(self) -> str:
        variant = self._readings[-1].variant
        absent = absent_joints(self.robot, variant)
        if self.bundle:
            check_joints(self.bundle.spec, variant)
        return f"{self.robot.name} with {len(self.robot.joints) - len(absent)} joints"

    def _motors(self) -> str:
        reading = self._readings[-1]
        if strain := reading.strain(self.robot, severe=False):
            raise SurefootError(f"{strain}. Let the robot cool, or charge it.")
        battery = "not reported" if reading.battery_percent is None else f"{reading.battery_percent}%"
        return f"hottest casing {reading.casing_c.max()} C, battery {battery}"

    def _controller(self) -> str:
        if mode := Factory(self.robot, self.interface, self.domain).mode():
            return f"the factory controller ({mode}) is on, and arming will release it"
        if self._states.saw_command():
            raise SurefootError("another program writes motor commands. Stop it, on this and the robot's computers.")
        return "the motors are free"

    def _camera(self) -> str:
        images = self._images  # first, as it finds the lens
        check_socket_size(self._lens.width * self._lens.height)
        timing = images.check_timing(time.monotonic(), self._view)
        return f"{self._lens.width}x{self._lens.height} at {timing}"

    def _camera_pose(self) -> str:
        return self._images.check_pose(survey.mean_state(self._readings, self.robot, self.calibration), self._view)

    def _inference(self) -> str:
        assert self.bundle is not None
        network, times = self.bundle.policy, []
        inputs = {name: np.zeros(shape, np.float32) for name, shape in network.inputs.items()}
        for _ in range(50):
            started = time.perf_counter()
            network(inputs)
            times.append(time.perf_counter() - started)
        found = f"{self.bundle.spec.name} takes {median(times) * 1e3:.2f} ms"
        if median(times) > MAX_INFERENCE_S:
            raise SurefootError(f"{found}, and {MAX_INFERENCE_S * 1e3:g} is the most. On a Jetson: sudo jetson_clocks")
        return found

    def _priority(self) -> str:
        with ThreadPoolExecutor(1) as thread:  # so that this program keeps its own
            if not thread.submit(lambda: hurry(False) and hurry(True)).result():
                raise SurefootError(
                    "other programs can crowd the control loop out. Add the lines `USER - rtprio 50` and "
                    "`USER - nice -20` to /etc/security/limits.conf, and log in again."
                )
        return "the control loop may run in real time"

    def _disk(self) -> str:
        found = f"{(free_gb := shutil.disk_usage(Path.home()).free / 1e9):.0f} GB free in the home folder"
        if free_gb < MIN_DISK_GB:
            raise SurefootError(f"{found}. Free {MIN_DISK_GB} GB for logs.")
        return found
