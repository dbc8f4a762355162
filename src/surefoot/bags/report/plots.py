"""The report's plots, as Plotly figures. No text from a bag goes into them, as Plotly reads markup in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.health import late_ticks
from surefoot.bags.report.motors import SHAKING_HZ, Motors
from surefoot.control.status import Mode
from surefoot.geometry import Array

_POINTS = 4000


@dataclass(frozen=True)
class Plot:
    section: str
    title: str
    data: list[dict[str, Any]]
    layout: dict[str, Any]
    over_time: bool = True


def _numbers(values: Array) -> list[Any]:
    return np.where(np.isfinite(values), values.astype(float).round(4), None).tolist()  # type: ignore[call-overload]


def _line(name: str, time_s: Array, values: Array, **style: Any) -> dict[str, Any]:
    """A long series keeps the least and the greatest of each stretch, so that no spike is lost."""
    if len(values) > _POINTS:
        starts = np.linspace(0, len(values), _POINTS // 2, endpoint=False).astype(np.intp)
        values = np.stack([np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)], 1).ravel()
        time_s = time_s[starts].repeat(2)
    return {"name": name, "x": _numbers(time_s), "y": _numbers(values), "mode": "lines", "line": {"width": 1.3}} | style


def _over_time(section: str, title: str, unit: str, *lines: dict[str, Any]) -> Iterator[Plot]:
    if shown := [line for line in lines if any(value is not None for value in line["y"])]:
        yield Plot(section, title, shown, {"yaxis": {"title": {"text": unit}, "rangemode": "tozero"}})


def _by_joint(title: str, unit: str, joints: list[str], values: Array) -> Iterator[Plot]:
    if len(values):
        bars = {"type": "bar", "x": joints, "y": _numbers(values)}
        layout = {"yaxis": {"title": {"text": unit}, "rangemode": "tozero"}, "height": 320, "showlegend": False}
        yield Plot("Joints", title, [bars], layout, over_time=False)


def _velocity(recording: Recording) -> Iterator[Plot]:
    time_s, made = recording.time_s, np.column_stack([recording.velocity[:, :2], recording.imu(0)[1][:, 2]])
    for axis, (name, unit) in enumerate((("Forward", "m/s"), ("Lateral", "m/s"), ("Turning", "rad/s"))):
        lines = _line("estimated", time_s, made[:, axis]), _line("command", time_s, recording.command[:, axis])
        yield from _over_time("Velocity", name, unit, *lines)


def _joints(recording: Recording, motors: Motors) -> Iterator[Plot]:
    joints = [name.removesuffix("_joint") for name in recording.robot.joint_names]
    yield from _by_joint("Tracking error: target less position", "rad, RMS", joints, motors.tracking_rad)
    if np.isfinite(recording.torque).any():
        yield from _by_joint("Time at the torque limit", "%", joints, 100 * motors.saturated.mean(axis=0))
    rows, sizes, _ = motors.shaking
    if len(rows):
        middles_s = recording.time_s[rows + np.diff(rows[:2]).sum() // 2]
        cells = {"type": "heatmap", "x": _numbers(middles_s), "y": joints, "z": _numbers(sizes.T.round(2)), "zmin": 0}
        cells |= {"zmax": 2, "colorscale": [[0, "#f4f6f8"], [0.5, "#f0b24a"], [1, "#b3261e"]], "showscale": False}
        title = f"Oscillation above {SHAKING_HZ:g} Hz, less slower motion: from 0 (pale) to 2 rad/s (red)"
        yield Plot("Joints", title, [cells], {"height": 90 + 15 * len(joints), "yaxis": {"dtick": 1}})


def make_plots(recording: Recording, motors: Motors) -> list[Plot]:
    time_s, late = recording.time_s, np.flatnonzero(late_ticks(recording))
    latency_ms, frames_s = 1e3 * recording.latency_s, time_s[recording.frame_rows]
    marks = _line(
        "late tick", time_s[late], np.nan_to_num(latency_ms[late]), mode="markers", marker={"color": "#b3261e"}
    )
    heat = [
        _line(name.split("_")[1], time_s[rows], values) for name, (rows, values) in sorted(recording.figures.items())
    ]
    plots = [
        *_velocity(recording),
        *_over_time("Timing", "From a state to its command", "ms", _line("latency", time_s, latency_ms), marks),
        *_over_time("Depth", "Age of the newest image", "ms", _line("age", time_s, 1e3 * recording.depth_age_s)),
        *_over_time("Depth", "Holes", "%", _line("holes", frames_s, 100 * (1 - recording.frame_validity))),
        *_joints(recording, motors),
        *_over_time("Temperature", "The hottest motor", "°C", *heat),
    ]
    if recording.statuses:
        rows, modes = [row for row, _ in recording.statuses], [status.mode.value for _, status in recording.statuses]
        line = {"x": _numbers(time_s[[*rows, -1]]), "y": [*modes, modes[-1]], "mode": "lines", "line": {"shape": "hv"}}
        axis = {"categoryorder": "array", "categoryarray": [mode.value for mode in Mode]}
        plots.append(Plot("Timeline", "The supervisor's mode", [line], {"yaxis": axis, "showlegend": False}))
    return plots
