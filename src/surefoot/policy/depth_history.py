"""The strided stack of depth frames (Hiking, equation 6), picked by capture time."""

from bisect import bisect_left

import numpy as np

from surefoot.geometry import Array
from surefoot.policy.spec import Camera
from surefoot.robots.state import TICK_S


class DepthHistory:
    """Frames are spaced as in training, whatever the camera's rate."""

    def __init__(self, camera: Camera) -> None:
        self._camera = camera
        self._ages_s = [step * camera.stride * TICK_S for step in reversed(range(camera.frames))]
        self._keep_s = camera.span_s + camera.delay_s[1] + 0.1
        self._times: list[float] = []
        self._images: list[Array] = []

    @property
    def newest_s(self) -> float | None:
        return self._times[-1] if self._times else None

    def add(self, time_s: float, image: Array) -> None:
        if self._times and time_s <= self._times[-1]:
            return
        self._times.append(time_s)
        self._images.append(image)
        stale = max(0, bisect_left(self._times, time_s - self._keep_s) - 1)
        del self._times[:stale], self._images[:stale]

    def stack(self, now_s: float) -> Array:
        """(1, frames, height, width), oldest first. When frames stop, the last one fills it."""
        shortest, longest = self._camera.delay_s
        anchor = min(max(self._times[-1], now_s - longest), now_s - shortest)
        return np.array([self._nearest(anchor - age) for age in self._ages_s])[None]

    def _nearest(self, time_s: float) -> Array:
        times = self._times
        after = min(bisect_left(times, time_s), len(times) - 1)
        before = max(after - 1, 0)
        # A frame from after an outage says nothing of the time within it.
        ahead = times[after] - time_s
        return self._images[after if ahead < min(time_s - times[before], 2 * TICK_S) else before]
