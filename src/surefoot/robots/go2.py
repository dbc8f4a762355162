"""The Unitree Go2."""

from surefoot.robots.description import CameraMount, Capsule, Foot, Imu, Joint, Posture, Robot, Sdk

_LEGS = ("FR", "FL", "RR", "RL")
_MOTOR = (23.7, 30.1, 0.01)
_KNEE = (35.55, 15.7, 0.01)  # the lesser of the figures in the two published models


def _joints(leg: str) -> tuple[Joint, ...]:
    front, left = leg[0] == "F", leg[1] == "L"
    thigh = (-1.5708, 3.4907) if front else (-0.5236, 4.5379)
    return (
        Joint(f"{leg}_hip_joint", -1.0472, 1.0472, *_MOTOR, 0.1 if left else -0.1),
        Joint(f"{leg}_thigh_joint", *thigh, *_MOTOR, 0.8 if front else 1.0),
        Joint(f"{leg}_calf_joint", -2.7227, -0.83776, *_KNEE, -1.5),
    )


GO2 = Robot(
    name="go2",
    urdf="go2_description/urdf/go2.urdf",
    base_link="base",
    joints=tuple(joint for leg in _LEGS for joint in _joints(leg)),
    imus=(Imu("body", "imu/data", "imu", "base", (-0.02557, 0, 0.04232)),),
    camera=CameraMount("base", (0.355, 0, 0.065), (0, 0.3927, 0), (88.0, 58.0)),
    capsules=(
        *(Capsule("base", (-0.15, y, 0), (0.15, y, 0), 0.057) for y in (-0.035, 0.035)),
        Capsule("base", (0.285, 0, 0.02), (0.29, 0, -0.05), 0.047),
        *(Capsule(f"{leg}_thigh", (0, 0, 0), (0, 0, -0.19), 0.017) for leg in _LEGS),
        *(Capsule(f"{leg}_calf", (0, 0, 0), (0, 0, -0.17), 0.012) for leg in _LEGS),
        *(Capsule(f"{leg}_foot", (0, 0, 0.001), (0, 0, 0), 0.022) for leg in _LEGS),
    ),
    feet=tuple(Foot(f"{leg}_foot", (-0.0124, 0, -0.018), (0.0, 0.0)) for leg in _LEGS),
    collapsed_height_m=0.12,
    max_tilt_rad=1.3,  # it rears up to climb a step
    damping_kd=3.0,
    posture=Posture(
        kp=(60.0,) * 12,
        kd=(5.0,) * 12,
        lowered_rad=(0.0, 1.36, -2.65) * 2 + (-0.2, 1.36, -2.65, 0.2, 1.36, -2.65),
        lowering_s=2.0,
        stands_unaided=True,
    ),
    default_policy="go2-parkour",
    fallback_policy=None,
    speed_m_s=1.0,
    demo_course="parkour",
    sdk=Sdk("go", "normal"),
)
