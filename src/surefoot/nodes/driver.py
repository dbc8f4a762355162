"""A Unitree robot behind the stack's topics, with the supervisor and the watchdog."""

import math
import sys
from collections import deque
from dataclasses import replace
from typing import Any

from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import BatteryState, Joy
from std_msgs.msg import Float64MultiArray
from std_srvs.srv import Trigger

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.hardware.calibration import load_calibration
from surefoot.hardware.driver import Driver, Motors
from surefoot.hardware.factory import Factory
from surefoot.hardware.ticker import Ticker
from surefoot.hardware.unitree import MotorWriter, StateReader
from surefoot.hardware.variants import check_joints
from surefoot.hardware.watchdog import Watchdog
from surefoot.nodes import bundles, messages
from surefoot.nodes.base import RELIABLE, STREAM, run_node
from surefoot.nodes.sensors import StatePublisher
from surefoot.nodes.supervised import SupervisedNode
from surefoot.policy.bundle import find_bundle
from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import MotorCommand
from surefoot.stack.environment import refuse_shared_memory

POLL_S = 0.01  # the remote's emergency stop is read this often
_SIMULATED_PATIENCE_S = 0.25


class DriverNode(SupervisedNode):
    def __init__(self) -> None:
        super().__init__("driver", can_run_dry=True)
        refuse_shared_memory()
        robot = self.robot
        where = self.setting("interface", "", "that leads to the robot"), self.setting("domain", 0, "the robot's own")
        if self.simulated and where[0] != "lo":
            raise SurefootError("use_sim_time is for the stand-in robot, on interface lo")
        calibration = load_calibration(self.setting("calibration", "auto", "a file, auto or none"), robot)
        self._policies = [name for name in self.setting("policies", "", "to swap among by remote").split(",") if name]
        self._paths, self._active_path = [str(find_bundle(name)) for name in self._policies], ""
        states = StateReader(robot, *where)
        first = states.first(self.setting("connect_timeout", 15.0, "seconds to wait for the robot"))
        if self.supervisor.fallback:
            check_joints(self.supervisor.fallback, first.variant)
        self._motors = None
        if not self.is_dry:
            writer = MotorWriter(robot, *where, first.variant)
            self._motors = Motors(
                writer, Watchdog(robot, *where, first.variant, self.simulated), Factory(robot, *where)
            )
        self._driver = Driver(robot, states, first, self._motors, self.supervisor, calibration, self.complain)
        self._ticker = Ticker()
        self._asked: deque[tuple[float, float]] = deque(maxlen=5)  # each state's stamp, and its time here
        self._sensors = StatePublisher(self, robot)
        self._joy = self.create_publisher(Joy, "joy", RELIABLE)
        self._battery = self.create_publisher(BatteryState, "battery_state", RELIABLE)
        self._swapper = self.create_client(SetParameters, "policy/set_parameters")
        self.subscribe(Float64MultiArray, "depth/frames", self._on_frame, STREAM)
        self.listen(bundles.TOPIC, lambda used: setattr(self, "_active_path", used[0]["path"]))
        self.create_service(Trigger, "release", self.serve(self._driver.release))
        self.get_logger().info(
            f"connected to a {robot.name} on {where[0]}. "
            + ("This is a dry run: nothing will reach the motors." if self.is_dry else "R1+Start arms it.")
        )

    def check_policy(self, spec: PolicySpec) -> None:
        check_joints(spec, self._driver.reading.variant)

    def arm(self, now_s: float) -> str:
        return self._driver.arm(now_s)

    def stop(self, now_s: float) -> str:
        return self._driver.stop(now_s)

    def sit(self, now_s: float) -> str:
        return self._driver.sit(now_s)

    def estop(self, now_s: float) -> str:
        return self._driver.estop(now_s)

    def shut_down(self) -> None:
        self._driver.is_closing = True

    def _on_frame(self, message: Float64MultiArray) -> None:
        stamp, bundle_hash, frame = unpacking.unpack_frame(message)
        if bundle_hash == self.bundles.active:
            frame = replace(frame, time_s=self.time_of(stamp))
            self._driver.camera.add(self.now_s(), frame)

    def on_motor_command(self, command: MotorCommand) -> None:
        """Only an answer to one of our own states counts, whatever the wall clock does."""
        for stamp_s, time_s in self._asked:
            if stamp_s == command.state_time_s:
                self._driver.answer(self.now_s(), replace(command, state_time_s=time_s))
        self._note_progress()

    def _note_progress(self) -> None:
        if self._driver.has_answered:
            self._ticker.finish(self.now_s())
        self.announce_status()

    def run(self) -> None:
        sys.setswitchinterval(0.0005)  # the SDK's and the swap's threads must not hold up a tick
        spinner, driver, ticker, polled_s = self.make_spinner(), self._driver, self._ticker, -math.inf
        while not (driver.is_closing and self.supervisor.status.at_rest):
            now_s = self.now_s()
            if ticker.start(now_s):
                polled_s = now_s
                self._tick(now_s)
            elif not self.simulated and now_s >= polled_s + POLL_S:
                polled_s = now_s
                driver.poll(now_s)
            if driver.has_answered:
                self.housekeep()
            spinner.spin_once(0.1 if self.simulated else min(ticker.due_s, polled_s + POLL_S) - self.now_s())
        self._note_progress()
        if self._motors:
            self._motors.watchdog.close()

    def _tick(self, now_s: float) -> None:
        driver, held = self._driver, self.supervisor.sent
        driver.policy = self.bundles.prepared.get(self.bundles.active)
        driver.poll(now_s, _SIMULATED_PATIENCE_S * self.simulated)
        stamp = messages.stamp_of(now_s) if self.simulated else self.get_clock().now().to_msg()
        if state := driver.tick(now_s):
            self._asked.append((unpacking.seconds_of(stamp), now_s))
            self._sensors.publish(stamp, state, driver.reading.torque, held)
            joy = Joy(axes=driver.reading.remote.axes, buttons=driver.reading.remote.buttons)
            joy.header.stamp = stamp
            self._joy.publish(joy)
        if driver.swap_asked:
            driver.swap_asked = False
            self._swap()
        self._note_progress()

    def _swap(self) -> None:
        if len(self._policies) < 2 or not self._swapper.service_is_ready():
            self.complain("cannot swap: name other policies with policies:=, and keep the policy node running")
            return
        following = self._paths.index(self._active_path) + 1 if self._active_path in self._paths else 0
        parameter = Parameter("policy", value=self._policies[following % len(self._policies)])
        # The policy node logs how it ends.
        self._swapper.call_async(SetParameters.Request(parameters=[parameter.to_parameter_msg()]))

    def diagnose(self) -> tuple[str, dict[str, object]]:
        driver, reading = self._driver, self._driver.reading
        if self.count_publishers("joint_states") > 1:
            self.complain(problem := "another robot or a simulation uses these topics")
            self.supervisor.stop(problem)
        if strain := reading.strain(self.robot, severe=False):
            self.complain(strain)
        if reading.battery_percent is not None:
            self._battery.publish(self._battery_state(reading.battery_percent))
        try:
            camera = driver.policy and driver.policy.camera
            depth = driver.camera.check_timing(self.now_s(), camera) if camera else "not needed"
        except SurefootError as error:
            depth = str(error)
            if self.status.upright:
                self.complain(depth)
        return self.status.reason, {
            "mode": self.status.mode.value,
            "on_fallback": self.status.on_fallback,
            "dry_run": self.is_dry,
            "hottest_casing_c": reading.casing_c.max(),
            "hottest_winding_c": reading.winding_c.max(),
            "depth": depth,
            **self._ticker.figures(),
        }

    def _battery_state(self, percent: int) -> Any:
        unknown = dict.fromkeys(
            ("voltage", "temperature", "current", "charge", "capacity", "design_capacity"), math.nan
        )
        message = BatteryState(percentage=percent / 100, present=True, **unknown)
        message.header.stamp = self.get_clock().now().to_msg()
        return message


def main() -> None:
    run_node(DriverNode, on_control_path=True)


if __name__ == "__main__":
    main()
