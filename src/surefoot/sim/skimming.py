"""A policy that holds each frame reads one in six, so a trial leaves the others undeveloped."""

from collections.abc import Callable
from functools import cached_property
from typing import cast

from surefoot.geometry import Array
from surefoot.perception.depth import MIN_VALID_FRACTION, DepthFrame


class MisjudgedError(Exception):
    """A frame that was taken on trust is unusable. The trial must run again, with every frame developed."""


class _LatentImage:
    def __init__(self, develop: Callable[[], DepthFrame]) -> None:
        self._develop = develop

    @cached_property
    def _image(self) -> Array:
        if (frame := self._develop()).valid_fraction < MIN_VALID_FRACTION:
            raise MisjudgedError
        return frame.image

    def __array__(self, dtype: object = None, copy: object = None) -> Array:
        return self._image


def on_trust(time_s: float, develop: Callable[[], DepthFrame]) -> DepthFrame:
    """A frame that passes for usable, and is developed if numpy ever reads its image."""
    return DepthFrame(time_s, cast(Array, _LatentImage(develop)), 1.0)
