"""The stand-in's factory controller, behind the SDK's own RPC servers. It damps a G1, and stands a Go2."""

import json
from collections.abc import Callable

from surefoot.control.posture import Move, Postures
from surefoot.robots import Robot
from surefoot.robots.state import JointTargets, RobotState

_CHECK, _SELECT, _RELEASE, _STAND_DOWN = 1001, 1002, 1003, 1005
_UNKNOWN_MODE = 7004


class FactoryController:
    """Call `connect` first."""

    def __init__(self, robot: Robot, state: RobotState) -> None:
        self.mode, self.is_stuck = robot.require_sdk().factory_mode, False
        self._robot, self._postures = robot, Postures(robot)
        self._move: Move | None = self._postures.settle(0.0, state) if robot.posture.stands_unaided else None
        self._lies_down = False
        self._serve("motion_switcher", {_CHECK: self._check, _SELECT: self._select, _RELEASE: self._release})
        if robot.posture.stands_unaided:
            self._serve("sport", {_STAND_DOWN: self._stand_down})

    @staticmethod
    def _serve(name: str, handlers: dict[int, Callable[[str], tuple[int, str]]]) -> None:
        from unitree_sdk2py.rpc.server import Server

        server = Server(name)
        for number, handler in handlers.items():
            server._RegistHandler(number, handler, False)
        server.Start()

    def _check(self, _parameter: str) -> tuple[int, str]:
        return 0, json.dumps({"form": "0", "name": self.mode})

    def _select(self, parameter: str) -> tuple[int, str]:
        if (name := json.loads(parameter)["name"]) != self._robot.require_sdk().factory_mode:
            return _UNKNOWN_MODE, ""
        self.mode = name
        return 0, ""

    def _release(self, _parameter: str) -> tuple[int, str]:
        if not self.is_stuck:
            self.mode, self._move = "", None
        return 0, ""

    def _stand_down(self, _parameter: str) -> tuple[int, str]:
        self._lies_down = True
        return 0, ""

    def targets(self, state: RobotState) -> JointTargets:
        move = self._move
        if move and self._lies_down:
            move = self._move = self._postures.lower(state.time_s, state, move.targets(state.time_s))
        self._lies_down = False
        return move.targets(state.time_s) if move else JointTargets.damping(self._robot)
