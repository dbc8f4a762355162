"""Trains real-cpu's student with each ablation, all from one teacher, and prints a table."""

import argparse
from pathlib import Path
from statistics import fmean

from benchmarks.parkour import KEYS, PAPERS, row
from surefoot.sim.evaluate import evaluate
from surefoot_training.checkpoint import FILE, Checkpoint
from surefoot_training.export import export
from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer

TEACHER = Path(__file__).parent / "go2-teacher"  # a run of real-cpu that stops after the last teacher stage
ABLATIONS = ("none", "no_film", "no_mamba", "mlp_estimator", "fixed_weight")
BUDGET = ("stages.copy.iterations=40", "stages.gate.iterations=15")


def train(ablation: str, overrides: list[str], run: Path) -> Path:
    recipe = load_recipe("real-cpu", [*BUDGET, *overrides], ablate=[ablation] * (ablation != "none"))
    if not (run / FILE).exists():
        start = Checkpoint.load(TEACHER)
        start.recipe = recipe.model_dump(mode="json")
        run.mkdir(parents=True, exist_ok=True)
        start.save(run)
    Trainer(recipe, run).train()
    return export(run, run / "bundle", True).path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ablations", nargs="*", default=ABLATIONS)
    parser.add_argument("--set", action="append", default=[], help="as for train, in the student's stages")
    parser.add_argument("--trials", type=int, default=30, help="of each course")
    parser.add_argument("--runs", type=Path, default=Path("runs/real-ablations"))
    args = parser.parse_args()
    row("ablation", *KEYS, "success when blind")
    for ablation in args.ablations:
        bundle = train(ablation, args.set, args.runs / ablation)
        seeing, blind = (
            [evaluate(bundle, course, condition, args.trials) for course in PAPERS]
            for condition in ("nominal", "blind")
        )
        means = (fmean(result[key] for result in seeing) for key in KEYS)
        row(f"`{ablation}`", *means, fmean(result["success_rate"] for result in blind))


if __name__ == "__main__":
    main()
