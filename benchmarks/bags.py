"""Times `report` and `replay` on long bags of a G1 that walks a circle."""

import argparse
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from surefoot.stack.environment import require_ros


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, nargs="+", default=[3, 30])
    parser.add_argument("--bags", type=Path, default=Path("runs/bags"), help="where they are kept")
    args = parser.parse_args()
    require_ros()
    from benchmarks.recording import record

    print("| minutes | bag, MB | report, s | its memory, MB | replay, s | its memory, MB |\n" + "|---" * 6 + "|")
    for minutes in args.minutes:
        if not (folder := args.bags / f"{minutes:g}").exists():
            circling = np.array([0.6, 0.0, 0.7])
            record(folder, course="flat:length=20", seconds=60 * minutes, each=lambda _, c=circling: c)
        cells = [minutes, sum(file.stat().st_size for file in folder.glob("*.mcap")) / 1e6]
        for command in ("report", "replay"):
            started = time.monotonic()
            process, peak = psutil.Popen([sys.executable, "-m", "surefoot", command, folder], stdout=sys.stderr), 0
            while process.poll() is None:
                with suppress(psutil.NoSuchProcess):
                    peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
                time.sleep(0.05)
            assert process.returncode == 0
            cells += [time.monotonic() - started, peak / 1e6]
        print("|", " | ".join(f"{cell:.3g}" if cell < 100 else f"{cell:.0f}" for cell in cells), "|", flush=True)


if __name__ == "__main__":
    main()
