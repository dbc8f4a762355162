"""Takes the motors from Unitree's own controller, and gives them back. Every call blocks for up to seconds."""

import time

from surefoot.errors import SurefootError
from surefoot.hardware.sdk import connect
from surefoot.robots import Robot

_TIMEOUT_S = 3.0
_ATTEMPTS = 8
_LIE_DOWN_S = 3.0


class Factory:
    def __init__(self, robot: Robot, interface: str, domain: int) -> None:
        connect(interface, domain)
        from unitree_sdk2py.comm.motion_switcher.motion_switcher_client import MotionSwitcherClient
        from unitree_sdk2py.go2.sport.sport_client import SportClient

        self._switcher = MotionSwitcherClient()
        self._sport = SportClient() if robot.posture.stands_unaided else None
        for client in filter(None, (self._switcher, self._sport)):
            client.SetTimeout(_TIMEOUT_S)
            client.Init()
        self._found = robot.require_sdk().factory_mode

    def mode(self) -> str:
        """The name of the controller that is on, or nothing."""
        code, answer = self._switcher.CheckMode()
        if code:
            raise SurefootError(f"the robot's motion switcher does not answer (code {code}). Let it finish booting.")
        return str(answer["name"])

    def release(self) -> None:
        """Returns once the robot has confirmed it."""
        if not (name := self.mode()):
            return
        self._found = name
        if self._sport:
            if code := self._sport.StandDown():
                raise SurefootError(f"the factory controller would not lay the robot down (code {code})")
            time.sleep(_LIE_DOWN_S)
        for _ in range(_ATTEMPTS):
            self._switcher.ReleaseMode()
            time.sleep(1.0)
            if not self.mode():
                return
        raise SurefootError(f"the factory controller ({name}) does not let go")

    def restore(self) -> None:
        if code := self._switcher.SelectMode(self._found)[0]:
            raise SurefootError(f"the factory controller ({self._found}) did not start (code {code})")
