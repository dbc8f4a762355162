"""The driver on a real rs.pipeline, which plays what a software device recorded."""

import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from sensor_msgs.msg import CameraInfo, Image

from surefoot import unpacking
from surefoot.errors import SurefootError
from surefoot.hardware.realsense import RealSense, load_library
from surefoot.perception.depth import Intrinsics

pytestmark = pytest.mark.heavy
LENS = Intrinsics(480, 270, 241.5, 242.0, 239.25, 134.5)
RAMP = np.tile(np.arange(480, dtype=np.uint16) * 10, (270, 1))


def record(path, unit_m, rate_hz=60, frames=30, age_s=0.0):
    rs = load_library()
    device = rs.software_device()
    sensor, lens, stream = device.add_sensor("Stereo Module"), rs.intrinsics(), rs.video_stream()
    lens.width, lens.height, lens.fx, lens.fy, lens.ppx, lens.ppy = vars(LENS).values()
    stream.type, stream.fmt, stream.index, stream.uid = rs.stream.depth, rs.format.z16, 0, 0
    stream.width, stream.height, stream.fps, stream.bpp, stream.intrinsics = 480, 270, rate_hz, 2, lens
    profile = sensor.add_video_stream(stream)
    sensor.add_read_only_option(rs.option.depth_units, unit_m)
    recorder = rs.recorder(str(path), device)
    recorded = recorder.query_sensors()[0]
    recorded.open(recorded.get_stream_profiles()[0])
    recorded.start(lambda _: None)
    for number in range(frames):
        frame = rs.software_video_frame()
        frame.pixels, frame.stride, frame.bpp, frame.depth_units = RAMP + np.uint16(number > 0), 960, 2, unit_m
        frame.timestamp, frame.domain = (time.time() - age_s) * 1000, rs.timestamp_domain.global_time
        frame.frame_number, frame.profile = number, profile.as_video_stream_profile()
        sensor.on_video_frame(frame)
        time.sleep(1 / rate_hz)
    recorded.stop()
    recorded.close()
    return str(path)


@pytest.mark.parametrize("unit_m", [0.001, 0.0001, 0.002])
def test_images_come_in_millimetres_with_their_lens(tmp_path, unit_m):
    camera = RealSense(recording=record(tmp_path / "a.db3", unit_m))
    shot = camera.read(20)
    assert shot.intrinsics == LENS
    assert shot.image.dtype == np.uint16
    np.testing.assert_allclose(shot.image, RAMP * (unit_m * 1000), atol=2.5)
    camera.close()


def test_the_age_is_from_capture_unless_the_wall_clock_was_stepped(tmp_path, monkeypatch):
    before_s = time.time()
    camera = RealSense(recording=record(tmp_path / "a.db3", 0.001, frames=8))
    after_s = time.time()
    monkeypatch.setattr("surefoot.hardware.realsense._PLAUSIBLE_AGE_S", 100.0)
    age_s = camera.read(20).age_s
    assert before_s - 0.01 < time.time() - age_s < after_s + 0.1
    camera.close()
    assert RealSense(recording=record(tmp_path / "b.db3", 0.001, age_s=3600)).read(20).age_s < 0.1


def test_it_says_when_images_stop_and_then_opens_the_camera_again(tmp_path):
    camera = RealSense(recording=record(tmp_path / "a.db3", 0.001))
    camera.read(20)
    with pytest.raises(SurefootError, match="stopped sending"):
        while True:
            camera.read(0.5)
    assert camera.read(20).intrinsics == LENS
    camera.close()


def test_another_mode_or_no_camera_is_refused(tmp_path):
    with pytest.raises(SurefootError, match="cannot play"):
        RealSense(recording=record(tmp_path / "a.db3", 0.001, rate_hz=30, frames=3)).read(1)
    with pytest.raises(SurefootError, match="RealSense"):
        RealSense(serial="000").read(1)


def test_the_node_publishes_through_a_reconnection(rehearse, tmp_path):
    run = rehearse(robot="go2")
    command = [sys.executable, "-m", "surefoot.nodes.camera", "--ros-args", "-r", "__ns:=/head"]
    command += ["-p", f"recording:={record(tmp_path / 'a.db3', 0.001)}"]
    run.watch(Image, "head/camera/depth/image_rect_raw")
    run.watch(CameraInfo, "head/camera/depth/camera_info")
    with subprocess.Popen(command, env=run.env, stderr=subprocess.PIPE, text=True) as node:
        try:
            run.wait(lambda: {"head/camera/depth/image_rect_raw", "head/camera/depth/camera_info"} <= set(run.latest))
            assert "stopped sending" in node.stderr.readline()
            first = run.latest["head/camera/depth/image_rect_raw"]
            newer_s = time.time()
            run.wait(
                lambda: unpacking.seconds_of(run.latest["head/camera/depth/image_rect_raw"].header.stamp) > newer_s
            )
        finally:
            node.send_signal(signal.SIGINT)
    assert node.returncode == 0
    np.testing.assert_allclose(unpacking.unpack_image(first), RAMP, atol=1)
    assert unpacking.unpack_camera_info(run.latest["head/camera/depth/camera_info"]) == LENS
