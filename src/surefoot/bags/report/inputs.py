"""Finds the observations that lie outside what the bundle saw in training."""

from dataclasses import dataclass

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.finding import Finding
from surefoot.policy.spec import JOINT_TERMS, VECTOR_TERMS, PolicySpec, Term

MARGIN = 0.1  # of a range's width, which holds the usual extremes and not the rarest
OUTSIDE_SHARE = 0.05
_NAMED = 4
_LEAST_SAMPLES = 50


@dataclass(frozen=True)
class Outlier:
    policy: str
    name: str
    share: float
    seen: tuple[float, float]  # both before scaling
    trained: tuple[float, float]
    from_s: float
    to_s: float


def _names(spec: PolicySpec, term: Term) -> list[str]:
    parts = [str(index) for index in range(spec.source_width(term))]
    if term.term in JOINT_TERMS:
        parts = [joint.name for joint in spec.joints]
    elif term.term in VECTOR_TERMS:
        parts = ["forward", "lateral", "yaw"] if term.term == "command" else [*"xyz"]
    names = [f"{term.term}[{part}]" if len(parts) > 1 else term.term for part in parts]
    return [names[index] for index in term.select] if term.select else names


def find_outliers(recording: Recording) -> list[Outlier] | None:
    """The commonest first. None if there is nothing to judge."""
    outliers, is_judged = [], False
    for wanted in {policy for _, policy, _ in recording.observations}:
        if not (bundle := recording.bundle(wanted)):
            continue
        spec, end = bundle.spec, 0
        size = spec.size(spec.observations)
        own = [
            (row, values) for row, policy, values in recording.observations if (policy, len(values)) == (wanted, size)
        ]
        if len(own) < _LEAST_SAMPLES:
            continue
        time_s, table = recording.time_s[[row for row, _ in own]], np.array([values for _, values in own])
        for term in spec.observations:
            end += spec.size((term,))
            if not term.trained_range:
                continue
            is_judged, newest = True, table[:, end - spec.width(term) : end]
            scales = np.broadcast_to(term.scale, spec.width(term)).tolist()
            for name, values, (low, high), scale in zip(
                _names(spec, term), newest.T, term.trained_range, scales, strict=True
            ):
                margin = MARGIN * (high - low) + 0.01
                if scale and (outside := (values < low - margin) | (values > high + margin)).any():
                    seen, span = (float(values.min()) / scale, float(values.max()) / scale), time_s[outside][[0, -1]]
                    trained = low / scale, high / scale
                    outliers.append(
                        Outlier(spec.name, name, float(outside.mean()), seen, trained, *span.round(2).tolist())
                    )
    # A policy may read one value in two terms.
    worst = {(each.policy, each.name): each for each in sorted(outliers, key=lambda each: each.share)}
    return sorted(worst.values(), key=lambda each: -each.share) if is_judged else None


def check_inputs(outliers: list[Outlier]) -> list[Finding]:
    if not (common := [outlier for outlier in outliers if outlier.share > OUTSIDE_SHARE]):
        return []
    named = ", ".join(f"{outlier.name} ({outlier.share:.0%} of ticks)" for outlier in common[:_NAMED])
    more = f", and {len(common) - _NAMED} more" if len(common) > _NAMED else ""
    text = f"The policy was given values that it did not see in training: {named}{more}."
    return [Finding("unfamiliar_input", text, min(each.from_s for each in common), max(each.to_s for each in common))]
