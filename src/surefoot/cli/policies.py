"""The commands import, inspect and eval."""

import os
import sys
from argparse import Namespace
from collections import Counter

from surefoot.commandline import print_figures
from surefoot.policy.bundle import Bundle, interfaces, load_bundle


def _summary(bundle: Bundle) -> dict[str, object]:
    spec, start, terms = bundle.spec, 0, []
    for term in spec.observations:
        end = start + spec.size((term,))
        scale = f"{term.scale[0]:g}" if len(term.scale) == 1 else "by value"
        stride = f" every {term.stride} ticks" if term.stride > 1 else ""
        terms.append(f"{f'{start}:{end}':<9}{term.term}, {spec.width(term)} x {term.history}{stride}, scale {scale}")
        start = end
    seen = "none"
    if camera := spec.camera:
        height, width = camera.shape
        seen = (
            f"{camera.frames} frames of {width}x{height} every {camera.stride} ticks, {camera.range_m[0]:g} to "
            f"{camera.range_m[1]:g} m, {camera.delay_s[0]:g} to {camera.delay_s[1]:g} s late, "
            f"blind for up to {camera.blind_budget_s:g} s"
        )
    limits = [f"{name.removesuffix('_m')} {value:g} m" for name, value in spec.limits if value is not None]
    return {
        "name": spec.name,
        "path": bundle.path,
        "hash": bundle.hash,
        "robot": spec.robot,
        "imu": spec.imu,
        "joints": f"{len(spec.joints)} driven, {len(spec.held_joints)} held",
        "observation": terms,
        "depth": seen,
        "recurrent": ", ".join(f"{state.name} {list(state.shape)}" for state in spec.recurrent) or "none",
        "velocity": "learned estimator" if spec.estimator else "leg kinematics",
        "commands": ", ".join(f"{name} {low:g} to {high:g}" for name, (low, high) in spec.commands),
        "limits": ", ".join(limits) or "not known",
        "provenance": [
            f"{key}: {value}" for key, value in spec.provenance.items() if not isinstance(value, dict | list)
        ],
    }


def _show(bundle: Bundle, as_json: bool) -> None:
    details = {"path": str(bundle.path), "hash": bundle.hash, "inputs": interfaces(bundle.spec)["policy"][0]}
    print_figures(bundle.spec.model_dump(mode="json") | details if as_json else _summary(bundle), as_json)


def inspect(args: Namespace) -> None:
    _show(load_bundle(args.policy), args.json)


def convert(args: Namespace) -> None:
    from surefoot.policy.importers import import_policy

    _show(import_policy(args.source, args.out, args.force), args.json)


def evaluate(args: Namespace) -> None:
    os.environ.setdefault("MUJOCO_GL", "disable")  # nothing is drawn, and looking for OpenGL takes time
    from surefoot.sim import evaluate as evaluation

    figures = evaluation.evaluate(
        args.policy, args.course, args.condition, args.trials, args.seed, args.speed, progress=sys.stderr.isatty()
    )
    if not args.json:
        causes = Counter(": ".join(filter(None, (item["outcome"], item["cause"]))) for item in figures["failures"])
        figures["failures"] = [f"{count} {cause}" for cause, count in causes.most_common()]
    print_figures(figures, args.json)
