"""Runs onboard.launch.py against the stand-in G1 on the wall clock, and prints late ticks and memory.

The robot walks a circle, with a stalled viewer attached. Memory is what each process has allocated, without the
libraries' pages, which the kernel drops and reloads as it likes. Its growth is given after each eighth of the run.
"""

import argparse
import importlib.util
import json
import math
import os
import sys
import tempfile
from pathlib import Path

import psutil

from surefoot.stack.environment import on_loopback, with_bundled_ros

NODES = ("driver", "policy", "depth", "proprioception", "estimator", "commander")
WARM_UP_S = 30.0
PARTS = 8


def _allocated(process: psutil.Process) -> int:
    memory = process.memory_info()
    return memory.rss - memory.shared


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600.0)
    args = parser.parse_args()
    if importlib.util.find_spec("rclpy") is None:
        os.execve(sys.executable, [sys.executable, *sys.orig_argv[1:]], on_loopback(with_bundled_ros(os.environ)))
    from tests.hardware.rehearsal import Rehearsal

    with tempfile.TemporaryDirectory() as folder:
        run = Rehearsal(Path(folder, "log"), lockstep=False)
        try:
            run.launch().walk()
            run.wait(run.stall_a_viewer())
            processes = {name: psutil.Process(run.pid(name)) for name in NODES}
            processes["watchdog"] = processes["driver"].children()[0]

            def after(seconds: float) -> tuple[dict[str, str], dict[str, int], float]:
                rounds = math.ceil(seconds / 10)
                for _ in range(rounds):
                    run.pass_time(seconds / rounds, run.sticks(0.55, 0.55))
                    run.arm("running")
                cpu_s = sum(sum(process.cpu_times()[:2]) for process in processes.values())
                return run.diagnostics["driver"], {name: _allocated(p) for name, p in processes.items()}, cpu_s

            first, small, cpu_before_s = after(WARM_UP_S)
            parts = [after(args.seconds / PARTS) for _ in range(PARTS)]
            last, large, cpu_s = parts[-1]
            ticks, late = (int(last[key]) - int(first[key]) for key in ("ticks", "late_ticks"))
            figures = {
                "stops": run.log.count("]: stopping"),
                "ticks": ticks,
                "late_ticks": late,
                "late_percent": round(100 * late / ticks, 3),
                "latency_p50_ms": float(last["latency_p50_ms"]),
                "latency_p99_ms": float(last["latency_p99_ms"]),
                "cores": round((cpu_s - cpu_before_s) / args.seconds, 2),
                "memory_mb": round(sum(large.values()) / 1e6),
                "growth_mb": {
                    name: [round((sizes[name] - small[name]) / 1e6, 2) for _, sizes, _ in parts] for name in processes
                },
            }
            print(json.dumps(figures))
        finally:
            run.close()


if __name__ == "__main__":
    main()
