"""A RealSense's depth stream."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot.errors import SurefootError, brief
from surefoot.geometry import Array
from surefoot.perception.depth import Intrinsics

WIDTH, HEIGHT, RATE_HZ = 480, 270, 60
_PLAUSIBLE_AGE_S = 0.5
_USUAL_AGE_S = 0.025


@dataclass(frozen=True)
class Shot:
    age_s: float  # since it was captured
    image: Array  # whole millimetres or float metres
    intrinsics: Intrinsics


def load_library() -> Any:
    try:
        import pyrealsense2
    except ImportError as error:
        raise SurefootError(
            f"pyrealsense2 does not load ({brief(error)}). Install it: sudo apt install libusb-1.0-0 && pip install "
            "pyrealsense2"
        ) from None
    return pyrealsense2


def choose(serial: str, connected: Collection[str]) -> str:
    if not connected:
        raise SurefootError("no RealSense is connected. Check its cable, and in a container, that /dev is shared.")
    if serial and serial not in connected:
        raise SurefootError(f"no RealSense has the serial number {serial}. Connected: {', '.join(connected)}.")
    if not serial and len(connected) > 1:
        # Another camera on the robot would show the policy the wrong ground.
        raise SurefootError(f"several RealSenses are connected. Name one's serial number: {', '.join(connected)}.")
    return serial or next(iter(connected))


def explain(problem: str, usb: str) -> str:
    """librealsense's reasons for not starting, as a cause and a remedy."""
    if "busy" in problem.lower():
        return "another program is using the RealSense. Stop it: `sudo fuser -v /dev/video*` names it."
    if "permission" in problem.lower() or "power state" in problem.lower():
        return "this user may not open the RealSense. Install librealsense's udev rules, and plug it in again."
    if usb.startswith("2"):
        return "the RealSense is on USB 2, which is too slow to rely on. Use a USB 3 port and cable."
    return f"the RealSense does not give {WIDTH}x{HEIGHT} depth at {RATE_HZ} Hz: {problem}"


class RealSense:
    """It opens the camera when it is first read, and again after any failure."""

    def __init__(self, serial: str = "", recording: str = "") -> None:
        self._rs, self._serial, self._recording = load_library(), serial, recording
        self._pipeline: Any = None
        self.usb = ""

    def _info(self, device: Any, name: str) -> str:
        key = getattr(self._rs.camera_info, name)
        return str(device.get_info(key)) if device.supports(key) else ""

    def _open(self) -> None:
        rs = self._rs
        config, pipeline = rs.config(), rs.pipeline()
        if self._recording:
            config.enable_device_from_file(self._recording, repeat_playback=False)
        else:
            connected = self._connected()
            serial = choose(self._serial, connected)
            self.usb = connected[serial]
            config.enable_device(serial)
        config.enable_stream(rs.stream.depth, WIDTH, HEIGHT, rs.format.z16, RATE_HZ)
        profile = pipeline.start(config)
        self._pipeline = pipeline
        self._millimetres = 1000 * profile.get_device().first_depth_sensor().get_depth_scale()
        lens = profile.get_stream(rs.stream.depth).as_video_stream_profile().get_intrinsics()
        self._intrinsics = Intrinsics(lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy)

    def _connected(self) -> dict[str, str]:
        return {
            self._info(device, "serial_number"): self._info(device, "usb_type_descriptor")
            for device in self._rs.context().query_devices()
        }

    def read(self, timeout_s: float) -> Shot:
        try:
            if not self._pipeline:
                self._open()
            arrived, frames = self._pipeline.try_wait_for_frames(round(timeout_s * 1000))
        except RuntimeError as error:
            self.close()
            if self._recording:
                raise SurefootError(f"cannot play {self._recording}: {brief(error)}") from None
            raise SurefootError(explain(brief(error), self.usb)) from None
        if not arrived:
            self.close()
            raise SurefootError("the RealSense stopped sending images. Check its cable.")
        frame = frames.get_depth_frame()
        image = np.asanyarray(frame.get_data())
        if abs(self._millimetres - 1) > 1e-4:
            image = (image * np.float32(self._millimetres) + 0.5).clip(max=65535).astype(np.uint16)
        # librealsense maps the camera's clock to the wall clock, and takes seconds to follow when that is stepped.
        age_s = time.time() - frame.get_timestamp() / 1000
        return Shot(age_s if 0 <= age_s < _PLAUSIBLE_AGE_S else _USUAL_AGE_S, image, self._intrinsics)

    def close(self) -> None:
        pipeline, self._pipeline = self._pipeline, None
        try:
            if pipeline:
                pipeline.stop()
        except RuntimeError:
            pass  # it was unplugged
