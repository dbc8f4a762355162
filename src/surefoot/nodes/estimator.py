"""Publishes odometry and transforms from the velocity filter."""

import numpy as np
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry

from surefoot.estimation.learned import LearnedVelocity
from surefoot.estimation.odometry import Odometer
from surefoot.nodes import messages
from surefoot.nodes.base import RELIABLE, run_node
from surefoot.nodes.bundles import BundleFollower
from surefoot.nodes.robot_node import RobotNode
from surefoot.nodes.transforms import Transforms
from surefoot.policy.bundle import BundleFiles
from surefoot.robots.state import RobotState

# Orientation and its rate are the IMU's own. These are assumed, and not estimated.
_ORIENTATION_VARIANCE = (1e-3, 1e-3, 1e-2)
_GYRO_VARIANCE = (1e-3, 1e-3, 1e-3)


def _prepare(files: BundleFiles) -> LearnedVelocity | None:
    return LearnedVelocity(files.spec, files.network("estimator")) if files.spec.estimator else None


class EstimatorNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("estimator")
        self._odometer = Odometer(self.robot)
        self._transforms = Transforms(self, self.robot)
        self._message = Odometry(child_frame_id=messages.BASE_FRAME)
        self._message.header.frame_id = messages.ODOM_FRAME
        self._publisher = self.create_publisher(Odometry, "odom", RELIABLE)
        self._bundles = BundleFollower(self, "estimator", _prepare)
        self.follow_status()
        self.follow_state(self._on_state, gives_way=True)

    def _on_state(self, stamp: Time, state: RobotState) -> None:
        odometer, prepared = self._odometer, self._bundles.prepared
        # A network knows only the motion of the policy that it was trained with.
        odometer.learned = prepared.get(self._bundles.active) if self.status.policy_drives else None
        for learned in prepared.values():
            if learned and learned is not odometer.learned:
                learned.observe(state)
        odometer.update(state)

        message = self._message
        message.header.stamp = stamp
        messages.set_odometry(
            message, odometer.position, odometer.orientation, odometer.filter.velocity, state.angular_velocity[0]
        )
        message.pose.covariance[::7] = np.concatenate([odometer.position_variance, _ORIENTATION_VARIANCE])
        message.twist.covariance[::7] = np.concatenate([odometer.filter.variance, _GYRO_VARIANCE])
        self._publisher.publish(message)
        self._transforms.publish(stamp, odometer.position, odometer.orientation, state.joint_position)

    def diagnose(self) -> tuple[str, dict[str, object]]:
        return "", {"measurement": "learned" if self._odometer.learned else "leg kinematics"}


def main() -> None:
    run_node(EstimatorNode)


if __name__ == "__main__":
    main()
