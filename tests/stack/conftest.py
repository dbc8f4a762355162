import pytest


@pytest.fixture
def launch(tmp_path):
    pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")
    from tests.stack.harness import Stack

    stacks = []

    def start(**arguments):
        stacks.append(Stack(tmp_path / "launch.log", **arguments))
        return stacks[-1]

    yield start
    for stack in stacks:
        assert not stack.close()
        assert "Traceback" not in stack.log
