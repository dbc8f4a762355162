"""Checks of the motors. Each should give the torque kp (target - position) - kd speed, within its limit."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.bags.report.finding import Finding, in_windows
from surefoot.control.status import Mode
from surefoot.control.supervisor import JOINT_MARGIN_RAD
from surefoot.geometry import Array
from surefoot.robots.state import TICK_S

LATE_TICKS = 6  # the most that are looked for
WEAK_SHARE = 0.78  # policies are trained on gains from 0.8 to 1.2
SATURATED_SHARE = 0.15
SHAKING_HZ, SHAKING_RAD_S = 8.0, 1.0
_CHECK_IDS = "Check the motors' IDs, and the names in /joint_states."
_LEAST_ROWS = 12
_LEAST_NM = 1.0
_SPECTRUM_TICKS = 64


def _rms(values: Array) -> Array:
    return np.sqrt(np.square(values).mean(axis=0))


class Motors:
    def __init__(self, recording: Recording) -> None:
        self._recording, self._names = recording, recording.robot.joint_names
        self._limit = recording.robot.joint_values("torque_limit_nm")
        self.told = recording.held
        if "motor_targets" not in recording.topics and not recording.is_dry:
            # The policy's last answer is what the supervisor passes on.
            drives = np.array([status.policy_drives for status in recording.status])
            self.told = np.full_like(recording.asked, np.nan)
            self.told[1:][drives[:-1]] = recording.asked[:-1][drives[:-1]]
        self._is_driven = np.isfinite(self.told).all(axis=(1, 2)) & self.told[:, 1].any(axis=1)
        known = self._is_driven & np.isfinite(recording.torque + recording.position + recording.speed).all(axis=1)
        runs = np.convolve(known, np.ones(LATE_TICKS + 1, int))[: len(known)]
        self.rows = np.flatnonzero(runs > LATE_TICKS)

    def _law(self, rows: Array, late: int = 0, order: Array | slice = slice(None)) -> Array:
        """The torque, if each joint follows the target of the one that `order` names."""
        target, kp, kd = self.told[rows - late][:, :, order].swapaxes(0, 1)
        torque = kp * (target - self._recording.position[rows]) - kd * self._recording.speed[rows]
        return torque.clip(-self._limit[order], self._limit[order])

    def _misfit(self, rows: Array, late: int, order: Array | slice = slice(None)) -> Array:
        """For each joint, in N m. A weak motor fits too, as the law may be scaled down."""
        law, torque = self._law(rows, late, order), self._recording.torque[rows]
        gain = (law * torque).sum(axis=0) / (np.square(law).sum(axis=0) + 1e-9)
        return _rms(torque - gain.clip(0.1, 1.3) * law)

    def _lateness(self, rows: Array) -> int:
        misfits = np.array([self._misfit(rows, late) for late in range(LATE_TICKS + 1)])
        shares = np.sort(misfits / (misfits[0] + 0.05 * _LEAST_NM), axis=1)
        best = int(shares[:, :-2].mean(axis=1).argmin())
        # A robot that stands still shows nothing, and must not be judged by its noise.
        gains = (misfits[best] < 0.6 * misfits[0]) & (misfits[0] - misfits[best] > 0.3 * _LEAST_NM)
        return best if gains.sum() >= 4 else 0

    def _pairs(self, rows: Array, late: int) -> list[tuple[int, int]]:
        count, own = len(self._names), self._misfit(rows, late)
        crossed = np.array([self._misfit(rows, late, np.full(count, other)) for other in range(count)])
        fits = (crossed < 0.4 * own) & (own - crossed > 0.5 * _LEAST_NM)
        return [(a, b) for a, b in np.argwhere(fits & fits.T).tolist() if a < b]

    def _strength(self, rows: Array, late: int) -> dict[int, float]:
        """Where most is asked, so that a lowered limit shows as a lowered gain does."""
        law, torque = self._law(rows, late), self._recording.torque[rows]
        # Noise in the joints' readings makes the law seem large. This bound, from the torque's side, is free of it.
        is_low = (_rms(torque) ** 2 < 0.85 * (law * torque).mean(axis=0)) | (_rms(torque) < 0.2 * _rms(law))
        law = law * (np.abs(law) >= np.quantile(np.abs(law), 0.8, axis=0))
        shares = (law * torque).sum(axis=0) / (np.square(law).sum(axis=0) + 1e-9)
        is_tried = np.abs(law).sum(axis=0) > 2 * _LEAST_NM * (law != 0).sum(axis=0)
        weak = np.flatnonzero(is_tried & is_low & (shares < WEAK_SHARE)).tolist()
        return {joint: max(0.0, float(shares[joint])) for joint in weak}

    def _causes(self, window: Array) -> dict[str, str]:
        if len(rows := self.rows[window]) < _LEAST_ROWS:
            return {}
        late, names = self._lateness(rows), self._names
        pairs = self._pairs(rows, late)
        found = {
            f"swapped_joints {a} {b}": f"The joints {names[a]} and {names[b]} are swapped: each follows the other's "
            f"target. {_CHECK_IDS}"
            for a, b in pairs
        }
        if late:
            least_ms, most_ms = late * TICK_S * 1e3, (late + 1) * TICK_S * 1e3
            found["latency"] = (
                f"Extra latency: commands reach the motors {least_ms:.0f} to {most_ms:.0f} ms "
                "after the state that they answer, and policies bear 20. Check the network and the computer's load."
            )
        for joint, share in sorted(self._strength(rows, late).items(), key=lambda item: item[1]):
            if not any(joint in pair for pair in pairs):
                found[f"weak_motor {joint}"] = (
                    f"The motor of {names[joint]} is weak: it gives {share:.0%} of the torque that is asked of it. "
                    "Let it cool, and check its cable and the battery."
                )
        return found

    def _out_of_range(self, rows: Array) -> dict[str, str]:
        """The supervisor does not arm such a robot, so no torque tells what is wrong."""
        robot, names, angles = self._recording.robot, self._names, np.median(self._recording.position[rows], axis=0)
        lower, upper = (
            robot.joint_values("lower_rad") - JOINT_MARGIN_RAD,
            robot.joint_values("upper_rad") + JOINT_MARGIN_RAD,
        )
        fits = ~((angles[:, None] < lower) | (angles[:, None] > upper))
        wrong = np.flatnonzero(~fits.diagonal()).tolist()
        if len(wrong) == 2 and fits[wrong, wrong[::-1]].all():
            a, b = wrong
            return {
                f"swapped_joints {a} {b}": f"The joints {names[a]} and {names[b]} are swapped: "
                f"each reads an angle that only the other can have. {_CHECK_IDS}"
            }
        return {
            f"joint_range {joint}": f"{names[joint]} reads {angles[joint]:.2f} rad, which is outside its range. It is "
            f"swapped with another joint, or its zero is wrong. {_CHECK_IDS}"
            for joint in wrong
        }

    def causes(self) -> Iterator[Finding]:
        yield from in_windows(self._recording, self._causes, self.rows)
        idle = np.flatnonzero([status.mode is Mode.PASSIVE for status in self._recording.status])
        yield from in_windows(self._recording, lambda window: self._out_of_range(idle[window]), idle)

    @cached_property
    def tracking_rad(self) -> Array:
        """For each joint: the RMS of the target less the position."""
        return (
            _rms((self.told[:, 0] - self._recording.position)[self._is_driven])
            if self._is_driven.any()
            else np.zeros(0)
        )

    @cached_property
    def saturated(self) -> Array:
        """(rows, joints)."""
        return np.abs(self._recording.torque) > 0.95 * self._limit

    def saturation(self) -> Iterator[Finding]:
        def check(window: Array) -> dict[str, str]:
            shares = self.saturated[self.rows[window]].mean(axis=0) * (len(window) > 2 / TICK_S)
            return {
                f"saturation {joint}": f"{self._names[joint]} is at its torque limit {shares[joint]:.0%} of the time. "
                "Take weight off the robot, or go slower."
                for joint in np.flatnonzero(shares > SATURATED_SHARE)
            }

        return in_windows(self._recording, check, self.rows)

    @cached_property
    def shaking(self) -> tuple[Array, Array, Array]:
        """For each second or so: its first row, and how far each joint's fast motion exceeds its slow, at what Hz."""
        count = len(self._recording) // _SPECTRUM_TICKS
        speed = self._recording.speed[: count * _SPECTRUM_TICKS].reshape(count, _SPECTRUM_TICKS, len(self._names))
        taper, hertz = np.hanning(_SPECTRUM_TICKS), np.fft.rfftfreq(_SPECTRUM_TICKS, TICK_S)
        fast = hertz >= SHAKING_HZ
        sizes = np.abs(np.fft.rfft(np.nan_to_num(speed) * taper[:, None], axis=1)) * 2 / taper.sum()
        # A stride has fast overtones too, but they are smaller than the stride.
        sizes = (sizes[:, fast] - sizes[:, ~fast].max(axis=1, keepdims=True)).clip(min=0)
        return np.arange(count) * _SPECTRUM_TICKS, sizes.max(axis=1), hertz[fast][sizes.argmax(axis=1)]

    def oscillation(self) -> Iterator[Finding]:
        rows, sizes, hertz = self.shaking

        def check(window: Array) -> dict[str, str]:
            # It must last through two stretches, as a landing does not.
            lasting = np.minimum(sizes[window[1:]], sizes[window[:-1]])
            if not lasting.size or lasting.max() < SHAKING_RAD_S:
                return {}
            when, joint = np.unravel_index(lasting.argmax(), lasting.shape)
            return {
                "oscillation": f"{self._names[joint]} shakes at {hertz[window[when], joint]:.0f} Hz. "
                "Latency, a loose part or too much gain does that."
            }

        return in_windows(self._recording, check, rows)
