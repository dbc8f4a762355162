"""Many trials, over all cores."""

import math
from collections import Counter
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from surefoot.errors import SurefootError
from surefoot.policy.bundle import Bundle, load_bundle
from surefoot.sim.conditions import Condition, get_condition
from surefoot.sim.trial import Trial, run_trial, standing_torque
from surefoot.sim.workers import in_workers
from surefoot.terrain.catalog import CoursePlan, plan_course

DISPLACEMENT_M = 18.0  # the length of the REAL paper's terrain


def _work(
    bundle: Bundle, plan: CoursePlan, condition: Condition, speed_m_s: float, seed: tuple[int, int] | None
) -> Any:
    return run_trial(bundle, plan, condition, speed_m_s, seed) if seed else standing_torque(bundle)


def check_speed(bundle: Bundle, speed_m_s: float) -> None:
    fastest = bundle.spec.commands.forward[1]
    if not 0.05 <= speed_m_s <= fastest:
        raise SurefootError(
            f"the speed must be from 0.05 to {fastest:g} m/s, the fastest that {bundle.spec.name} was trained for"
        )


def evaluate(
    policy: str | Path,
    course: str,
    condition: str = "nominal",
    trials: int = 20,
    seed: int = 0,
    speed_m_s: float | None = None,
    progress: bool = False,
) -> dict[str, Any]:
    """Each trial has its own seed, so the results do not depend on the number of cores."""
    plan, settings, bundle = plan_course(course), get_condition(condition), load_bundle(policy)
    if speed_m_s is None:
        speed_m_s = min(bundle.spec.description.speed_m_s, bundle.spec.commands.forward[1])
    check_speed(bundle, speed_m_s)
    seeds = [None, *((seed, index) for index in range(trials))]
    runs = in_workers(partial(_work, bundle, plan, settings, speed_m_s), seeds)
    standing = dict(zip(("standing_joint", "standing_torque"), next(runs), strict=True))
    results = list(tqdm(runs, course, trials, leave=False, unit="trial", disable=not progress))
    names = {"policy": bundle.spec.name, "course": course, "condition": condition.lower()}
    return names | {"seed": seed, "speed": speed_m_s} | standing | summarise(results)


def summarise(results: list[Trial]) -> dict[str, Any]:
    finished = [trial for trial in results if trial.outcome == "finished"]
    outcomes = Counter(trial.outcome for trial in results)
    landings = [share for trial in results for share in trial.landings]
    ticks = sum(trial.ticks for trial in results)

    def mean(values: list[float]) -> float | None:
        return round(fmean(values), 4) if values else None

    def root_mean(name: str) -> float:
        return round(math.sqrt(sum(getattr(trial, name) for trial in results) / ticks), 4)

    return {
        "trials": len(results),
        "success_rate": len(finished) / len(results),
        "falls": outcomes["fell"],
        "stops": outcomes["stopped"],
        "timeouts": outcomes["timeout"],
        "mean_time_s": mean([trial.time_s for trial in finished]),
        "mean_speed": mean([trial.speed_m_s for trial in finished]),
        "mean_x_displacement": mean([min(max(trial.x_displacement_m / DISPLACEMENT_M, 0), 1) for trial in results]),
        "edge_violations": mean([trial.edge_violations for trial in results]),
        "timeout_rate": outcomes["timeout"] / len(results),
        "collision_rate": round(sum(trial.collisions for trial in results) / ticks, 4),
        "landing_area": mean(landings),
        "velocity_rmse": root_mean("velocity_error"),
        "unfiltered_rmse": root_mean("unfiltered_error"),
        "torque_rms": root_mean("torque"),
        "action_rate_rms": root_mean("target_rate"),
        "failures": [
            {"trial": index, "outcome": trial.outcome, "cause": trial.detail, "distance_m": round(trial.distance_m, 2)}
            for index, trial in enumerate(results)
            if trial.outcome != "finished"
        ],
    }
