"""The commands train and export."""

import contextlib
import sys
from argparse import Namespace
from pathlib import Path
from typing import Any

from surefoot.commandline import Parser, add_json, at_least, exit_with, print_figures
from surefoot.policy.bundle import Bundle, annotate_bundle, check_destination, load_bundle
from surefoot.sim.conditions import get_condition
from surefoot.sim.evaluate import evaluate
from surefoot.terrain.catalog import plan_course
from surefoot_training.config import Recipe
from surefoot_training.recipe import RECIPES, load_recipe
from surefoot_training.simulators import SIMULATORS


def _parser() -> Parser:
    parser = Parser(prog="surefoot")
    commands = parser.add_subparsers(required=True)
    train = commands.add_parser(
        "train", description="Run a recipe's stages, export the policy, and benchmark it. Run it again to resume."
    )
    shipped = sorted(path.stem for path in RECIPES.glob("*.yaml") if not path.stem.endswith("-base"))
    train.add_argument("recipe", help=f"{', '.join(shipped)}, or a YAML file")
    train.add_argument("--sim", choices=SIMULATORS, default="mujoco", help="warp and isaaclab are for NVIDIA GPUs")
    train.add_argument("--envs", type=at_least(1), help="in every stage")
    train.add_argument("--iterations", type=at_least(1), help="of every stage")
    train.add_argument("--seed", type=at_least(0))
    train.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="like stages.walk.entropy=0.01")
    train.add_argument("--ablate", action="append", default=[], metavar="NAME", help="one of the recipe's ablations")
    train.add_argument("--from", dest="origin", metavar="POLICY", help="go on training this bundle")
    train.add_argument("--processes", type=at_least(1), default=1, help="on this machine; one for each GPU")
    train.add_argument("--run", type=Path, help="the folder for the checkpoint and logs (default: runs/RECIPE)")
    train.set_defaults(handler=_train)
    export = commands.add_parser("export", description="Write a run's policy as a bundle, checked against torch.")
    export.add_argument("run", type=Path, help="the run's folder")
    export.set_defaults(handler=_export)
    for command in (train, export):
        command.add_argument("--out", type=Path, help="the bundle's folder (default: bundle/ in the run)")
        command.add_argument("--force", action="store_true", help="replace another bundle that is there")
        add_json(command)
    return parser


def _destination(args: Namespace, run: Path) -> tuple[Path, bool]:
    """A run's own bundle is always its to replace."""
    out, replace = (args.out, args.force) if args.out else (run / "bundle", True)
    check_destination(out, replace)
    return out, replace


def _benchmark(bundle: Bundle, recipe: Recipe) -> list[dict[str, Any]]:
    keys = ("course", "condition", "trials", "success_rate", "falls", "velocity_rmse")
    fastest = bundle.spec.commands.forward[1]
    results = (
        evaluate(bundle.path, check.course, check.condition, recipe.trials, 0, min(check.speed_m_s, fastest), True)
        for check in recipe.benchmark
    )
    return [{key: result[key] for key in keys} for result in results]


def _show(bundle: Bundle, as_json: bool) -> None:
    figures = {"bundle": str(bundle.path), "hash": bundle.hash, **bundle.spec.provenance}
    if not as_json:
        figures["stages"] = ", ".join(figures["stages"])
    if not as_json and (rows := figures.get("benchmark")):
        width = max(len(row["course"]) for row in rows)
        figures["benchmark"] = [
            f"{row['course']:<{width}}  {row['condition']:<12} {row['success_rate']:>4.0%} of {row['trials']}"
            for row in rows
        ]
    print_figures(figures, as_json)


def _train(args: Namespace) -> int:
    overrides = [*args.set, *([] if args.seed is None else [f"seed={args.seed}"])]
    every_stage = {key: getattr(args, key) for key in ("envs", "iterations") if getattr(args, key)}
    recipe = load_recipe(args.recipe, overrides, every_stage, args.ablate)
    origin = load_bundle(args.origin) if args.origin else None
    for check in recipe.benchmark:
        plan_course(check.course)
        get_condition(check.condition)
    run = args.run or Path("runs", recipe.name)
    out, replace = _destination(args, run)

    # Imported late, as torch takes seconds to load.
    from surefoot_training import cluster
    from surefoot_training.export import export
    from surefoot_training.trainer import Trainer

    trainer = Trainer(recipe, run, args.sim, origin)  # also where torchrun follows, so that a mistake is told once
    if args.processes > 1 and cluster.SIZE == 1:
        cluster.start(args.processes, sys.argv[1:], trainer.simulator.device)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # Isaac Lab prints
            trainer.train()
    except KeyboardInterrupt:
        print(f"Stopped. The same command resumes from the last checkpoint in {run}.", file=sys.stderr)
        raise
    if not cluster.LEADS:
        return 0
    if recipe.policy.height_map_hz:  # no robot can run it, so there is no bundle to evaluate
        rates = {key: round(value, 3) for key, value in trainer.last_figures.items() if key.startswith("success/")}
        print_figures({"run": str(run), **rates}, args.json)
        return 0
    bundle = export(run, out, replace)
    _show(annotate_bundle(bundle, {"benchmark": _benchmark(bundle, recipe)}), args.json)
    return 0


def _export(args: Namespace) -> int:
    out, replace = _destination(args, args.run)
    from surefoot_training.export import export

    _show(export(args.run, out, replace), args.json)
    return 0


def main() -> None:
    args = _parser().parse_args()
    exit_with(lambda: args.handler(args))
