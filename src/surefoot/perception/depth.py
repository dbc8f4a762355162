"""From a camera's depth image to the policy's (Hiking, section III-B: F_real)."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from surefoot.errors import SurefootError
from surefoot.geometry import Array, from_rpy, rotation
from surefoot.policy.spec import Camera
from surefoot.robots.description import Vector

MIN_DEPTH_M = 0.1  # nearer readings are holes
MAX_DEPTH_M = 10.0  # what a ray that hits nothing reads, in every simulator
MIN_VALID_FRACTION = 0.5
# A camera may fall this many of the policy's pixels short at the edge of its view.
_EDGE_SLACK = 1.0


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera. As in ROS, pixel centres have whole coordinates."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_fov(cls, width: int, height: int, fov_deg: tuple[float, float]) -> "Intrinsics":
        fx, fy = (
            size / 2 / math.tan(math.radians(fov) / 2) for size, fov in zip((width, height), fov_deg, strict=True)
        )
        return cls(width, height, fx, fy, (width - 1) / 2, (height - 1) / 2)

    def slopes(self) -> tuple[Array, Array]:
        """How far right each column looks, and how far down each row, at a depth of 1."""
        return (np.arange(self.width) - self.cx) / self.fx, (np.arange(self.height) - self.cy) / self.fy

    def rays(self) -> Array:
        """(pixels, 3) with x forward and z up. Each has x = 1, so a hit's parameter is its planar depth."""
        right, down = np.meshgrid(*self.slopes())
        return np.stack([np.ones_like(right), -right, -down], -1).reshape(-1, 3)


def policy_intrinsics(camera: Camera) -> Intrinsics:
    """The camera whose whole image is the policy's crop."""
    full = Intrinsics.from_fov(camera.width, camera.height, camera.fov_deg)
    height, width = camera.shape
    return Intrinsics(width, height, full.fx, full.fy, full.cx - camera.crop.left, full.cy - camera.crop.top)


def blur_kernel(camera: Camera) -> Array:
    return cv2.getGaussianKernel(camera.blur_size, camera.blur_sigma, cv2.CV_32F).ravel()


@dataclass(frozen=True)
class DepthFrame:
    time_s: float  # of capture
    image: Array  # the policy's shape and range, float32
    valid_fraction: float
    depth_m: Array | None = None  # the same pixels as they were measured, with NaN for a hole


class DepthPreparer:
    """Crops and resizes by the two cameras' intrinsics, then inpaints, blurs and normalises.

    A camera that is mounted askew by `rpy_error_rad` is turned back to where it should look.
    """

    def __init__(self, camera: Camera, source: Intrinsics, rpy_error_rad: Vector = (0.0, 0.0, 0.0)) -> None:
        self._camera, self._kernel = camera, blur_kernel(camera)
        wanted = policy_intrinsics(camera)
        right, down = wanted.slopes()
        self._check_view(down * source.fy + source.cy, source.height, source.fy / wanted.fy, "vertically")
        self._check_view(right * source.fx + source.cx, source.width, source.fx / wanted.fx, "horizontally")
        forward, left, up = (wanted.rays() @ rotation(from_rpy(*rpy_error_rad))).T.reshape(3, *camera.shape)
        self._pixels = (
            np.clip(np.floor(source.cy - up / forward * source.fy + 0.5), 0, source.height - 1).astype(np.intp),
            np.clip(np.floor(source.cx - left / forward * source.fx + 0.5), 0, source.width - 1).astype(np.intp),
        )
        self._scale = (1 / forward).astype(np.float32)

    @staticmethod
    def _check_view(positions: Array, size: int, pitch: float, direction: str) -> None:
        missing = max(-positions[0], positions[-1] - (size - 1)) / pitch
        if missing > _EDGE_SLACK:
            raise SurefootError(
                f"the camera's view is too narrow {direction}: it misses {missing:.0f} of the policy's pixels "
                "at an edge. Use a wider depth mode."
            )

    def __call__(self, time_s: float, image: Array) -> DepthFrame:
        """Takes whole millimetres or float metres. As in REP 118, 0 and NaN are holes and +inf is far."""
        depth: Array = image[self._pixels].astype(np.float32) * self._scale
        if image.dtype.kind == "u":
            depth *= 0.001
        holes = ~(depth >= MIN_DEPTH_M)
        np.minimum(depth, MAX_DEPTH_M, out=depth)
        valid_fraction = 1 - np.count_nonzero(holes) / holes.size
        measured = np.where(holes, np.float32(np.nan), depth)
        if valid_fraction < 1:
            depth[holes] = 0
            if self._camera.inpaint:
                depth = cv2.inpaint(depth, holes.view(np.uint8), 3, cv2.INPAINT_NS)
        depth = cv2.sepFilter2D(depth, -1, self._kernel, self._kernel)
        (near, far), (low, high) = self._camera.range_m, self._camera.output_range
        normalised = low + (depth.clip(near, far) - near) * ((high - low) / (far - near))
        return DepthFrame(time_s, normalised, float(valid_fraction), measured)


preparer_for = lru_cache(maxsize=8)(DepthPreparer)
