"""The command bench."""

import contextlib
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from benchmarks.speed.figure import Figure
from surefoot.commandline import Parser, add_json, exit_with, print_figures

HIKING = Path(__file__).resolve().parents[3] / "shared/reference/hiking-stairs"
# Each one's module, function and options. Modules are loaded late, so that torch is not there while ticks are timed.
ENTRIES = {
    **dict.fromkeys(("tick_p50", "tick_p99", "tick_cpu"), ("tick", "tick", "hiking")),
    "depth": ("depth", "depth"),
    "real_step": ("student", "real_step"),
    "raycast": ("training", "raycast"),
    "env_step": ("training", "env_step", "isaaclab"),
}


def _line(figure: Figure) -> str:
    ours, baseline, ratio, unit, *_ = figure.values()
    notes = "".join(f"; {key} {value}" for key, value in list(figure.items())[4:])
    return f"{ratio:>6}x  {ours:g} against {baseline:g} {unit}{notes}"


def bench(args: Namespace) -> int:
    names, figures = [args.only] if args.only else list(ENTRIES), {}
    with contextlib.redirect_stdout(sys.stderr):  # Warp prints
        for module, function, *options in dict.fromkeys(ENTRIES[name] for name in names):
            measure = getattr(import_module(f"{__package__}.{module}"), function)
            figures |= measure(*(getattr(args, option) for option in options))
    print_figures({name: figures[name] if args.json else _line(figures[name]) for name in names}, args.json)
    return 0


parser = Parser(
    prog="surefoot bench", description="Time our code beside plain implementations. Leave the machine idle."
)
parser.add_argument("--only", choices=ENTRIES, metavar="NAME", help=", ".join(ENTRIES))
parser.add_argument("--hiking", type=Path, default=HIKING, help="the Hiking authors' exported stair policy")
parser.add_argument("--isaaclab", type=Path, help="the Python of an environment that has Isaac Lab")
add_json(parser)
arguments = parser.parse_args()
exit_with(lambda: bench(arguments))
