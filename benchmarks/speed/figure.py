"""One comparison, and how it is timed."""

import time
from collections.abc import Callable

import numpy as np

Figure = dict[str, float | str]


def compare(ours: float, baseline: float, unit: str, **notes: float | str) -> Figure:
    """The ratio is above 1 where ours is better: more for a rate, and less for anything else."""
    ratio = ours / baseline if unit.endswith("/s") else baseline / ours
    figures = {"ours": ours, "baseline": baseline, "ratio": ratio, "unit": unit, **notes}
    return {key: value if isinstance(value, str) else float(f"{value:.4g}") for key, value in figures.items()}


def median_ms(rounds: int, *works: Callable[[int], object]) -> list[float]:
    """They take turns in short bursts, so that a slow spell of the machine falls on all alike."""
    times, burst = np.zeros((len(works), rounds)), max(1, rounds // 10)
    for first in range(0, rounds, burst):
        for row, work in zip(times, works, strict=True):
            for index in range(first, min(first + burst, rounds)):
                started = time.perf_counter()
                work(index)
                row[index] = time.perf_counter() - started
    return [float(value) for value in 1e3 * np.median(times, axis=1)]
