import array

import numpy as np
import pytest

pytest.importorskip("rclpy", reason="needs ROS 2: run the tests with ./run test")

from sensor_msgs.msg import CameraInfo, Image

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.nodes import messages
from surefoot.robots import G1
from surefoot.robots.state import JointTargets, MotorCommand


@pytest.mark.parametrize(("encoding", "kind"), [("16UC1", "<u2"), ("16UC1", ">u2"), ("32FC1", "<f4")])
def test_padded_rows_and_byte_order(encoding, kind):
    padded = np.arange(24).reshape(4, 6).astype(kind)
    image = Image(height=4, width=5, encoding=encoding, is_bigendian=int(kind[0] == ">"), step=padded.strides[0])
    image.data = array.array("B", padded.tobytes())
    assert (unpacking.unpack_image(image) == padded[:, :5]).all()


def test_what_is_not_depth_is_refused():
    with pytest.raises(SurefootError, match="from 1 to 4096 pixels"):
        unpacking.unpack_image(Image(encoding="16UC1", width=5000, height=10))
    with pytest.raises(SurefootError, match="rgb8"):
        unpacking.unpack_image(Image(encoding="rgb8"))
    with pytest.raises(SurefootError, match="too short"):
        unpacking.unpack_image(Image(encoding="16UC1", height=2, width=2, step=4))
    with pytest.raises(SurefootError, match="not calibrated"):
        unpacking.unpack_camera_info(CameraInfo())


def test_a_motor_command_travels_whole():
    values = np.random.default_rng(0).random((3, 29))
    packed = messages.pack_motor_command(messages.stamp_of(1.5), MotorCommand(0, "abc", JointTargets(*values), "why"))
    command = unpacking.unpack_motor_command(packed, G1)
    assert (command.state_time_s, command.bundle_hash, command.objection) == (1.5, "abc", "why")
    assert (np.array(list(vars(command.targets).values())) == values).all()
    packed.data = packed.data[:-1]
    with pytest.raises(SurefootError, match="wrong layout"):
        unpacking.unpack_motor_command(packed, G1)
