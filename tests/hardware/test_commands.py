"""doctor, calibrate, and what onboard.launch.py refuses."""

import json
import os
import subprocess
import sys

import pytest
import yaml

from surefoot.errors import SurefootError
from surefoot.hardware.doctor import check_socket_size
from surefoot.stack.environment import on_loopback
from tests.support import ROOT, assert_short_error, figures, surefoot

pytestmark = pytest.mark.heavy


def where():
    from tests.hardware.rehearsal import UNITREE_DOMAIN

    return "--interface", "lo", "--domain", UNITREE_DOMAIN


def examine(*arguments, env=None):
    result = surefoot("doctor", *where(), "--json", *arguments, env=env)
    report = json.loads(result.stdout)
    assert result.returncode == (not report["ok"])
    return {check["check"]: f"{check['result']}: {check['detail']}" for check in report["checks"]}


def test_doctor_finds_a_tilted_camera_and_a_low_battery(rehearse, tmp_path):
    run = rehearse(lockstep=False)
    run.set(camera_pitch_deg=5.0, battery_percent=25)
    env, camera = run.env | {"XDG_CONFIG_HOME": str(tmp_path)}, ("--camera", "/camera")
    found = examine(*camera, env=env)
    assert all(found[name].startswith("ok") for name in ("ros", "libraries", "interface", "inference", "disk")), found
    assert "priority" in found
    assert " Hz" in found["state"]
    assert " Hz" in found["camera"]
    if found["state"].startswith("ok") and found["camera"].startswith("ok"):  # rates depend on the machine's load
        assert "battery is down to 25%" in found["motors"]
        assert "factory controller (ai)" in found["controller"]
        assert "calibrate" in found["camera pose"]
    run.set(hoist_m=0.2)
    run.pass_time(2)
    assert surefoot("calibrate", *where(), *camera, env=env).returncode == 2
    assert not list(tmp_path.glob("surefoot/*"))


def test_calibrate_writes_the_file_that_doctor_then_applies(rehearse, tmp_path):
    run = rehearse(robot="go2", lockstep=False)
    run.set(camera_pitch_deg=5.0, gyro_bias_rad_s=0.03)
    run.pass_time(3)
    env, options = run.env | {"XDG_CONFIG_HOME": str(tmp_path)}, ("--robot", "go2", "--camera", "/camera")
    path = tmp_path / "surefoot/go2.yaml"
    path.parent.mkdir()
    path.write_text("robot: go2\njoint_offset_rad: {FL_hip_joint: 0.01}\n")
    written = figures(surefoot("calibrate", *where(), *options, "--json", env=env))
    assert written["camera_rpy_error_rad"] == pytest.approx([0, 0.087, 0], abs=0.012)
    assert written["gyro_bias_rad_s"]["body"] == pytest.approx([0.03] * 3, abs=0.01)
    assert yaml.safe_load(path.read_text())["joint_offset_rad"] == {"FL_hip_joint": 0.01}
    assert "FL_hip_joint" in path.with_name("go2.yaml.previous").read_text()
    assert not examine(*options, env=env)["camera pose"].startswith("failed")


def test_doctor_names_what_is_missing():
    found = examine()
    assert "interface lo, DDS domain" in found["state"]
    assert found["camera"].startswith("failed")
    assert "RealSense" in found["camera"]
    assert found["camera pose"].startswith("skipped")


def test_a_silent_robot_is_a_timeout_that_names_the_interface_and_the_domain():
    arguments = "interface:=lo", f"domain:={where()[3]}", "connect_timeout:=1", "robot:=go2"
    result = surefoot("launch", "onboard.launch.py", *arguments, env=os.environ)
    assert result.returncode
    assert f"on interface lo, DDS domain {where()[3]} within 1 s" in result.stdout + result.stderr


@pytest.mark.parametrize(("own_profile", "words"), [(False, "within 1 s"), (True, "uses shared memory")])
def test_a_driver_started_by_hand_leaves_shared_memory_out_or_refuses(own_profile, words):
    """With this profile or without, the tests' own setting for loopback makes ROS add shared memory."""
    env = on_loopback(os.environ) | {"FASTRTPS_DEFAULT_PROFILES_FILE": str(ROOT / "config/dds/local.xml") * own_profile}
    settings = ["-p", "interface:=lo", "-p", f"domain:={where()[3]}", "-p", "connect_timeout:=1.0"]
    command = [sys.executable, "-m", "surefoot.nodes.driver", "--ros-args", *settings]
    result = subprocess.run(command, env=env, capture_output=True, text=True)
    assert result.returncode
    assert words in result.stderr


def test_doctor_asks_for_larger_sockets_only_for_large_images():
    check_socket_size(480 * 270, 212_992)
    with pytest.raises(SurefootError, match="rmem_max"):
        check_socket_size(848 * 480, 212_992)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "no network interface is named"),
        (("interface:=nowhere0",), "there is no network interface 'nowhere0'"),
        (("interface:=lo", "dryrun:=true"), "Did you mean 'dry_run'"),
        (("interface:=lo", "camera:=none"), "needs blind policies"),
        (("interface:=lo", "robot:=go2", "policy:=g1-hike"), "is a policy for the g1"),
        (("interface:=lo", "calibration:=/no/file.yaml"), "does not exist"),
    ],
)
def test_a_bad_launch_starts_nothing(arguments, words):
    assert_short_error(surefoot("launch", "onboard.launch.py", *arguments), words)


def test_a_newer_cyclonedds_is_refused_before_it_is_loaded(tmp_path):
    (tmp_path / "cyclonedds-11.0.1.dist-info").mkdir()
    (tmp_path / "cyclonedds-11.0.1.dist-info/METADATA").write_text("Name: cyclonedds\nVersion: 11.0.1\n")
    env = os.environ | {"PYTHONPATH": f"{tmp_path}:{os.environ['PYTHONPATH']}"}
    assert_short_error(surefoot("launch", "onboard.launch.py", "interface:=lo", env=env), "cyclonedds==0.10.2")
