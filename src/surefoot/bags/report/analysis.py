"""Runs every check, and puts causes before their effects."""

from dataclasses import dataclass

from surefoot.bags.recording import Recording
from surefoot.bags.report import camera, health, imu, inputs
from surefoot.bags.report.finding import Finding
from surefoot.bags.report.motors import Motors

CAUSES = (
    *("swapped_joints", "joint_range", "late_ticks", "latency", "weak_motor", "imu_bias", "camera_pose"),
    *("depth_rate", "depth_holes", "depth_age", "depth_outage", "heat"),
)
EFFECTS = ("stop", "oscillation", "saturation", "unfamiliar_input", "slow")


@dataclass(frozen=True)
class Analysis:
    findings: list[Finding]
    unchecked: list[str]  # so that silence is not taken for health
    motors: Motors
    outliers: list[inputs.Outlier]


def analyse(recording: Recording) -> Analysis:
    motors, sensed, outliers = Motors(recording), imu.usable_rows(recording), inputs.find_outliers(recording)
    floor_rows, floor_errors = camera.pose_errors(recording, sensed)
    findings = [
        *motors.causes(),
        *health.check_timing(recording),
        *imu.check_imus(recording, sensed),
        *camera.check_pose(recording, floor_rows, floor_errors),
        *camera.check_stream(recording),
        *health.check_heat(recording),
        *health.check_stops(recording),
        *motors.oscillation(),
        *motors.saturation(),
        *inputs.check_inputs(outliers or []),
        *health.check_progress(recording),
    ]
    is_blind = bool(recording.policies) and not any(camera.camera_at(recording, row) for row, _ in recording.policies)
    needs = {
        "motors and latency: no /joint_states with effort while /motor_targets or /motor_command drove": len(
            motors.rows
        ),
        "IMUs: no messages share the stamps of /joint_states": len(sensed),
        "depth: no /depth/frames, /depth/policy_image or camera images": is_blind or len(recording.frame_rows),
        "the camera's pose: too few images in metres of a level floor": is_blind
        or len(floor_rows) >= camera.LEAST_PICTURES,
        "observations: too few on /policy/ticks, or no bundle that states its training ranges": outliers is not None,
        "stops: no /supervisor/status": recording.statuses,
        "temperature: no /diagnostics from the driver": recording.simulated or recording.figures,
    }
    findings.sort(key=lambda finding: (*CAUSES, *EFFECTS).index(finding.kind))
    return Analysis(findings, [text for text, has in needs.items() if not has], motors, outliers or [])
