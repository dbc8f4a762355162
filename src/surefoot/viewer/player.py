"""Plays a recorded run in the browser, with the ground as the policy's camera showed it."""

import sys
import time
from bisect import bisect_right

import numpy as np
import viser

from surefoot.bags.recording import Picture, Recording
from surefoot.geometry import Array, from_rpy, rotation, yaw_of
from surefoot.perception.depth import policy_intrinsics
from surefoot.perception.picture import coloured
from surefoot.perception.points import to_points
from surefoot.robots.kinematics import Kinematics
from surefoot.viewer.figure import Figure
from surefoot.viewer.panel import enlarged, style

FRAME_S = 0.04
_REACH_M = 3.0


class Player:
    def __init__(self, server: viser.ViserServer, recording: Recording, replayed: Array) -> None:
        self._recording, self._apart = recording, np.abs(replayed - recording.asked[:, 0])
        self._kinematics, self._rows = Kinematics(recording.robot), [picture.row for picture in recording.pictures]
        self._figure, self._shown = Figure(server, recording.robot, np.zeros(3)), -1
        self._cloud = server.scene.add_point_cloud("/ground", np.zeros((0, 3)), (0, 0, 0), point_size=0.015)
        gui = style(server)
        self._playing = gui.add_checkbox("Play", True)
        self._time = gui.add_slider("Time", 0.0, max(float(recording.time_s[-1]), 0.02), 0.02, 0.0, hint="s")
        self._fields = {
            label: gui.add_text(label, "", disabled=True, multiline=label != "Command")
            for label in ("State", "Command", "Difference")
        }
        self._image = gui.add_image(np.zeros((1, 1, 3), np.uint8), label="Policy's depth image", format="png")

    def _pose(self, row: int) -> tuple[Array, Array]:
        """Where there is no odometry, it stays in place."""
        pose = self._recording.pose[row]
        return (pose[:3], pose[3:]) if np.isfinite(pose).all() else (np.zeros(3), self._recording.imu(0)[0][row])

    def _show_ground(self, picture: Picture) -> None:
        recording, frame = self._recording, picture.frame
        colours = coloured(frame.image if frame.depth_m is None else frame.depth_m)
        self._image.image = enlarged(colours)
        bundle, state = recording.bundle(picture.policy), recording.state(picture.row)
        if bundle and bundle.spec.camera and frame.depth_m is not None and state.is_valid():
            position, orientation = self._pose(picture.row)
            points, near = (
                to_points(frame.depth_m, policy_intrinsics(bundle.spec.camera), self._kinematics(state)),
                frame.depth_m < _REACH_M,
            )
            self._cloud.points = position + points[near] @ rotation(from_rpy(0, 0, yaw_of(orientation))).T
            self._cloud.colors = colours[near]

    def advance(self, step_s: float) -> None:
        recording = self._recording
        if self._playing.value:
            self._time.value = round((self._time.value + step_s) % self._time.max, 2)
        row = min(int(np.searchsorted(recording.time_s, self._time.value)), len(recording) - 1)
        if row == self._shown or not recording.state(row).is_valid():
            return
        self._shown, apart = row, self._apart[row]
        self._figure.show(*self._pose(row), recording.position[row], follow=True)
        self._fields["State"].value = recording.status[row].describe()
        self._fields["Command"].value = "{:.2f}, {:.2f} m/s; {:.2f} rad/s".format(*recording.command[row])
        worst = f"{apart.max():.2g} rad" + (f" at {recording.robot.joint_names[apart.argmax()]}" if apart.max() else "")
        self._fields["Difference"].value = worst if np.isfinite(apart).all() else "not replayed"
        if index := bisect_right(self._rows, row):
            self._show_ground(recording.pictures[index - 1])


def play(recording: Recording, replayed: Array, port: int) -> None:
    """Until Ctrl-C."""
    sys.stdout.flush()
    sys.stdout = sys.stderr  # viser prints, also at exit
    server = viser.ViserServer("127.0.0.1", port, verbose=False)
    player = Player(server, recording, replayed)
    print(f"open http://127.0.0.1:{server.get_port()}", flush=True)
    while True:
        started = time.monotonic()
        if server.get_clients():
            player.advance(FRAME_S)
        time.sleep(max(0.0, FRAME_S - (time.monotonic() - started)))
