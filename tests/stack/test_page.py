import re

import cv2
import numpy as np
import psutil
import pytest

from tests.support import depth_width, field

pytestmark = pytest.mark.heavy


def ground_share(page):
    """Of the 3-D view."""
    blue, green, red = cv2.split(cv2.imdecode(np.frombuffer(page.screenshot(), np.uint8), cv2.IMREAD_COLOR)[:, :600])
    return np.mean((green > blue) & (green > red))


@pytest.mark.timeout(1200)
def test_the_page_shows_and_drives_the_robot(launch, page, holosoma):
    stack = launch(viewer=True, port=18080, course="platform:height=0.1").until_running()
    stack.wait(lambda: "open http" in stack.log)
    url, port = re.search(r"open (http://127.0.0.1:(\d+))", stack.log).groups()
    assert {link.laddr.ip for link in psutil.net_connections() if link.laddr and link.laddr.port == int(port)} == {
        "127.0.0.1"
    }
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(url)
    stack.wait(lambda: field(page, "State").input_value() == "running")
    stack.wait(lambda: depth_width(page) > 100)
    stack.wait(lambda: ground_share(page) > 0.5)  # as from beside the robot. It is drawn long after the panel

    page.mouse.click(150, 650)
    stack.wait(
        lambda: stack.announced("commander/status")["goal"] or stack.announced("commander/status")["goal_outcome"]
    )
    field(page, "Turn left").fill("0.8")
    stack.wait(lambda: stack.announced("commander/status")["source"] == "cmd_vel")
    page.get_by_role("button", name="Stop", exact=True).click()
    stack.wait(lambda: field(page, "State").input_value() == "stopping")
    page.get_by_role("button", name="Arm").click()
    stack.wait(lambda: field(page, "State").input_value() == "running")
    stack.wait(lambda: stack.announced("commander/status")["source"] == "none")
    assert float(field(page, "Turn left").input_value()) == 0

    field(page, "Bundle path").fill("/<img src=x>")
    page.get_by_role("button", name="Load bundle").click()
    stack.wait(lambda: field(page, "Message").input_value() == "/<img src=x> does not exist")
    field(page, "Policy").last.click()
    page.get_by_role("option", name="g1-balance").click()
    stack.wait(lambda: stack.announced("policy/bundles")[0]["name"] == "g1-balance")
    assert stack.worst_tilt < 0.6
    assert not errors
