"""A run as CSV, with a line for each state."""

import csv
from pathlib import Path

import numpy as np

from surefoot.bags.recording import Recording
from surefoot.geometry import Array

_ROWS_AT_ONCE = 2000


def as_text(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _columns(recording: Recording, replayed: Array | None) -> list[tuple[list[str], Array]]:
    def named(prefix: str, names: str | list[str], values: Array) -> tuple[list[str], Array]:
        return [f"{prefix}.{name}" for name in names], values

    joints = recording.robot.joint_names
    columns = [
        named("command", ["forward", "lateral", "yaw"], recording.command),
        named("velocity", "xyz", recording.velocity),
        named("odom", "xyz", recording.pose[:, :3]),
        (["latency_s", "depth_age_s"], np.stack([recording.latency_s, recording.depth_age_s], 1)),
    ]
    for index, imu in enumerate(recording.robot.imus):
        parts = zip(
            ("orientation", "angular_velocity", "acceleration"),
            ("wxyz", "xyz", "xyz"),
            recording.imu(index),
            strict=True,
        )
        columns += [named(f"{imu.name}.{part}", axes, values) for part, axes, values in parts]
    by_joint = {"position": recording.position, "speed": recording.speed, "torque": recording.torque}
    by_joint |= {"target": recording.asked[:, 0]} | ({} if replayed is None else {"replayed": replayed})
    return columns + [named(prefix, joints, values) for prefix, values in by_joint.items()]


def write_csv(recording: Recording, path: Path, replayed: Array | None = None) -> None:
    """What was not recorded is an empty cell."""
    columns = _columns(recording, replayed)
    header = [name for names, _ in columns for name in names]
    numbers = ",".join(["%.7g"] * len(header))
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerow(["time_s", "stamp_s", "mode", "reason", "policy", *header])
        # Only the text needs quoting, and the module is slow with numbers.
        quoted = csv.writer(file, lineterminator="", quoting=csv.QUOTE_ALL)
        for start in range(0, len(recording), _ROWS_AT_ONCE):
            block = np.hstack([values[start : start + _ROWS_AT_ONCE] for _, values in columns])
            for row, values in enumerate(block.tolist(), start):
                status, policy = recording.status[row], recording.policy_at(row)
                file.write(f"{recording.time_s[row]:.4f},{recording.keys[row] * 1e-6:.6f},")
                mode = status.mode.value if recording.statuses else ""
                quoted.writerow([mode, as_text(status.reason), as_text(policy.name) if policy else ""])
                file.write(f",{numbers % tuple(values)}\r\n".replace("nan", ""))
