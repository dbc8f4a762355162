"""Keeps simulated time to the wall clock, and holds it back for nodes that are slow."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass

PATIENCE_S = 3.0  # a node that is silent for this long is taken for dead, and time goes on without it
_CATCH_UP_S = 0.1


@dataclass
class Follower:
    """A node that answers what the simulator sends."""

    max_lag_s: float
    sent_s: float = -math.inf
    answered_s: float = -math.inf
    alive: bool = False

    def answer(self, time_s: float) -> None:
        if self.answered_s < time_s <= self.sent_s + 1e-6:
            self.answered_s, self.alive = time_s, True

    @property
    def is_behind(self) -> bool:
        return self.alive and self.sent_s - self.answered_s > self.max_lag_s + 1e-6


class Pacer:
    def __init__(self, followers: list[Follower], period_s: float, spin: Callable[[float], object]) -> None:
        """`spin` handles messages for at most the given time."""
        self._followers, self.period_s, self._spin = followers, period_s, spin
        self._due_s = time.monotonic()

    def await_followers(self, keep_waiting: Callable[[], bool]) -> None:
        # Counted in short waits, so that a suspended simulator does not wake to find everyone dead.
        waited_s = 0.0
        while keep_waiting() and (behind := [follower for follower in self._followers if follower.is_behind]):
            started = time.monotonic()
            self._spin(0.05)
            waited_s += min(time.monotonic() - started, 0.1)
            if waited_s > PATIENCE_S:
                for follower in behind:
                    follower.alive = False

    def await_next_tick(self) -> None:
        self._due_s = max(self._due_s + self.period_s, time.monotonic() - _CATCH_UP_S)
        self._spin(0.0)
        while (remaining_s := self._due_s - time.monotonic()) > 0:
            self._spin(remaining_s)
