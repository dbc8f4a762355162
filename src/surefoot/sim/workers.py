"""Spreads work over all cores."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")
_work: Callable[[Any], Any]


def _start(work: Callable[[Any], Any]) -> None:
    global _work
    _work = work
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    cv2.setNumThreads(1)


def _do(item: object) -> Any:
    return _work(item)


def in_workers(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """Results come in order. Each worker is given `work` once, so it may hold a large mesh."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if (workers := min(cores, len(items) // 2)) < 2:
        yield from map(work, items)
        return
    # A fork has nothing to load again, and is safe only in a process with one thread.
    method = "fork" if len(list(Path("/proc/self/task").glob("*"))) == 1 else "spawn"
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context(method), _start, (work,))
    try:
        yield from pool.map(_do, items)
    finally:
        pool.shutdown(cancel_futures=True)
