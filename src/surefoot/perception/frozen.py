"""Notices a camera that repeats one frame with fresh stamps."""

from surefoot.geometry import Array


class RepeatDetector:
    """A real sensor's noise never gives the same image twice."""

    def __init__(self) -> None:
        self._last = b""

    def is_repeat(self, image: Array) -> bool:
        step = max(1, len(image) // 32)
        last, self._last = self._last, image[::step, ::step].tobytes()
        return last == self._last
