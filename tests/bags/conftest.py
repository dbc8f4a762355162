import pytest


@pytest.fixture(scope="session")
def record(tmp_path_factory):
    pytest.importorskip("rclpy", reason="needs ROS 2's messages: run the tests with ./run test")
    from benchmarks.recording import record

    return lambda *args, **options: record(tmp_path_factory.mktemp("bag") / "run", *args, **options)


@pytest.fixture(scope="session")
def g1_bag(record):
    return record(seconds=9, split_mb=1.5)


@pytest.fixture(scope="session")
def go2_bag(record):
    return record("go2-parkour", "hurdles:difficulty=0.3", seconds=9, split_mb=1.8)
