"""The page's readouts and controls."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
import viser

from surefoot.errors import SurefootError
from surefoot.geometry import Array
from surefoot.perception.picture import coloured

_IMAGE_WIDTH = 240


def style(server: viser.ViserServer) -> Any:
    """Returns its GUI, untyped, as viser's types declare a handle's value read-only."""
    server.gui.configure_theme(control_layout="fixed", show_logo=False, show_share_button=False)
    server.gui.set_panel_label("Surefoot")
    return server.gui


def enlarged(pixels: Array) -> Array:
    zoom = max(1, _IMAGE_WIDTH // pixels.shape[1])
    return pixels.repeat(zoom, 0).repeat(zoom, 1)


class Controls(Protocol):
    """What the page can do. Each returns a line to show, or raises `SurefootError`."""

    def trigger(self, service: str) -> str: ...

    def swap(self, policy: str) -> str: ...


class Panel:
    """Text from elsewhere goes only into text fields, so it is never read as markup."""

    def __init__(self, server: viser.ViserServer, controls: Controls, shipped: list[str]) -> None:
        gui = style(server)
        self._controls = controls
        self._policies = {name: name for name in shipped}
        self._active = ""
        self._driver: int | None = None

        self._state = gui.add_text("State", "starting", disabled=True)
        self._speed = gui.add_text("Speed", "", disabled=True)
        self._source = gui.add_text("Driven by", "", disabled=True)
        self._message = gui.add_text("Message", "Click the ground to set a goal.", disabled=True, multiline=True)
        for label, service, color in (
            ("Stop", "stop", "red"),
            ("Arm", "arm", "green"),
            ("Emergency stop", "estop", "dark"),
        ):
            gui.add_button(label, color=color).on_click(lambda _, service=service: self._trigger(service))
        with gui.add_folder("Drive"):
            self._forward = gui.add_slider("Forward", -1.0, 1.0, 0.05, 0.0, hint="m/s")
            self._turn = gui.add_slider("Turn left", -1.0, 1.0, 0.05, 0.0, hint="rad/s")
            gui.add_button("Release").on_click(lambda _: self.release())
            self._follow = gui.add_checkbox("Follow robot", True)
        with gui.add_folder("Policy"):
            self._selector = gui.add_dropdown("Policy", shipped or [""])
            self._path = gui.add_text("Bundle path", "")
            gui.add_button("Load bundle").on_click(lambda _: self._swap(self._path.value.strip()))
            self._image = gui.add_image(np.zeros((1, 1, 3), np.uint8), label="Policy's depth image", format="png")
        self._selector.on_update(self._selected)
        self._forward.on_update(self._driven)
        self._turn.on_update(self._driven)
        server.on_client_disconnect(self._left)

    def _report(self, action: Callable[[], str]) -> None:
        try:
            self.say(action())
        except SurefootError as error:
            self.say(str(error))

    def _trigger(self, service: str) -> None:
        self.release()
        self._report(lambda: self._controls.trigger(service))

    def _selected(self, event: Any) -> None:
        if event.client and self._selector.value != self._active:
            self._swap(self._policies[self._selector.value])

    def _swap(self, policy: str) -> None:
        self.say(f"loading {policy}")
        self._report(lambda: self._controls.swap(policy))
        if self._active:
            self._selector.value = self._active

    def _driven(self, event: Any) -> None:
        if event.client:
            self._driver = event.client.client_id

    def _left(self, client: viser.ClientHandle) -> None:
        """A closed tab is a released deadman."""
        if client.client_id == self._driver:
            self.release()

    def release(self) -> None:
        self._forward.value = self._turn.value = 0.0

    @property
    def drive(self) -> tuple[float, float]:
        return float(self._forward.value), float(self._turn.value)

    @property
    def follows(self) -> bool:
        return self._follow.value

    def say(self, text: str) -> None:
        self._message.value = text

    def show_policy(self, name: str, path: str, sees: bool) -> None:
        self._policies[name], self._active = path, name
        self._selector.options = list(self._policies)
        self._selector.value = name
        self._image.visible = sees

    def show_status(self, state: str, speed_m_s: float, source: str) -> None:
        self._state.value, self._speed.value, self._source.value = state, f"{speed_m_s:.2f} m/s", source

    def show_depth(self, image: Array) -> None:
        self._image.image = enlarged(coloured(image))
