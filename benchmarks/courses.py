"""Prints the benchmark as a Markdown table: `surefoot eval` for each policy, course and condition."""

import argparse
from pathlib import Path

from surefoot.sim.evaluate import evaluate

COURSES = (
    "stairs_up:rise=0.23",
    "stairs_down:rise=0.23",
    "platform:height=0.32",
    "platform:height=0.45",
    "gap:width=0.3",
    "gap:width=0.5",
    "gap:width=0.7",
    "small_boxes:",
    "slope:",
    "rough:",
)
COLUMNS = {"nominal": ("", "nominal"), "jitter=0.5": (",jitter=0.5", "nominal"), "field": ("", "field")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policies", nargs="+")
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--columns", nargs="+", choices=COLUMNS, default=COLUMNS)
    args = parser.parse_args()
    cells = [(policy, column) for policy in args.policies for column in args.columns]
    print("| course |", *(f"{Path(policy).name} {column} |" for policy, column in cells))
    print("|---" * (len(cells) + 1) + "|")
    for course in COURSES:
        rates = [
            evaluate(policy, course + COLUMNS[column][0], COLUMNS[column][1], args.trials, args.seed)["success_rate"]
            for policy, column in cells
        ]
        print(f"| `{course.rstrip(':')}` |", *(f"{100 * rate:.0f} |" for rate in rates), flush=True)


if __name__ == "__main__":
    main()
