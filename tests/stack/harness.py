"""Starts a launch file as a user would, and watches it through DDS on loopback."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import psutil
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from nav_msgs.msg import Odometry
from rclpy.executors import SingleThreadedExecutor
from std_msgs.msg import String
from std_srvs.srv import Trigger

from surefoot import unpacking
from surefoot.geometry import tilt_of
from surefoot.nodes.base import LATCHED, NEWEST, RELIABLE

STUCK_S = int(os.environ.get("STUCK_S", 120))  # on the wall clock; every other deadline is in simulated time


def free_domain():
    return 100 - os.getpid() % 20


class Stack:
    file = "sim.launch.py"

    def __init__(self, log, **arguments):
        self._log, self.domain = log, free_domain()
        self.env = dict(os.environ, ROS_DOMAIN_ID=str(self.domain))
        self.process = self.start(self.file, {"course": "flat:length=100"} | arguments)
        self._context = rclpy.Context()
        rclpy.init(context=self._context, domain_id=self.domain)
        self.node = rclpy.create_node("probe", context=self._context, namespace=arguments.get("namespace"))
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self.time_s, self.worst_tilt, self.latest, self.diagnostics = 0.0, 0.0, {}, {}
        self._publishers, self._clients = {}, {}
        self.node.create_subscription(Odometry, "sim/ground_truth", self._on_truth, NEWEST)
        self.node.create_subscription(DiagnosticArray, "diagnostics", self._on_diagnostics, RELIABLE)
        for topic in ("supervisor/status", "commander/status", "policy/bundles"):
            self.watch(String, topic, LATCHED)

    def start(self, file, arguments):
        command = [sys.executable, "-m", "surefoot", "launch", file]
        command += [f"{name}:={value}" for name, value in arguments.items()]
        with self._log.open("a") as log:
            return subprocess.Popen(command, env=self.env, stdout=log, stderr=log)

    def _on_truth(self, message):
        self.time_s = unpacking.seconds_of(message.header.stamp)
        self.pose = unpacking.get_planar_pose(message.pose.pose)
        self.height = message.pose.pose.position.z
        self.worst_tilt = max(self.worst_tilt, tilt_of(unpacking.get_quaternion(message.pose.pose.orientation)))

    def _on_diagnostics(self, message):
        for status in message.status:
            values = {item.key: item.value for item in status.values}
            self.diagnostics[status.name.rpartition("/")[2]] = values | {"message": status.message}

    def watch(self, kind, topic, qos=NEWEST):
        self.node.create_subscription(kind, topic, lambda message: self.latest.update({topic: message}), qos)

    def announced(self, topic):
        return json.loads(self.latest[topic].data) if topic in self.latest else {}

    @property
    def status(self):
        return self.announced("supervisor/status")

    @property
    def log(self):
        return self._log.read_text()

    def wait(self, condition, within_s=None, each=None):
        started_s, wall_s, sent_s = self.time_s, time.monotonic(), -1.0
        while not condition():
            assert self.process.poll() is None, self.log
            assert time.monotonic() - wall_s < STUCK_S, self.log
            assert within_s is None or self.time_s - started_s <= within_s, self.log
            if each and self.time_s - sent_s > 0.05:
                sent_s = self.time_s
                each()
            self._executor.spin_once(0.05)

    def catch_up(self):
        """Each spin takes one message, so older news than the clock's may still be waiting."""
        for _ in range(2 * len(list(self.node.subscriptions))):
            self._executor.spin_once(0)

    def pass_time(self, seconds, each=None):
        until_s = self.time_s + seconds
        self.wait(lambda: self.time_s >= until_s, each=each)

    def travel(self, seconds, each=None):
        """How far the robot gets along x."""
        x = self.pose[0]
        self.pass_time(seconds, each)
        return self.pose[0] - x

    def until_running(self):
        self.wait(lambda: self.status.get("mode") == "running" and self.time_s)
        self.pass_time(0.5)
        return self

    def publish(self, topic, message):
        if topic not in self._publishers:
            self._publishers[topic] = publisher = self.node.create_publisher(type(message), topic, RELIABLE)
            self.wait(publisher.get_subscription_count)
            self.pass_time(0.2)
        self._publishers[topic].publish(message)

    def call(self, service, kind=Trigger, **request):
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        client = self._clients[service]
        self.wait(client.service_is_ready)
        future = client.call_async(kind.Request(**request))
        self.wait(future.done)
        return future.result()

    def set_parameter(self, node, name, value, each=None):
        """Through the real ros2 command line. Returns what it prints."""
        command = [sys.executable, "-m", "surefoot", "ros2", "param", "set", "--no-daemon", "--spin-time", "3"]
        command += [node, name, str(value)]
        with subprocess.Popen(
            command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as cli:
            self.wait(lambda: cli.poll() is not None, each=each)
            return cli.stdout.read()

    def pid(self, node):
        return int(re.findall(rf"\[{node}-\d+\]: process started with pid \[(\d+)", self.log)[-1])

    def signal(self, node, number):
        os.kill(self.pid(node), number)

    @contextmanager
    def suspended(self, *nodes):
        for node in nodes:
            self.signal(node, signal.SIGSTOP)
        try:
            yield
        finally:
            for node in nodes:
                self.signal(node, signal.SIGCONT)

    def close(self):
        """Ctrl-C. Returns the processes that were left behind."""
        self._executor.shutdown()
        self.node.destroy_node()
        rclpy.shutdown(context=self._context)
        if self.process.poll() is not None:
            return []
        children = psutil.Process(self.process.pid).children(recursive=True)
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(60)
        finally:
            self.process.kill()
            left = psutil.wait_procs(children, 5)[1]
            for child in left:
                child.kill()
        return left
