"""From a 480x270 frame to the policy's image."""

from itertools import product

import cv2
import numpy as np

from benchmarks.speed.figure import Figure, compare, median_ms
from surefoot.geometry import Array
from surefoot.perception.depth import DepthPreparer, Intrinsics
from surefoot.policy.bundle import load_bundle
from surefoot.policy.spec import Camera
from surefoot.robots import G1
from surefoot.sim.conditions import Condition
from surefoot.sim.world import World
from surefoot.terrain.catalog import plan_course

SOURCE = Intrinsics.from_fov(480, 270, G1.camera.fov_deg)
_BLOB_PIXELS = 16
_COURSES = ("stairs_up", "stairs_down", "platform", "gap", "small_boxes")


def plain_preparation(frame: Array, camera: Camera) -> Array:
    """As the Hiking authors describe theirs."""
    metres = cv2.resize(
        frame.astype(np.float32) * 0.001, (camera.width, camera.height), interpolation=cv2.INTER_NEAREST
    )
    (height, width), crop = camera.shape, camera.crop
    metres = metres[crop.top : crop.top + height, crop.left : crop.left + width]
    metres = cv2.inpaint(metres, (metres < 0.2).astype(np.uint8), 3, cv2.INPAINT_NS)
    metres = cv2.GaussianBlur(metres, (camera.blur_size,) * 2, camera.blur_sigma)
    (near, far), (low, high) = camera.range_m, camera.output_range
    return low + (high - low) * (metres.clip(near, far) - near) / (far - near)


def frames(count: int) -> tuple[list[Array], list[Array]]:
    """Views of obstacles in millimetres, whole and with a tenth of their pixels lost in blobs."""
    rng, whole, holed = np.random.default_rng(0), [], []
    for course, x in product(_COURSES, (0.4, 0.8, 1.2)):
        start = x, 0, rng.uniform(-0.3, 0.3)
        world = World(G1, plan_course(course).build(rng, 0.0), Condition(), rng, SOURCE, start)
        assert world.camera is not None
        whole.append((1000 * world.camera.render(world.data)).astype(np.uint16))
    whole = [whole[index % len(whole)] for index in range(count)]
    for frame in whole:
        coarse = rng.random((SOURCE.height // _BLOB_PIXELS, SOURCE.width // _BLOB_PIXELS))
        smooth = cv2.resize(coarse, frame.shape[::-1], interpolation=cv2.INTER_CUBIC)
        holed.append(frame * (smooth > np.quantile(smooth, 0.1)))
    return whole, holed


def depth() -> dict[str, Figure]:
    camera, (whole, holed) = load_bundle("g1-hike").spec.camera, frames(150)
    assert camera is not None
    prepare = DepthPreparer(camera, SOURCE)
    methods = (lambda frame: prepare(0.0, frame).image, lambda frame: plain_preparation(frame, camera))
    times = median_ms(2000, *(lambda index, method=method: method(holed[index % len(holed)]) for method in methods))

    # Each against its own image of the whole frame, at the pixels that it took from a hole.
    def holes(frame: Array, method: int) -> Array:
        if method == 0:
            return np.isnan(prepare(0.0, frame).depth_m)
        small = cv2.resize(frame, (camera.width, camera.height), interpolation=cv2.INTER_NEAREST)
        return small[camera.crop.top :, camera.crop.left :][: camera.shape[0], : camera.shape[1]] == 0

    metres = np.ptp(camera.range_m) / np.ptp(camera.output_range)
    ours, baseline = (
        metres
        * np.concatenate([abs(method(a) - method(b))[holes(b, n)] for a, b in zip(whole, holed, strict=True)]).mean()
        for n, method in enumerate(methods)
    )
    return {"depth": compare(*times, "ms", error_m=ours, baseline_error_m=baseline)}
