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
        self._keep_s = camera.span_s + camera.delay_s[1] + (camera.hold - 1) * TICK_S + 0.1
        self._held_s = self._held_since_s = -np.inf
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

    def snapshot(self) -> Array:
        """Without the images, which a bag holds anyway."""
        return np.array([self._held_s, self._held_since_s, *self._times])

    def restore(self, values: Array) -> bool:
        """False unless it has been given the same frames."""
        self._held_s, self._held_since_s, *times = values.tolist()
        return times == self._times

    def stack(self, now_s: float) -> Array:
        """(1, frames, height, width), oldest first. When frames stop, the last one fills it."""
        return np.array([self._images[index] for index in self._picks(now_s)])[None]

    def times(self, now_s: float) -> list[float]:
        """When the stack's frames were captured."""
        return [self._times[index] for index in self._picks(now_s)]

    def _picks(self, now_s: float) -> list[int]:
        anchor = self._anchor(now_s)
        return [self._nearest(anchor - age) for age in self._ages_s]

    def age_s(self, now_s: float) -> float:
        """Of the stack's newest frame."""
        return now_s - self._times[self._nearest(self._anchor(now_s))]

    def _anchor(self, now_s: float) -> float:
        (shortest, longest), hold = self._camera.delay_s, self._camera.hold
        anchor = min(max(self._times[-1], now_s - longest), now_s - shortest)
        if hold == 1:
            return anchor
        if not 0 <= now_s - self._held_since_s < (hold - 0.5) * TICK_S:
            self._held_s, self._held_since_s = self._times[self._nearest(anchor)], now_s
        return self._held_s

    def _nearest(self, time_s: float) -> int:
        times = self._times
        after = min(bisect_left(times, time_s), len(times) - 1)
        before = max(after - 1, 0)
        # A frame from after an outage says nothing of the time within it.
        return after if times[after] - time_s < min(time_s - times[before], 2 * TICK_S) else before
