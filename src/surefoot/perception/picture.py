"""A depth image for people to look at."""

import cv2
import numpy as np

from surefoot.geometry import Array

_HOLE = (220, 60, 50)
_FAR_M = 4.0


def coloured(depth: Array) -> Array:
    """RGB. Near is bright, and NaN is red."""
    holes = np.isnan(depth)
    known = np.where(holes, depth[~holes].min(initial=_FAR_M), depth).clip(-_FAR_M, _FAR_M)
    low, high = float(known.min()), float(known.max())
    grey = (255 * (high - known) / max(high - low, 0.1)).astype(np.uint8)
    pixels = cv2.applyColorMap(grey, cv2.COLORMAP_VIRIDIS)[..., ::-1].copy()
    pixels[holes] = _HOLE
    return pixels
