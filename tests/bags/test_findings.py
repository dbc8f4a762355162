"""The report's first finding names the cause."""

from dataclasses import replace

import numpy as np
import pytest

from surefoot.bags.report.analysis import analyse
from surefoot.control.status import POLICY_CLOSING, STOP_ASKED, Mode, Status
from surefoot.errors import SurefootError
from surefoot.robots import G1
from surefoot.sim.conditions import get_condition
from tests.bags.support import findings, read, rewrite

G1_RUN, GO2_RUN = ("g1-hike", "trail"), ("go2-parkour", "parkour")


@pytest.mark.parametrize(
    ("run", "fault", "kind", "words"),
    [
        (G1_RUN, "latency_s=0.03", "latency", ["20 to 40 ms"]),
        (G1_RUN, "latency_s=0.065", "latency", ["60 to 80 ms"]),
        (GO2_RUN, "latency_s=0.045", "latency", ["40 to 60 ms"]),
        (G1_RUN, "camera_pitch_deg=8", "camera_pose", ["pitched 8.", "down"]),
        (G1_RUN, "camera_pitch_deg=-14", "camera_pose", ["pitched 1", "up"]),
        (GO2_RUN, "camera_pitch_deg=-5", "camera_pose", ["up"]),
        (G1_RUN, "camera_hz=15", "depth_rate", ["15 Hz"]),
        (GO2_RUN, "camera_hz=6", "depth_rate", ["6 Hz"]),
        (G1_RUN, "swapped=left_knee+right_knee", "swapped_joints", ["left_knee", "right_knee"]),
        (G1_RUN, "swapped=left_hip_pitch+left_hip_roll", "swapped_joints", ["left_hip_pitch", "left_hip_roll"]),
        (GO2_RUN, "swapped=RL_hip+RL_calf", "swapped_joints", ["RL_hip", "RL_calf"]),
        (G1_RUN, "weak=left_knee,strength=0.5", "weak_motor", ["left_knee", "50%"]),
        (G1_RUN, "weak=right_ankle_pitch,strength=0.7", "weak_motor", ["right_ankle_pitch"]),
        (GO2_RUN, "weak=RR_hip,strength=0", "weak_motor", ["RR_hip", " 0%"]),
        (G1_RUN, "gyro_bias_rad_s=0.07", "imu_bias", ["gyroscope", "+0.07"]),
        (G1_RUN, "imu_pitch_deg=-5", "imu_bias", ["accelerometer"]),
        (GO2_RUN, "gyro_bias_rad_s=-0.3", "imu_bias", ["gyroscope", "-0.30"]),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_first_finding_names_the_fault(record, run, fault, kind, words):
    first, *others = findings(record(*run, f"sensors:{fault}", seconds=6))
    assert first.kind == kind
    assert all(word in first.text for word in words), first.text
    assert not {"latency", "weak_motor", "swapped_joints", "imu_bias"} - {kind} & {other.kind for other in others}


def test_a_clean_run_has_no_finding_and_all_is_checked(g1_bag, go2_bag):
    for bag in (g1_bag, go2_bag):
        analysis = analyse(read(bag))
        assert (analysis.findings, analysis.unchecked) == ([], [])


@pytest.mark.parametrize(("course", "condition"), [("slope", "sensors"), ("stairs_down", "field")])
def test_a_slope_and_noise_are_no_faults(record, course, condition):
    assert findings(record("g1-hike", course, condition, seconds=11)) == []


def test_an_unfamiliar_observation_is_named(g1_bag):
    recording = read(g1_bag)
    spec = recording.policies[0][1].bundle.spec
    index = [term.term for term in spec.observations].index("projected_gravity")
    for _, _, values in recording.observations[-100:]:
        values[spec.size(spec.observations[: index + 1]) - 1] = 30
    (finding,) = analyse(recording).findings
    assert (finding.kind, finding.to_s) == ("unfamiliar_input", round(recording.time_s[-1], 2))
    assert "projected_gravity[y] (29% of ticks)" in finding.text


def test_a_fault_that_comes_late_in_a_long_run_is_found_with_its_time(g1_bag):
    one = read(g1_bag)
    tables = {
        name: np.concatenate([value[150:]] * 30)
        for name, value in vars(one).items()
        if np.shape(value if isinstance(value, np.ndarray) else 0)[:1] == (len(one),)
    }
    long = replace(one, **tables | {"time_s": np.arange(9000) * 0.02}, statuses=[(0, Status(Mode.RUNNING))])
    long.torque[-1000:, 3] *= 0.6
    (weak,) = [finding for finding in analyse(long).findings if finding.kind == "weak_motor"]
    assert weak.from_s == pytest.approx(160, abs=1)


def shake(recording):
    recording.speed[:, 14] += 2 * np.sin(2 * np.pi * 13 * recording.time_s)
    recording.held[:, 0, 14] = np.nan


def saturate(recording):
    recording.torque[::2, 3] = G1.joints[3].torque_limit_nm


def answer_late(recording):
    recording.simulated, recording.latency_s[::10] = False, 0.03


def heat(recording):
    recording.figures["hottest_casing_c"] = np.array([10, 200, 400]), np.array([50.0, 71.0, 76.0])


def lose_depth(recording):
    recording.depth_age_s[300:350] += np.arange(50) * 0.02


def stop(recording):
    recording.statuses += [(300, Status(Mode.STOPPING, STOP_ASKED)), (400, Status(Mode.DAMPING, "emergency stop"))]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (shake, "waist_pitch_joint shakes at 13 Hz"),
        (saturate, "left_knee_joint is at its torque limit 50%"),
        (answer_late, "10% of ticks are late"),
        (heat, "reached 76 °C"),
        (lose_depth, "No usable depth came for 1.0 s"),
        (lambda recording: recording.frame_validity.fill(0.6), "40% of the depth image is holes"),
        (lambda recording: recording.depth_age_s.fill(0.15), "150 ms old"),
        (lambda recording: recording.velocity.fill(0.1), "made 0.10 m/s"),
        (stop, "damping: emergency stop"),
    ],
)
def test_other_troubles_are_named(g1_bag, spoil, words):
    spoil(recording := read(g1_bag))
    (finding,) = analyse(recording).findings
    assert words in finding.text


def test_depth_that_ends_at_a_shutdown_is_no_outage(g1_bag):
    lose_depth(recording := read(g1_bag))
    recording.statuses.append((300, Status(Mode.STOPPING, POLICY_CLOSING, on_fallback=True)))
    assert analyse(recording).findings == []


def test_with_few_topics_it_checks_what_it_can_and_says_what_it_could_not(record, tmp_path):
    bag = record(condition="sensors:latency_s=0.03", seconds=5)
    without = ("policy/ticks", "motor_targets", "depth/frames", "odom")
    analysis = analyse(read(rewrite(bag, tmp_path / "some", without)))
    assert [finding.kind for finding in analysis.findings] == ["latency"]
    assert [text.partition(":")[0] for text in analysis.unchecked] == ["the camera's pose", "observations"]


@pytest.mark.parametrize(
    ("faults", "words"),
    [("latency=1", "Did you mean 'latency_s'"), ("weak=left_nee", "left_knee"), ("swapped=left_knee", "swapped")],
)
def test_a_misspelt_fault_is_refused(faults, words):
    with pytest.raises(SurefootError, match=words):
        get_condition(f"sensors:{faults}").faults.motors(G1)
