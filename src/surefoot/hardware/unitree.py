"""The low-level topics of the G1 (unitree_hg) and the Go2 (unitree_go)."""

import math
import time
from typing import Any

import numpy as np

from surefoot.errors import SurefootError
from surefoot.hardware.reading import Reading
from surefoot.hardware.remote import Remote
from surefoot.hardware.sdk import Reader, connect, make_writer, message_type, new_message
from surefoot.hardware.variants import absent_joints
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, RobotState

STATE_TOPIC, COMMAND_TOPIC = "rt/lowstate", "rt/lowcmd"
TORSO_TOPIC, BATTERY_TOPIC = "rt/secondary_imu", "rt/lf/bmsstate"
GO_HEADER, GO_LOW_LEVEL = [0xFE, 0xEF], 0xFF
IMU_TIMEOUT_S = 0.1


class StateReader:
    def __init__(self, robot: Robot, interface: str, domain: int) -> None:
        self._robot, self._where = robot, f"interface {interface}, DDS domain {domain}"
        participant, family = connect(interface, domain), robot.require_sdk().family
        self._states = Reader(participant, STATE_TOPIC, message_type(family, "LowState"))
        self._commands = Reader(participant, COMMAND_TOPIC, message_type(family, "LowCmd"))
        self._is_hg = family == "hg"
        if self._is_hg:
            self._torso = Reader(participant, TORSO_TOPIC, message_type(family, "IMUState"))
            self._battery = Reader(participant, BATTERY_TOPIC, message_type(family, "BmsState"))
        self._tick: int | None = None
        self._torso_imu, self._torso_s = None, -math.inf
        self._percent: int | None = None

    def first(self, timeout_s: float) -> Reading:
        if reading := self.wait(time.monotonic(), timeout_s):
            return reading
        raise SurefootError(
            f"no state came from a {self._robot.name} on {self._where} within {timeout_s:g} s. Check that it is "
            "switched on and is that model, and that this interface has an address in its subnet."
        )

    def wait(self, now_s: float, timeout_s: float) -> Reading | None:
        deadline_s = time.monotonic() + timeout_s
        while not (reading := self.read(now_s)) and time.monotonic() < deadline_s:
            time.sleep(0.0005)
        return reading

    def read(self, now_s: float) -> Reading | None:
        """The newest state, unless it has been read. One whose tick has not moved is no news."""
        message = self._states.take()
        if message is None or message.tick == self._tick:
            return None
        self._tick, motors = message.tick, message.motor_state[: len(self._robot.joints)]
        position, velocity, torque = np.array([(motor.q, motor.dq, motor.tau_est) for motor in motors]).T
        heat = np.array([motor.temperature for motor in motors]).reshape(len(motors), -1)
        imus, silent = [message.imu_state], ()
        if self._is_hg:
            imus, silent = self._add_torso(message.imu_state, now_s)
            if battery := self._battery.take():
                self._percent = battery.soc
        else:
            self._percent = message.bms_state.soc
        sensed = (np.array([getattr(imu, key) for imu in imus]) for key in ("quaternion", "gyroscope", "accelerometer"))
        return Reading(
            RobotState(now_s, position, velocity, *sensed),
            torque,
            heat[:, 0],
            heat[:, -1],
            self._percent,
            Remote.unpack(bytes(message.wireless_remote)),
            getattr(message, "mode_machine", 0),
            message.tick,
            silent,
        )

    def _add_torso(self, pelvis: Any, now_s: float) -> tuple[list[Any], Any]:
        if torso := self._torso.take():
            self._torso_imu, self._torso_s = torso, now_s
        # One that has never spoken reads as zeros, which is no valid state.
        torso = self._torso_imu or new_message("hg", "IMUState")
        return [pelvis, torso], (self._robot.imus[1].name,) if now_s - self._torso_s > IMU_TIMEOUT_S else ()

    def saw_command(self) -> bool:
        """Whether another program has written to the motors since the last call."""
        return self._commands.take() is not None


class MotorWriter:
    def __init__(self, robot: Robot, interface: str, domain: int, variant: int) -> None:
        participant, family = connect(interface, domain), robot.require_sdk().family
        from unitree_sdk2py.utils.crc import CRC

        self._crc, self._message = CRC(), new_message(family, "LowCmd")
        self._writer = make_writer(participant, COMMAND_TOPIC, type(self._message))
        if family == "hg":
            self._message.mode_pr, self._message.mode_machine = 0, variant  # 0: ankles and waist as pitch and roll
        else:
            self._message.head, self._message.level_flag = GO_HEADER, GO_LOW_LEVEL
        absent = absent_joints(robot, variant)
        self._present = [index for index, name in enumerate(robot.joint_names) if name not in absent]
        for index in self._present:
            self._message.motor_cmd[index].mode = 1

    def write(self, targets: JointTargets) -> None:
        message, values = self._message, np.column_stack([targets.position, targets.kp, targets.kd]).tolist()
        for index in self._present:
            motor = message.motor_cmd[index]
            motor.q, motor.kp, motor.kd = values[index]
        message.crc = self._crc.Crc(message)
        self._writer.write(message)
