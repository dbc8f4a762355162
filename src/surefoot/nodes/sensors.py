"""Publishes a robot's sensors on the standard topics."""

from builtin_interfaces.msg import Time
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, Imu, JointState
from std_msgs.msg import Float64MultiArray

from surefoot.geometry import Array
from surefoot.nodes import messages
from surefoot.nodes.base import RELIABLE
from surefoot.perception.depth import Intrinsics
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, MotorCommand, RobotState


class StatePublisher:
    def __init__(self, node: Node, robot: Robot) -> None:
        self._joints = (node.create_publisher(JointState, "joint_states", RELIABLE), JointState(name=robot.joint_names))
        self._imus = [(node.create_publisher(Imu, imu.topic, RELIABLE), Imu()) for imu in robot.imus]
        self._held = node.create_publisher(Float64MultiArray, "motor_targets", RELIABLE)
        for imu, (_, message) in zip(robot.imus, self._imus, strict=True):
            message.header.frame_id = imu.frame

    def publish(self, stamp: Time, state: RobotState, torque: Array, held: JointTargets | None) -> None:
        """`held` is what the motors had been told when the state was measured."""
        joints = self._joints[1]
        joints.position, joints.velocity, joints.effort = map(
            messages.doubles, (state.joint_position, state.joint_velocity, torque)
        )
        for index, (_, imu) in enumerate(self._imus):
            messages.set_quaternion(imu.orientation, state.orientation[index])
            messages.set_vector(imu.angular_velocity, state.angular_velocity[index])
            messages.set_vector(imu.linear_acceleration, state.acceleration[index])
        for publisher, message in (*self._imus, self._joints):
            message.header.stamp = stamp
            publisher.publish(message)
        if held and self._held.get_subscription_count():
            self._held.publish(messages.pack_motor_command(stamp, MotorCommand(0.0, "", held)))


class CameraPublisher:
    def __init__(self, node: Node, intrinsics: Intrinsics) -> None:
        self._info = messages.pack_camera_info(intrinsics)
        self._infos = node.create_publisher(CameraInfo, "camera/depth/camera_info", RELIABLE)
        self._images = node.create_publisher(Image, "camera/depth/image_rect_raw", RELIABLE)

    def publish(self, stamp: Time, pixels: Array) -> None:
        self._info.header.stamp = stamp
        self._infos.publish(self._info)
        self._images.publish(messages.pack_image(stamp, pixels))
