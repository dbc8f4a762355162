"""The driver's 50 Hz beat, and how well it is kept."""

import math
from collections import deque

import numpy as np

from surefoot.robots.state import TICK_S


class Ticker:
    """After a stall it drops the ticks that it missed, since a burst would replay stale motion."""

    def __init__(self) -> None:
        self.due_s = -math.inf
        self.ticks = self.late_ticks = 0
        self._latencies_s: deque[float] = deque(maxlen=500)
        self._started_s, self._is_open = 0.0, False

    def start(self, now_s: float) -> bool:
        """Whether a tick begins now. One is late unless it is finished before the next is due."""
        if now_s < self.due_s - 1e-6:
            return False
        missed = int((now_s - self.due_s) / TICK_S + 1e-6) if self.ticks else 0
        self.ticks, self.late_ticks = self.ticks + 1 + missed, self.late_ticks + missed + self._is_open
        self.due_s = self.due_s + TICK_S if now_s - self.due_s < TICK_S / 2 else now_s + TICK_S
        self._started_s, self._is_open = now_s, True
        return True

    def finish(self, now_s: float) -> None:
        if self._is_open:
            self._is_open = False
            self._latencies_s.append(now_s - self._started_s)

    def figures(self) -> dict[str, object]:
        median, p99 = np.percentile(self._latencies_s or [0.0], [50, 99]) * 1e3
        return {
            "ticks": self.ticks,
            "late_ticks": self.late_ticks,
            "latency_p50_ms": round(float(median), 2),
            "latency_p99_ms": round(float(p99), 2),
        }
