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
_FILL_PIXELS = (2.0, 3.2)  # down and across: the ground's depth changes less along a row
_ZERO, _NEAREST, _FARTHEST = np.float32(0), np.float32(MIN_DEPTH_M), np.float32(MAX_DEPTH_M)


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


def as_matrices(kernel: Array, shape: tuple[int, int]) -> tuple[Array, Array]:
    """A separable filter as `first @ image @ second`, which is the fastest way on images this small."""
    first, second = (cv2.filter2D(np.eye(size, dtype=np.float32), -1, kernel.reshape(-1, 1)) for size in shape)
    return first, second.T.copy()


def blur_matrices(camera: Camera) -> tuple[Array, Array]:
    return as_matrices(cv2.getGaussianKernel(camera.blur_size, camera.blur_sigma), camera.shape)


def _fill_weights(size: int, reach: float) -> Array:
    """They fall steeply, so that the nearest pixels decide, and never to zero, so that any hole is filled."""
    places = np.arange(size)
    return (1 + np.abs(places - places[:, None]) / reach) ** -10.0


@dataclass(frozen=True)
class DepthFrame:
    time_s: float  # of capture
    image: Array  # the policy's shape and range, float32
    valid_fraction: float
    depth_m: Array | None = None  # the same pixels as they were measured, with NaN for a hole


class DepthPreparer:
    """Crops and resizes by the two cameras' intrinsics, then fills holes, blurs and normalises.

    A camera that is mounted askew by `rpy_error_rad` is turned back to where it should look.
    """

    def __init__(self, camera: Camera, source: Intrinsics, rpy_error_rad: Vector = (0.0, 0.0, 0.0)) -> None:
        self._camera, self._blur = camera, blur_matrices(camera)
        self._fill = [_fill_weights(*pair) for pair in zip(camera.shape, _FILL_PIXELS, strict=True)]
        (near, far), (low, high) = camera.range_m, camera.output_range
        self._near, self._far, self._low, self._gain = np.array([near, far, low, (high - low) / (far - near)], "f")
        wanted = policy_intrinsics(camera)
        right, down = wanted.slopes()
        self._check_view(down * source.fy + source.cy, source.height, source.fy / wanted.fy, "vertically")
        self._check_view(right * source.fx + source.cx, source.width, source.fx / wanted.fx, "horizontally")
        forward, left, up = (wanted.rays() @ rotation(from_rpy(*rpy_error_rad))).T.reshape(3, *camera.shape)
        rows = np.clip(np.floor(source.cy - up / forward * source.fy + 0.5), 0, source.height - 1)
        columns = np.clip(np.floor(source.cx - left / forward * source.fx + 0.5), 0, source.width - 1)
        self._pixels = (rows * source.width + columns).astype(np.intp)
        self._scale, self._scale_mm = (1 / forward).astype(np.float32), (0.001 / forward).astype(np.float32)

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
        measured: Array = image.take(self._pixels).astype(np.float32)
        measured *= self._scale_mm if image.dtype.kind == "u" else self._scale
        np.minimum(measured, _FARTHEST, out=measured)
        known = measured >= _NEAREST
        depth, count = measured, np.count_nonzero(known)
        if count < known.size:
            depth, holes = np.where(known, measured, _ZERO), ~known
            measured[holes] = np.nan
            if self._camera.inpaint and count:
                total, weight = self._fill[0] @ np.array([depth, known], float) @ self._fill[1]
                np.divide(total, weight, out=depth, where=holes, casting="same_kind")
        shown = self._blur[0] @ depth @ self._blur[1]
        np.minimum(np.maximum(shown, self._near, out=shown), self._far, out=shown)
        shown -= self._near
        shown *= self._gain
        shown += self._low
        return DepthFrame(time_s, shown, count / known.size, measured)


preparer_for = lru_cache(maxsize=8)(DepthPreparer)
