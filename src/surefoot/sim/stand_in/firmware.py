"""The robot's side of Unitree's low-level topics. It is bound to loopback, and nothing can change that."""

from typing import Any

import numpy as np

from surefoot.geometry import Array
from surefoot.hardware import unitree
from surefoot.hardware.remote import Remote
from surefoot.hardware.sdk import Reader, connect, make_writer, message_type, new_message
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, RobotState
from surefoot.sim.stand_in.faults import FAULTY_MOTOR, Faults

LOOPBACK = "lo"
_ROOM_C = 35
_BATTERY_EVERY_MS = 100


class Firmware:
    """Like the real one, it holds its last command for as long as no other comes."""

    def __init__(self, robot: Robot, domain: int, variant: int) -> None:
        participant, family = connect(LOOPBACK, domain), robot.require_sdk().family
        from unitree_sdk2py.utils.crc import CRC

        self.faults = Faults()
        self.targets: JointTargets | None = None
        self.received = self.dropped = 0
        self._joints, self._is_hg, self._variant, self._crc = len(robot.joints), family == "hg", variant, CRC()
        self._state, self._idle = new_message(family, "LowState"), new_message(family, "LowCmd")
        self._states = make_writer(participant, unitree.STATE_TOPIC, type(self._state))
        self._commands = Reader(participant, unitree.COMMAND_TOPIC, message_type(family, "LowCmd"))
        self._rival = make_writer(participant, unitree.COMMAND_TOPIC, type(self._idle))
        if self._is_hg:
            self._state.mode_machine = variant
            self._torso, self._battery = new_message(family, "IMUState"), new_message(family, "BmsState")
            self._torsos = make_writer(participant, unitree.TORSO_TOPIC, type(self._torso))
            self._batteries = make_writer(participant, unitree.BATTERY_TOPIC, type(self._battery))

    def _offsets(self) -> Array:
        return (np.arange(self._joints) == FAULTY_MOTOR) * self.faults.joint_offset_rad

    def receive(self) -> bool:
        """Returns whether a command came, valid or not."""
        if (command := self._commands.take()) is None:
            return False
        self.received += 1
        if self._is_hg:
            is_meant = (command.mode_pr, command.mode_machine) == (0, self._variant)
        else:
            is_meant = (list(command.head), command.level_flag) == (unitree.GO_HEADER, unitree.GO_LOW_LEVEL)
        if not is_meant or command.crc != self._crc.Crc(command):
            self.dropped += 1
        elif not self.faults.deaf:
            motors = command.motor_cmd[: self._joints]
            mode, position, kp, kd = np.array([(motor.mode, motor.q, motor.kp, motor.kd) for motor in motors]).T
            self.targets = JointTargets(position - self._offsets(), kp * (mode == 1), kd * (mode == 1))
        return True

    def send_rival_command(self) -> None:
        self._rival.write(self._idle)

    def send(self, state: RobotState, torque: Array, remote: Remote) -> bool:
        """Returns whether it was news."""
        faults, message = self.faults, self._state
        if faults.state_lost:
            return False
        if not faults.tick_frozen:
            message.tick = (round(state.time_s * 1000) + faults.tick_offset_ms) % 2**32
            message.wireless_remote = list(remote.pack())
            self._fill_imu(message.imu_state, state, 0)
            rows = np.column_stack([state.joint_position + self._offsets(), state.joint_velocity, torque]).tolist()
            for index, (motor, row) in enumerate(zip(message.motor_state, rows, strict=False)):
                heat = faults.casing_c if index == FAULTY_MOTOR else _ROOM_C
                (motor.q, motor.dq, motor.tau_est), motor.temperature = row, [heat, heat] if self._is_hg else heat
        if not self._is_hg:
            message.bms_state.soc = faults.battery_percent
        else:
            if not faults.torso_imu_lost:
                self._torsos.write(self._fill_imu(self._torso, state, 1))
            if round(state.time_s * 1000) % _BATTERY_EVERY_MS == 0:
                self._battery.soc = faults.battery_percent
                self._batteries.write(self._battery)
        self._states.write(message)
        return not faults.tick_frozen

    def _fill_imu(self, imu: Any, state: RobotState, index: int) -> Any:
        imu.quaternion, imu.accelerometer = state.orientation[index].tolist(), state.acceleration[index].tolist()
        imu.gyroscope = (state.angular_velocity[index] + self.faults.gyro_bias_rad_s).tolist()
        return imu
