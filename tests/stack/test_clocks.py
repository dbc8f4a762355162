import time

import pytest

rclpy = pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

from builtin_interfaces.msg import Time  # noqa: E402
from rclpy.serialization import serialize_message  # noqa: E402

from surefoot.nodes import messages  # noqa: E402
from surefoot.nodes.robot_node import RobotNode  # noqa: E402
from tests.stack.harness import free_domain  # noqa: E402
from tests.support import make_state  # noqa: E402


def test_on_a_robot_time_is_monotonic_whatever_the_stamps_say(monkeypatch):
    rclpy.init(args=[], domain_id=free_domain())
    try:
        node, times = RobotNode("clocks"), []
        node.follow_state(lambda _stamp, state: times.append(state.time_s))
        receive = list(node.subscriptions)[-1].callback
        monkeypatch.setattr(time, "monotonic", lambda: 50.0)
        for wall_s, stamp in (
            (7200.0, messages.stamp_of(7199.99)),
            (7200.0, Time()),
            (3600.0, messages.stamp_of(7200.0)),  # the clock was stepped back while the message travelled
            (10800.0, messages.stamp_of(7200.0)),  # and forward: this one is dropped
            (10800.0, messages.stamp_of(10799.99)),
        ):
            monkeypatch.setattr(time, "time", lambda wall_s=wall_s: wall_s)
            receive(serialize_message(messages.pack_state(stamp, node.robot, make_state())))
    finally:
        monkeypatch.undo()
        rclpy.shutdown()
    assert times == pytest.approx([49.99, 50.0, 50.0, 49.99])
