"""Prints a Go2 policy's results as Markdown tables, with the REAL paper's metrics."""

import argparse
from statistics import fmean

from surefoot.sim.evaluate import evaluate

PAPERS = ("hurdles", "steps", "gaps")
COURSES = (*PAPERS, "ramps", "stairs_up:rise=0.17", "stairs_down:rise=0.17")
CONDITIONS = ("frame_drop", "depth_noise", "occlusion", "blind", "field")
KEYS = ("success_rate", "mean_x_displacement", "edge_violations", "timeout_rate", "collision_rate", "velocity_rmse")


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--courses", nargs="*", default=COURSES)
    parser.add_argument("--conditions", nargs="*", default=CONDITIONS)
    args = parser.parse_args()
    row("course", *KEYS, "unfiltered_rmse")
    for course in args.courses:
        result = evaluate(args.policy, course, "nominal", args.trials, args.seed)
        row(f"`{course}`", *(result[key] for key in KEYS), result["unfiltered_rmse"])
    row("condition", *PAPERS, "mean", "velocity_rmse")
    for condition in args.conditions:
        results = [evaluate(args.policy, course, condition, args.trials, args.seed) for course in PAPERS]
        rates = [result["success_rate"] for result in results]
        row(f"`{condition}`", *rates, fmean(rates), fmean(result["velocity_rmse"] for result in results))


if __name__ == "__main__":
    main()
