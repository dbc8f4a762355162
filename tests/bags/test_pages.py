"""The report and the player, in a real browser."""

import re
import signal
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.bags.support import with_text
from tests.support import depth_width, field, figures, surefoot, without_ros

pytestmark = pytest.mark.heavy
HOSTILE = "</script><img src=x onerror=alert(1)><b>{{ 7 * 7 }}</b>"


def test_the_report_stands_alone_draws_its_plots_and_keeps_text_as_text(record, page, tmp_path):
    bag = with_text(record(condition="sensors:weak=left_knee", seconds=5), tmp_path / "<i>bag", HOSTILE)
    path, requests, errors = figures(surefoot("report", bag, "--json"))["page"], [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.goto(f"file://{path}")
    expect(page.locator("#findings li").first).to_contain_text("left_knee_joint is weak")
    expect(page.locator("h1")).to_have_text("<i>bag")
    for part in ("#findings", "#events"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    assert page.locator("b, i, img[src=x]").count() == 0
    assert page.locator(".plot").count() == page.locator(".plot:has(.trace, .hm)").count() == 10
    assert page.locator("#strip img").evaluate_all("images => images.filter(image => image.naturalWidth).length") == 12

    box = page.locator(".plot .nsewdrag").first
    box.hover(position={"x": 100, "y": 50})
    page.mouse.down()
    box.hover(position={"x": 300, "y": 50}, force=True)
    page.mouse.up()
    page.wait_for_function("() => [...document.querySelectorAll('.plot')].at(-1).layout.xaxis.range[1] < 3")
    assert not errors
    assert all(url.startswith(("file:", "data:", "blob:")) for url in requests)


def test_view_plays_the_run(go2_bag, page):
    command = [sys.executable, "-m", "surefoot", "replay", go2_bag, "--view", "--port", "18180"]
    with subprocess.Popen(command, env=without_ros(), stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as cli:
        try:
            page.goto(next(filter(None, (re.search(r"open (http://127.0.0.1:\d+)", line) for line in cli.stderr)))[1])
            expect(field(page, "State")).to_have_value("running", timeout=60_000)
            expect(field(page, "Difference")).to_have_value("0 rad", timeout=60_000)
            assert any(depth_width(page) > 100 or page.wait_for_timeout(100) for _ in range(600))
        finally:
            cli.send_signal(signal.SIGINT)
        assert "max_action_error" in cli.stdout.read()
