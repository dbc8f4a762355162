"""Runs every scenario on a policy, and prints the figures."""

import argparse
import multiprocessing
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from typing import Any

import numpy as np

from benchmarks import scenarios
from surefoot.policy.bundle import Bundle, load_bundle
from surefoot.sim.trial import RUN_UP_ABOVE_M_S

_load = cache(load_bundle)


def _run(scenario: Callable[..., Any], policy: str, options: dict[str, Any], seed: int) -> Any:
    loaded = {key: _load(value) if key in ("fallback", "other") else value for key, value in options.items()}
    return scenario(_load(policy), seed, **loaded)


def _describe(results: list[Any]) -> str:
    if isinstance(results[0], bool | np.bool_):
        return f"{sum(results)} of {len(results)}"
    if isinstance(results[0], dict):
        return ", ".join(f"{key} {_describe([result[key] for result in results])}" for key in results[0])
    if isinstance(results[0], float):
        return f"{min(results):.3f} to {max(results):.3f}"
    return ", ".join(f"{trial.outcome} after {trial.time_s:.0f} s" for trial in results)


def _plan(bundle: Bundle, fallback: str) -> list[tuple[Callable[..., Any], int, dict[str, Any]]]:
    """Scenarios, with their trials and options. A runner is not meant for stairs."""
    plan = [
        (scenarios.stand_still, 4, {}),
        *((scenarios.turn_on_the_spot, 2, {"rate": rate}) for rate in (-0.8, 0.8)),
        (scenarios.lose_the_policy, 100, {"fallback": fallback}),
        *((scenarios.sit_down, 20, options) for options in ({}, {"fallback": fallback})),
    ]
    if (fastest := bundle.spec.commands.forward[1]) > RUN_UP_ABOVE_M_S:
        speeds = (0.5, 1.0, 1.5, 2.0, 2.5, fastest)
        return [
            *plan,
            *((scenarios.speed_ratio, 2, {"speed_m_s": speed}) for speed in speeds),
            *((scenarios.stop_at_full_speed, 20, {"lose_depth": lost}) for lost in (False, True)),
            *(
                (scenarios.swap_on_the_move, 100, {"other": "g1-hike", "condition": condition})
                for condition in ("sensors", "field")
            ),
            *(
                (scenarios.meet_an_obstacle, 10, {"height_m": height, "speed_m_s": speed})
                for height in (1.5, -0.65)
                for speed in speeds[1:4]
            ),
        ]
    sides = [{"direction": "up"}, {"direction": "down"}]
    return [
        *plan,
        *((scenarios.speed_ratio, 2, {"speed_m_s": speed}) for speed in (0.3, 0.5, 0.75, 1.0)),
        *((scenarios.stop_and_go_on_stairs, 20, side) for side in sides),
        *((scenarios.lose_depth_on_stairs, 20, side) for side in sides),
        *(
            (scenarios.lose_the_policy, 20, {"fallback": fallback, "course": f"stairs_{way}:rise=0.17,steps=20"})
            for way in ("up", "down")
        ),
        *((scenarios.meet_an_obstacle, 20, {"height_m": height}) for height in (1.5, 0.65, -0.65, -2.0)),
        (scenarios.long_walk, 4, {}),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="g1-hike")
    parser.add_argument("--fallback", default="g1-balance")
    parser.add_argument("--only", default="", help="scenarios whose name holds this")
    parser.add_argument("--seed", type=int, default=0, help="the first")
    args = parser.parse_args()
    plan = _plan(load_bundle(args.policy), args.fallback)
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("spawn")) as pool:
        for scenario, trials, options in plan:
            if args.only in scenario.__name__:
                results = pool.map(partial(_run, scenario, args.policy, options), range(args.seed, args.seed + trials))
                print(scenario.__name__, *options.values(), "|", _describe(list(results)), flush=True)


if __name__ == "__main__":
    main()
