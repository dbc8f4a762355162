"""onboard.launch.py against the stand-in robot, through the real SDK on loopback."""

import contextlib
import signal
import subprocess
import sys

import psutil
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import Joy
from std_msgs.msg import String

from surefoot.hardware.remote import Remote
from surefoot.nodes.base import LATCHED
from tests.stack.harness import Stack, free_domain

UNITREE_DOMAIN = free_domain() - 30
STALLED_VIEWER = """
import os, signal, rclpy
from sensor_msgs.msg import Image, JointState
from std_msgs.msg import Float64MultiArray
rclpy.init()
node, heard = rclpy.create_node("stalled"), set()
topics = {"joint_states": JointState, "motor_command": Float64MultiArray, "depth/policy_image": Image}
for topic, kind in topics.items():
    node.create_subscription(kind, topic, lambda _, topic=topic: heard.add(topic), 10)
while len(heard) < len(topics):
    rclpy.spin_once(node)
os.kill(os.getpid(), signal.SIGSTOP)
"""


class Rehearsal(Stack):
    """In lockstep unless told otherwise, so that a busy machine slows the run and changes nothing in it."""

    file = "stand_in.launch.py"

    def __init__(self, log, robot="g1", lockstep=True, **world):
        super().__init__(log, robot=robot, lockstep=lockstep, domain=UNITREE_DOMAIN, **world)
        self.onboard, self._onboard_processes, self._viewer = None, [], None
        self._shared = {"robot": robot, "interface": "lo", "domain": UNITREE_DOMAIN, "use_sim_time": lockstep}
        for topic in ("stand_in/status", "guard/status"):
            self.watch(String, topic, LATCHED)

    def launch(self, **arguments):
        defaults = {"camera": "/camera", "calibration": "none", "connect_timeout": 100}
        self.onboard = self.start("onboard.launch.py", self._shared | defaults | arguments)
        nodes = (
            "driver",
            "estimator",
            *(() if arguments.get("policy") == "none" else ("policy", "depth", "commander")),
        )
        self.wait(lambda: set(nodes) <= set(self.diagnostics))
        self._onboard_processes = psutil.Process(self.onboard.pid).children(recursive=True)
        return self

    @property
    def robot(self):
        return self.announced("stand_in/status")

    @property
    def mode(self):
        return self.status.get("mode")

    def until(self, mode, within_s=None, each=None):
        self.wait(lambda: self.mode == mode, within_s, each)

    def set(self, **values):
        parameters = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        results = self.call("stand_in/set_parameters", SetParameters, parameters=parameters).results
        assert all(result.successful for result in results), results

    def press(self, buttons):
        if "stand_in/remote" in self._publishers:
            self.publish("stand_in/remote", Joy(axes=Remote().axes, buttons=Remote().buttons))
        self.set(press=buttons)
        self.catch_up()
        self.pass_time(0.4)
        self.catch_up()

    def press_until(self, buttons, mode):
        """Time waits for a node only once it has answered, so a driver that has just started can miss a press."""
        started_s = self.time_s
        while self.mode != mode:
            assert self.time_s - started_s < 60, self.log
            self.press(buttons)

    def sticks(self, forward=0.6, turn=0.0):
        def hold():
            remote = Remote((0.0, -turn, 0.0, forward), frozenset({"L1"}))
            self.publish("stand_in/remote", Joy(axes=remote.axes, buttons=remote.buttons))

        return hold

    def refusal(self, words):
        """Arming is refused, and soon for this reason."""
        self.pass_time(1.2)  # the driver judges the camera by its last second
        started_s = self.time_s
        while words not in (answer := self.call("arm")).message:
            assert not answer.success, answer
            assert self.time_s - started_s < 30, answer
            self.pass_time(0.3)
        assert not answer.success
        return answer.message

    def arm(self, mode):
        """By remote, as often as it takes while nodes are still starting."""
        started_s = self.time_s
        while self.mode != mode:
            assert self.time_s - started_s < 60, self.log
            if self.mode != "standing_up":
                self.press("R1+Start")
            self.pass_time(0.6)
        return self

    def walk(self):
        self.arm("standing").arm("running")
        assert self.travel(2, self.sticks()) > 0.5
        self.worst_tilt = 0.0
        return self

    def stall_a_viewer(self):
        """A reliable subscriber to the control path's topics, which freezes."""
        self._viewer = subprocess.Popen([sys.executable, "-c", STALLED_VIEWER], env=self.env)
        return lambda: psutil.Process(self._viewer.pid).status() == psutil.STATUS_STOPPED

    def close(self):
        if self._viewer:
            self._viewer.kill()
            self._viewer.wait()
        if self.onboard:
            # Ctrl-C is tested on its own. It would take ten seconds here.
            self.onboard.kill()
            self.onboard.wait()
            for process in self._onboard_processes:
                with contextlib.suppress(psutil.NoSuchProcess):
                    for member in (*process.children(), process):
                        member.send_signal(signal.SIGKILL)
        return super().close()
