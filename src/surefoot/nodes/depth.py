"""Turns each camera image into the policy's, in a process of its own."""

import numpy as np
from sensor_msgs.msg import CameraInfo, Image
from std_msgs.msg import Float64MultiArray

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.hardware.calibration import load_calibration
from surefoot.nodes import messages
from surefoot.nodes.base import NEWEST, RELIABLE, STREAM, Announcer, run_node
from surefoot.nodes.bundles import BundleFollower
from surefoot.nodes.robot_node import RobotNode
from surefoot.perception.depth import MIN_VALID_FRACTION, DepthFrame, Intrinsics, preparer_for
from surefoot.perception.frozen import RepeatDetector
from surefoot.policy.bundle import BundleFiles
from surefoot.policy.spec import Camera

_NO_IMAGE = DepthFrame(0.0, np.zeros((0, 0), np.float32), 1.0, np.zeros((0, 0)))


class DepthNode(RobotNode):
    def __init__(self) -> None:
        super().__init__("depth")
        calibration = load_calibration(self.setting("calibration", "none", "a file, auto or none"), self.robot)
        self._rpy_error = calibration.camera_rpy_error_rad
        Announcer(self, "depth/calibration").set({"rpy_error_rad": self._rpy_error})
        self._source: Intrinsics | None = None
        self._repeats = RepeatDetector()
        self._count = self._counted = 0
        self._valid_fraction = 1.0
        self._frames = self.create_publisher(Float64MultiArray, "depth/frames", RELIABLE)
        self._shown = self.create_publisher(Image, "depth/policy_image", RELIABLE)
        self._bundles = BundleFollower(self, "depth", self._prepare)
        self.subscribe(CameraInfo, "camera/depth/camera_info", self._on_info, NEWEST)
        self.subscribe(Image, "camera/depth/image_rect_raw", self._on_image, STREAM)

    def _prepare(self, files: BundleFiles) -> Camera | None:
        if files.spec.camera and self._source:
            preparer_for(files.spec.camera, self._source, self._rpy_error)
        return files.spec.camera

    def _on_info(self, message: CameraInfo) -> None:
        self._source = unpacking.unpack_camera_info(message)

    def _on_image(self, message: Image) -> None:
        source, stamp, image = self._source, message.header.stamp, unpacking.unpack_image(message)
        if source is None:
            return
        if image.shape != (source.height, source.width):
            raise SurefootError(
                f"the image is {message.width}x{message.height}, but camera_info says {source.width}x{source.height}"
            )
        if self._repeats.is_repeat(image):
            raise SurefootError("the camera repeats one frame")
        self._count += 1
        for bundle_hash, camera in self._bundles.prepared.items():
            # A blind policy gets an empty frame, which tells the simulator that this node keeps up.
            frame = preparer_for(camera, source, self._rpy_error)(0.0, image) if camera else _NO_IMAGE
            self._frames.publish(messages.pack_frame(stamp, bundle_hash, frame))
            if bundle_hash == self._bundles.active:
                self._valid_fraction = frame.valid_fraction
                if camera and self._shown.get_subscription_count():
                    self._shown.publish(messages.pack_image(stamp, frame.image))

    def diagnose(self) -> tuple[str, dict[str, object]]:
        problem = "" if self._valid_fraction >= MIN_VALID_FRACTION else "most of the image is holes"
        if self._count == self._counted:
            problem = "no usable images" if self._source else "no camera_info"
        self._counted = self._count
        return problem, {"frames": self._count, "valid_fraction": round(self._valid_fraction, 3)}


def main() -> None:
    run_node(DepthNode)


if __name__ == "__main__":
    main()
