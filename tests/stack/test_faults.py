import signal
import time
from ipaddress import ip_address

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

import psutil

from tests.stack.test_swap import walker


def walking(stack):
    assert stack.until_running().travel(2, walker(stack)) > 0.5
    return stack


def assert_comes_to_a_stand(stack):
    stack.pass_time(3, walker(stack))
    assert abs(stack.travel(1, walker(stack))) < 0.1
    assert stack.status["mode"] == "stopping"
    assert stack.worst_tilt < 0.6


def test_an_imported_fallback_takes_over_from_a_killed_policy(launch, hiking, unitree):
    stack = walking(launch(policy=hiking.path, fallback=unitree.path))
    stack.signal("policy", signal.SIGKILL)
    stack.wait(lambda: stack.status["on_fallback"], 1)
    assert_comes_to_a_stand(stack)


def test_the_shipped_fallback_takes_over_when_no_state_reaches_the_policy(launch):
    stack = walking(launch())
    stack.signal("proprioception", signal.SIGKILL)
    stack.wait(lambda: stack.status["on_fallback"], 1)
    assert_comes_to_a_stand(stack)


def test_with_no_fallback_a_killed_policy_damps(launch):
    stack = walking(launch(fallback="none"))
    stack.signal("policy", signal.SIGKILL)
    stack.wait(lambda: stack.status["mode"] == "damping", 1)
    assert stack.status["reason"] == "the policy stopped answering"


def test_without_depth_the_robot_stops_and_stays_up(launch):
    stack = walking(launch())
    stack.signal("depth", signal.SIGKILL)
    stack.wait(lambda: "depth" in stack.status["reason"], 1)
    assert_comes_to_a_stand(stack)
    assert not stack.status["on_fallback"]
    assert not stack.call("arm").success


def test_a_slow_machine_slows_simulated_time(launch):
    stack = walking(launch())
    for node in ("policy", "depth", "proprioception", "simulator"):
        stack.signal(node, signal.SIGSTOP)
        time.sleep(0.6)
        stack.signal(node, signal.SIGCONT)
        stack.pass_time(0.5, walker(stack))
    stack.pass_time(1.5, walker(stack))
    assert stack.status["mode"] == "running"
    assert stack.diagnostics["simulator"]["missed_ticks"] == "0"


def test_nodes_do_not_outlive_a_killed_launcher(launch):
    stack = launch().until_running()
    nodes = psutil.Process(stack.process.pid).children()
    stack.process.kill()
    stack.process.wait()
    assert len(nodes) == 6
    assert all(node.status() == psutil.STATUS_ZOMBIE for node in psutil.wait_procs(nodes, 15)[1])


def test_nodes_stay_on_loopback_and_share_no_memory_that_a_suspended_reader_could_block(launch):
    stack = launch().until_running()
    for node in psutil.Process(stack.process.pid).children():
        assert not [area.path for area in node.memory_maps() if area.path.startswith("/dev/shm")]
        bound = {ip_address(socket.laddr.ip) for socket in node.net_connections("udp")}
        assert {str(address) for address in bound if not address.is_multicast} == {"127.0.0.1"}
    assert "WARN" not in stack.log
