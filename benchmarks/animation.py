"""Makes the README's animation: the demo's walk, drawn by the demo's page in headless Chromium."""

import argparse
import shutil
from pathlib import Path

import viser
from PIL import Image
from playwright.sync_api import sync_playwright

from benchmarks.scenarios import follow_the_course, stand_on
from surefoot.policy.bundle import load_bundle
from surefoot.robots.state import TICK_S
from surefoot.viewer.scene import Scene

SIZE = {"width": 560, "height": 340}
EYE_M = (-0.9, -2.1, 0.55)
EVERY = 6  # ticks
SPEED_UP = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policy", default="g1-hike")
    parser.add_argument("--out", type=Path, default=Path("docs/trail.webp"))
    args = parser.parse_args()
    stack, frames = stand_on(load_bundle(args.policy), "trail"), []
    server, world = viser.ViserServer("127.0.0.1", verbose=False), stack.world
    scene = Scene(server, world.robot, world.course, lambda _: None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--enable-unsafe-swiftshader"]
        )
        page = browser.new_page(viewport={"width": 64, "height": 64})
        page.goto(f"http://127.0.0.1:{server.get_port()}")
        page.wait_for_timeout(10_000)
        (client,) = server.get_clients().values()
        for tick, _ in enumerate(follow_the_course(stack)):
            if tick % EVERY == 0:
                pose = world.data.qpos.copy()
                scene.show_robot(pose[:3], pose[3:7], pose[7:], follow=False)
                view = {"position": scene.focus + EYE_M, "wxyz": client.camera.wxyz, "fov": 0.85}
                frames.append(Image.fromarray(client.get_render(**SIZE, **view, transport_format="jpeg")))
    frames[0].save(
        args.out, save_all=True, append_images=frames[1:], duration=round(1000 * EVERY * TICK_S / SPEED_UP), quality=55
    )


if __name__ == "__main__":
    main()
