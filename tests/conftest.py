import os
import runpy
import shutil
from importlib.metadata import distribution
from pathlib import Path

import pytest

from surefoot.policy.importers import import_policy
from tests.support import REFERENCE, ROOT, without_ros

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--enable-unsafe-swiftshader",
]
# With no GPU, a 3-D view that draws without a break leaves the page no time to answer.
FEW_FRAMES = """
window.requestAnimationFrame = draw => setTimeout(() => draw(performance.now()), 1000);
window.cancelAnimationFrame = clearTimeout;
"""
ON_ROS = ("stack", "hardware")


def pytest_addoption(parser):
    parser.addoption("--all", action="store_true", help="also run the heavy suites")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        # The tests on ROS share its domains, so one worker runs them in turn.
        for item in items:
            item.add_marker(pytest.mark.xdist_group("ros" if item.path.parent.name in ON_ROS else item.path.stem))
        items.sort(key=lambda item: item.path.parent.name not in ON_ROS)
    if not config.getoption("--all"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("heavy")])
        items[:] = [item for item in items if not item.get_closest_marker("heavy")]


def pytest_runtest_setup(item):
    """The other worker takes what processor time the ROS nodes leave."""
    if hasattr(item.config, "workerinput") and item.path.parent.name not in ON_ROS:
        os.nice(max(0, 10 - os.nice(0)))


def pytest_configure(config):
    if config.getoption("--all"):
        # Installed before any test runs, so that the tests themselves need no network.
        script = runpy.run_path(str(ROOT / "run"))
        environment, nvidia = script["environment"], script["NVIDIA_PYTHON"]
        config.environments = {
            "demo": environment("ros", nvidia, ["runtime", "ros"]),
            "runtime": environment("runtime", script["PYTHON"], ["runtime"]),
            "isaaclab": environment("isaaclab", nvidia, ["isaaclab"]),
            "oldest": environment("oldest", "3.10", ["runtime", "oldest", "samples"]),
        }


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright  # not in every environment

    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert chromium, "the page's test needs Chromium on the PATH"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=QUIET, env=without_ros())
        page = browser.new_page(viewport={"width": 1000, "height": 760})
        page.set_default_timeout(120_000)
        page.add_init_script(FEW_FRAMES)
        yield page
        browser.close()


@pytest.fixture(scope="session")
def reference():
    if not REFERENCE.is_dir():
        pytest.skip("needs other projects' checkpoints in ../shared/reference, which cannot be redistributed")
    return REFERENCE


@pytest.fixture(scope="session")
def hiking(reference, tmp_path_factory):
    return import_policy(reference / "hiking-stairs", tmp_path_factory.mktemp("hiking"))


@pytest.fixture(scope="session")
def unitree(reference, tmp_path_factory):
    return import_policy(reference / "unitree-rl-lab-g1", tmp_path_factory.mktemp("unitree"))


@pytest.fixture(scope="session")
def holosoma_file():
    return Path(
        distribution("holosoma-inference").locate_file("holosoma_inference/models/loco/g1_29dof/ppo_g1_29dof.onnx")
    )


@pytest.fixture(scope="session")
def holosoma(holosoma_file, tmp_path_factory):
    return import_policy(holosoma_file, tmp_path_factory.mktemp("holosoma"))
