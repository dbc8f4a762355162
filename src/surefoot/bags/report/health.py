"""Checks of the run as a whole: its timing, heat, progress and stops."""

from collections.abc import Iterator

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.finding import Finding, in_windows
from surefoot.control.status import REQUESTS, Mode
from surefoot.geometry import Array
from surefoot.hardware.reading import CASING_C, WINDING_C
from surefoot.robots.state import TICK_S

LATE_SHARE = 0.01
_SLOW_SHARE = 0.5
_STOPS_SHOWN = 5


def late_ticks(recording: Recording) -> Array:
    """A mask. Simulated time waits for the nodes, so nothing is late in it."""
    is_late = (recording.latency_s > TICK_S) | (np.diff(recording.time_s, prepend=0) > 1.75 * TICK_S)
    return is_late & (not recording.simulated)


def check_timing(recording: Recording) -> Iterator[Finding]:
    rows, is_late = np.flatnonzero(recording.upright), late_ticks(recording)

    def check(window: Array) -> dict[str, str]:
        late = is_late[rows[window]]
        if late.sum() < 3 or late.mean() < LATE_SHARE:
            return {}
        worst_ms = np.nan_to_num(recording.latency_s[rows[window]]).max() * 1e3
        return {
            "late_ticks": f"Extra latency in the stack: {late.mean():.0%} of ticks are late, and the slowest answer "
            f"took {worst_ms:.0f} ms. Stop other programs, and allow real-time priority: see `surefoot doctor`."
        }

    return in_windows(recording, check, rows)


def check_heat(recording: Recording) -> Iterator[Finding]:
    for part, limit_c in (("casing", CASING_C[0]), ("winding", WINDING_C[0])):
        rows, values = recording.figures.get(f"hottest_{part}_c", (np.zeros(0, np.intp), np.zeros(0)))
        if len(hot := recording.time_s[rows[values >= limit_c]]):
            text = f"A motor's {part} reached {values.max():.0f} °C. Let the robot rest."
            yield Finding("heat", text, *hot[[0, -1]].round(2).tolist())


def check_progress(recording: Recording) -> Iterator[Finding]:
    walks = np.array([status.mode is Mode.RUNNING for status in recording.status]) & (not recording.is_dry)
    wanted, made = recording.command[:, 0].copy(), recording.velocity[:, 0]
    ends = [*(row for row, _ in recording.policies[1:]), len(recording)]
    for (start, policy), end in zip(recording.policies, ends, strict=False):
        if policy.bundle:
            wanted[start:end] = wanted[start:end].clip(*policy.bundle.spec.commands.forward)
    rows = np.flatnonzero(walks & (wanted > 0.25) & np.isfinite(made))

    def check(window: Array) -> dict[str, str]:
        asked, got = wanted[rows[window]].mean(), made[rows[window]].mean()
        if len(window) < 5 / TICK_S or got > _SLOW_SHARE * asked:
            return {}
        return {"slow": f"The robot made {got:.2f} m/s of the {asked:.2f} that were asked. The timeline may say why."}

    return in_windows(recording, check, rows)


def check_stops(recording: Recording) -> list[Finding]:
    stops: dict[str, Finding] = {}
    for row, status in recording.statuses:
        if status.reason and not status.reason.startswith(REQUESTS):
            time_s = round(float(recording.time_s[row]), 2)
            first = stops.get(
                status.reason, Finding("stop", f"The supervisor stepped in, {status.describe()}.", time_s, 0)
            )
            stops[status.reason] = Finding("stop", first.text, first.from_s, time_s)
    return [*stops.values()][:_STOPS_SHOWN]
