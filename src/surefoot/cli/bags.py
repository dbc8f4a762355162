"""The commands report and replay."""

import os
import tempfile
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from surefoot.bags.loader import load
from surefoot.bags.reader import Bag
from surefoot.bags.table import write_csv
from surefoot.commandline import print_figures
from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle, load_bundle

VIEWED_PICTURES = 20_000


def _check_output(path: Path | None, suffix: str, option: str) -> None:
    """Before the work. By its suffix, a slip cannot overwrite a bag."""
    if path and (path.suffix.lower() != suffix or path.is_dir()):
        raise SurefootError(f"{option} must name a {suffix} file, and not {path}")
    if path and not os.access(path.resolve().parent, os.W_OK):
        raise SurefootError(f"cannot write {path}: its folder is missing or read-only. Name another with {option}.")


def _write(path: Path, write: Callable[[Path], object]) -> None:
    """A whole file or none."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".surefoot-") as scratch:
        write(Path(scratch, path.name))
        Path(scratch, path.name).replace(path)


def _open(args: Namespace) -> tuple[Bag, Bundle | None]:
    _check_output(args.csv, ".csv", "--csv")
    bag, bundle = Bag(args.bag, args.namespace), load_bundle(args.policy) if args.policy else None
    if bundle:
        bag.offer(bundle)
    return bag, bundle


def report(args: Namespace) -> None:
    from surefoot.bags.report.analysis import analyse
    from surefoot.bags.report.page import render

    bag, bundle = _open(args)
    with bag:
        out = args.out or (bag.path / "report.html" if bag.path.is_dir() else bag.path.with_suffix(".html"))
        _check_output(out, ".html", "--out")
        recording = load(bag)
    if bundle and not recording.bundle(bundle.hash):
        raise SurefootError(f"the bag does not name {bundle.spec.name} ({bundle.hash}) as a policy that ran")
    analysis = analyse(recording)
    _write(out, lambda path: path.write_text(render(recording, analysis), "utf-8", "replace"))
    if args.csv:
        _write(args.csv, lambda path: write_csv(recording, path))
    findings: list[Any] = [asdict(finding) for finding in analysis.findings]
    if not args.json:
        findings = [f"{each['from_s']:.1f} s: {each['text']}" for each in findings] or ["none"]
    figures = {"findings": findings, "unchecked": analysis.unchecked, "robot": recording.robot.name}
    print_figures(figures | {"duration_s": round(float(recording.time_s[-1]), 2), "page": str(out)}, args.json)


def replay(args: Namespace) -> None:
    from surefoot.bags.replay import replay as run

    bag, bundle = _open(args)
    with bag:
        recording = load(bag, VIEWED_PICTURES if args.view else 1)
        result = run(bag, recording, bundle)
    figures: dict[str, Any] = result.summary(recording)
    if args.csv:
        _write(args.csv, lambda path: write_csv(recording, path, result.targets))
    if not args.json:
        figures["joints"] = ["{joint}: {rms_rad:.2g} rad RMS".format(**each) for each in figures["joints"]]
        figures["moments"] = ["{time_s:.2f} s: {joint} by {rad:.2g} rad".format(**each) for each in figures["moments"]]
    print_figures(figures, args.json)
    if args.view:
        from surefoot.viewer.player import play

        play(recording, result.targets, args.port)
