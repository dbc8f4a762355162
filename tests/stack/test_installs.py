"""The package outside the checkout, and on the oldest platforms that it supports."""

import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from surefoot.stack.environment import on_loopback, with_bundled_ros
from tests.stack.test_demo import PRIVATE
from tests.support import ROOT, figures

pytestmark = pytest.mark.heavy
SHORT_WALK = ("--course", "flat:length=2", "--json")


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns(".*", "runs", "build", "install", "log", "dist", "*.egg-info", "__pycache__")
    return shutil.copytree(ROOT, tmp_path / "src/surefoot", ignore=ignored)


def test_launch_starts_the_stack_from_a_colcon_install(source, tmp_path):
    environment = with_bundled_ros(PRIVATE)
    run(sys.executable, "-m", "colcon", "build", cwd=tmp_path, env=environment)
    shutil.rmtree(source)
    prefix, report = tmp_path / "install/surefoot", tmp_path / "report.json"
    assert (prefix / "share/surefoot/config/joysticks/xbox.yaml").is_file()
    # What `ros2 launch surefoot sim.launch.py` does. The bundled ROS 2 lacks that verb.
    (tmp_path / "start.py").write_text(f"""
import sys
from ament_index_python import get_package_share_directory
from launch import LaunchDescription, LaunchService
from launch.actions import IncludeLaunchDescription, RegisterEventHandler
from launch.event_handlers import OnProcessStart
from launch.launch_description_sources import AnyLaunchDescriptionSource

source = AnyLaunchDescriptionSource(get_package_share_directory("surefoot") + "/launch/sim.launch.py")
arguments = [("course", "flat:length=2"), ("guide", "true"), ("report", "{report}")]
service = LaunchService()
show = RegisterEventHandler(OnProcessStart(on_start=lambda event, _: print(event.cmd[0])))
include = IncludeLaunchDescription(source, launch_arguments=arguments)
service.include_launch_description(LaunchDescription([show, include]))
sys.exit(service.run())
""")
    started = run(
        "bash", "-c", f". install/local_setup.bash && {sys.executable} start.py", cwd=tmp_path, env=environment
    )
    assert f"{prefix}/lib/surefoot/policy_node" in started.stdout
    assert json.loads(report.read_text())["finished"]


def test_the_wheel_holds_the_policies_and_runs(source, tmp_path, pytestconfig):
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", source, env=PRIVATE)
    (wheel,) = (source / "dist").glob("*.whl")
    assert not any("training" in name for name in zipfile.ZipFile(wheel).namelist())
    python, prefix = pytestconfig.environments["runtime"] / "python", tmp_path / "prefix"
    run(
        ROOT / ".venv/uv/bin/uv",
        "pip",
        "install",
        "--offline",
        "--no-deps",
        "--python",
        python,
        "--prefix",
        prefix,
        wheel,
    )
    options = {"env": PRIVATE | {"PYTHONPATH": str(next(prefix.glob("lib/*/site-packages")))}, "cwd": tmp_path}
    script = prefix / "bin/surefoot"
    assert figures(run(script, "inspect", "g1-hike", "--json", **options))["path"].startswith(str(prefix))
    assert (
        figures(run(script, "eval", "--policy", "g1-hike", "--trials", 1, *SHORT_WALK, **options))["success_rate"] == 1
    )
    refusal = subprocess.run([script, "demo"], capture_output=True, text=True, **options).stderr
    assert all(part in refusal for part in ("needs ROS 2", f"install {wheel.as_uri()} ", "--no-deps isaacsim-ros2"))


@pytest.mark.timeout(1200)
@pytest.mark.parametrize(
    "tests",
    [
        [
            *(f"tests/stack/test_{name}.py" for name in ("commands", "demo", "faults", "messages", "record", "swap")),
            "-k",
            "not walks_the_trail and not unfinished_course",  # long, and the other demo meets as much of ROS
        ],
        [
            "tests/hardware/test_cycle.py",
            "tests/hardware/test_faults.py",
            "--all",
            "-k",
            "g1_is_armed or go2_stands or ctrl_c or watchdog",
        ],
    ],
    ids=["simulated", "onboard"],
)
def test_the_launch_tests_pass_on_humble(tests, tmp_path):
    environment = on_loopback(with_bundled_ros(PRIVATE, "humble"))
    result = run(sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path}", *tests, env=environment, cwd=ROOT)
    assert " passed" in result.stdout


def test_the_tests_that_need_no_ros_pass_on_python_3_10(pytestconfig, tmp_path):
    python = pytestconfig.environments["oldest"] / "python"
    tests = "tests/unit", "tests/simulation/test_calibration.py", "tests/simulation/test_world.py"
    walk = run(python, "-m", "surefoot", "eval", "--policy", "g1-hike", "--trials", 1, *SHORT_WALK, env=PRIVATE)
    assert figures(walk)["success_rate"] == 1
    run(python, "-m", "compileall", "-q", ROOT / "src", ROOT / "launch", env=PRIVATE)
    result = run(python, "-m", "pytest", "-q", f"--basetemp={tmp_path}", *tests, env=PRIVATE, cwd=ROOT)
    assert " passed" in result.stdout


def test_the_demo_needs_no_torch(pytestconfig):
    assert figures(run(ROOT / "run", "demo", "--headless", *SHORT_WALK, env=PRIVATE))["finished"]
    installed = pytestconfig.environments["demo"].parent / "lib/python3.12/site-packages"
    assert (installed / "mujoco").exists()
    assert not (installed / "torch").exists()
