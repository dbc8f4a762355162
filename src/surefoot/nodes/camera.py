"""Publishes a RealSense's depth, and opens it again whenever it is lost."""

import time

from surefoot.errors import SurefootError
from surefoot.hardware.realsense import RealSense
from surefoot.nodes import messages
from surefoot.nodes.base import StackNode, run_node
from surefoot.nodes.sensors import CameraPublisher
from surefoot.perception.depth import Intrinsics

_FRAME_TIMEOUT_S = 2.0  # the first image after a start takes most of a second
_RETRY_S = 0.5
_SERVE_EVERY = 6  # images


class CameraNode(StackNode):
    def __init__(self) -> None:
        super().__init__("camera")
        serial = self.setting("serial", "", "needed if several are connected")
        self._camera = RealSense(serial, self.setting("recording", "", "a librealsense file to play in its place"))
        self._publishers_by_lens: dict[Intrinsics, CameraPublisher] = {}
        self._count, self._problem = 0, ""

    def run(self) -> None:
        spinner = self.make_spinner()
        while self.running:
            try:
                self._pass_on_an_image()
                self._problem = ""
            except SurefootError as error:
                self._problem = str(error)
                self.complain(self._problem)
            if self._problem or self._count % _SERVE_EVERY == 0:
                spinner.spin_once(_RETRY_S if self._problem else 0.0)
            self.housekeep()
        self._camera.close()

    def _pass_on_an_image(self) -> None:
        shot = self._camera.read(_FRAME_TIMEOUT_S)
        if shot.intrinsics not in self._publishers_by_lens:
            self._publishers_by_lens[shot.intrinsics] = CameraPublisher(self, shot.intrinsics)
        self._publishers_by_lens[shot.intrinsics].publish(messages.stamp_of(time.time() - shot.age_s), shot.image)
        self._count += 1

    def diagnose(self) -> tuple[str, dict[str, object]]:
        return self._problem, {"frames": self._count, "usb": self._camera.usb}


def main() -> None:
    run_node(CameraNode)


if __name__ == "__main__":
    main()
