"""The commands doctor and calibrate. Neither sends anything to the motors."""

import contextlib
import sys
from argparse import Namespace

from surefoot.commandline import print_figures
from surefoot.errors import SurefootError
from surefoot.hardware import survey
from surefoot.hardware.calibrate import calibrate as measure
from surefoot.hardware.calibration import Calibration, calibration_path, load_calibration, save_calibration
from surefoot.hardware.doctor import Doctor
from surefoot.hardware.realsense import RealSense
from surefoot.hardware.unitree import StateReader
from surefoot.robots import get_robot
from surefoot.stack.arguments import check_camera, load_policy
from surefoot.stack.environment import require_ros

_SAMPLE_S = 3.0


def _open_camera(args: Namespace) -> survey.Source:
    if args.camera == "realsense":
        return RealSense(args.serial)
    require_ros()
    from surefoot.nodes.topic_camera import TopicCamera

    return TopicCamera(args.camera)


def doctor(args: Namespace) -> int:
    robot = get_robot(args.robot)
    robot.require_sdk()
    check_camera(args.camera)
    with contextlib.suppress(SurefootError):  # its absence is a finding
        require_ros()
    bundle, calibration = load_policy(args.policy, robot), load_calibration(args.calibration, robot)
    camera = None if args.camera == "none" else lambda: _open_camera(args)
    with contextlib.redirect_stdout(sys.stderr):  # the SDK prints
        checks = Doctor(robot, args.interface, args.domain, bundle, calibration, camera).examine()
    healthy = all(check["result"] == "ok" for check in checks)
    lines = {check["check"]: f"{check['result']:<8} {check['detail']}" for check in checks}
    print_figures({"ok": healthy, "checks": checks} if args.json else lines, args.json)
    return 0 if healthy else 1


def calibrate(args: Namespace) -> None:
    robot = get_robot(args.robot)
    robot.require_sdk()
    if check_camera(args.camera) == "none":
        raise SurefootError("calibrating needs the camera")
    path, blank = calibration_path(args.out, robot), Calibration(robot=robot.name)
    known = load_calibration(str(path), robot) if path.exists() else blank
    source = _open_camera(args)
    with contextlib.redirect_stdout(sys.stderr):
        readings = survey.listen(StateReader(robot, args.interface, args.domain), _SAMPLE_S)
        images = survey.watch(source, robot, survey.plain_camera(robot), blank, 0.5)
    calibration = measure(robot, readings, images, known)
    save_calibration(calibration, path)
    figures = {"path": str(path)} | calibration.model_dump(exclude={"format"})
    print_figures(figures, args.json)
