"""The builds of the G1, which it reports as mode_machine."""

from surefoot.errors import SurefootError
from surefoot.policy.spec import PolicySpec
from surefoot.robots import G1, Robot

_WAIST = ("waist_roll_joint", "waist_pitch_joint")
_WRISTS = tuple(f"{side}_wrist_{axis}_joint" for side in ("left", "right") for axis in ("pitch", "yaw"))
_ABSENT = {5: (), 6: _WAIST, 4: _WAIST + _WRISTS}


def absent_joints(robot: Robot, variant: int) -> tuple[str, ...]:
    if robot is not G1:
        return ()
    if variant not in _ABSENT:
        raise SurefootError(
            f"this G1 reports mode_machine {variant}. Only revision 1.0 (4, 5 or 6) is modelled, and other builds "
            "have other motors or links."
        )
    return _ABSENT[variant]


def check_joints(spec: PolicySpec, variant: int) -> None:
    absent = absent_joints(spec.description, variant)
    if needed := [joint.name for joint in spec.joints if joint.name in absent]:
        raise SurefootError(f"{spec.name} drives {needed[0]}, which this robot (mode_machine {variant}) lacks")
