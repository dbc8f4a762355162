"""The Unitree A1. It does not speak unitree_sdk2, so it runs in simulation only."""

from surefoot.robots.description import CameraMount, Capsule, Foot, Imu, Joint, Posture, Robot

_LEGS = ("FR", "FL", "RR", "RL")
_MOTOR = (33.5, 21.0, 0.01)


def _joints(leg: str) -> tuple[Joint, ...]:
    return (
        Joint(f"{leg}_hip_joint", -0.80285, 0.80285, *_MOTOR, 0.0),
        Joint(f"{leg}_thigh_joint", -1.0472, 4.18879, *_MOTOR, 0.9),
        Joint(f"{leg}_calf_joint", -2.69653, -0.9163, *_MOTOR, -1.8),
    )


A1 = Robot(
    name="a1",
    urdf="a1_description/urdf/a1.urdf",
    base_link="trunk",
    joints=tuple(joint for leg in _LEGS for joint in _joints(leg)),
    imus=(Imu("body", "imu/data", "imu", "trunk", (0, 0, 0)),),
    # Our choice: steep enough to see the ground just before the front feet.
    camera=CameraMount("trunk", (0.27, 0, 0.03), (0, 0.95, 0), (88.0, 58.0)),
    capsules=(
        *(Capsule("trunk", (-0.2, y, 0), (0.2, y, 0), 0.057) for y in (-0.04, 0.04)),
        *(Capsule(f"{leg}_thigh", (0, 0, 0), (0, 0, -0.19), 0.017) for leg in _LEGS),
        *(Capsule(f"{leg}_calf", (0, 0, 0), (0, 0, -0.16), 0.01) for leg in _LEGS),
        *(Capsule(f"{leg}_foot", (0, 0, 0.001), (0, 0, 0), 0.02) for leg in _LEGS),
    ),
    feet=tuple(Foot(f"{leg}_foot", (-0.0157, 0, -0.0124), (0.0, 0.0)) for leg in _LEGS),
    collapsed_height_m=0.11,
    max_tilt_rad=1.0,
    damping_kd=3.0,
    posture=Posture(
        kp=(60.0,) * 12, kd=(4.0,) * 12, lowered_rad=(0.0, 1.3, -2.65) * 4, lowering_s=2.0, stands_unaided=True
    ),
    default_policy="a1-nvm",
    fallback_policy=None,
    speed_m_s=0.4,
    demo_course="a1_tour",
)
