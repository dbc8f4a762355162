"""Rates and latencies of the simulated stack, on the wall clock."""

import time
from collections import deque

import numpy as np

from surefoot.robots.state import TICK_S

_KEPT = 30_000  # ten minutes


class Timing:
    def __init__(self) -> None:
        self.ticks = self.commands = self.frames = 0
        self.latencies_s: deque[float] = deque(maxlen=_KEPT)
        self._started_s = time.monotonic()

    def figures(self) -> dict[str, float]:
        wall_s = time.monotonic() - self._started_s
        median, p99, worst = np.percentile(self.latencies_s or [0.0], [50, 99, 100]) * 1e3
        figures = {
            "real_time_factor": self.ticks * TICK_S / wall_s,
            "policy_hz": self.commands / wall_s,
            "depth_hz": self.frames / wall_s,
            "latency_p50_ms": median,
            "latency_p99_ms": p99,
            "latency_max_ms": worst,
        }
        return {key: round(float(value), 3) for key, value in figures.items()} | {
            "missed_ticks": self.ticks - self.commands
        }
