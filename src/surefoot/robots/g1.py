"""The Unitree G1 with 29 joints, revision 1.0."""

from dataclasses import replace

from surefoot.robots.description import CameraMount, Capsule, Foot, Imu, Joint, Posture, Robot, Sdk

# Torque limit, velocity limit and rotor inertia of each motor type. Two small motors in parallel drive
# the ankles and the waist's roll and pitch.
_MEDIUM = (88.0, 32.0, 0.01017752)
_LARGE = (139.0, 20.0, 0.025101925)
_PAIRED = (50.0, 37.0, 0.00721945)
_SMALL = (25.0, 37.0, 0.003609725)
_WRIST = (5.0, 22.0, 0.00425)

_LEFT_LEG = (
    Joint("left_hip_pitch_joint", -2.5307, 2.8798, *_MEDIUM, -0.312),
    Joint("left_hip_roll_joint", -0.5236, 2.9671, *_LARGE, 0.0),
    Joint("left_hip_yaw_joint", -2.7576, 2.7576, *_MEDIUM, 0.0),
    Joint("left_knee_joint", -0.0873, 2.8798, *_LARGE, 0.669),
    Joint("left_ankle_pitch_joint", -0.8727, 0.5236, *_PAIRED, -0.363),
    Joint("left_ankle_roll_joint", -0.2618, 0.2618, *_PAIRED, 0.0),
)
_WAIST = (
    Joint("waist_yaw_joint", -2.618, 2.618, *_MEDIUM, 0.0, "waist"),
    Joint("waist_roll_joint", -0.52, 0.52, *_PAIRED, 0.0, "waist"),
    Joint("waist_pitch_joint", -0.52, 0.52, *_PAIRED, 0.0, "waist"),
)
_LEFT_ARM = (
    Joint("left_shoulder_pitch_joint", -3.0892, 2.6704, *_SMALL, 0.2, "arm"),
    Joint("left_shoulder_roll_joint", -1.5882, 2.2515, *_SMALL, 0.2, "arm"),
    Joint("left_shoulder_yaw_joint", -2.618, 2.618, *_SMALL, 0.0, "arm"),
    Joint("left_elbow_joint", -1.0472, 2.0944, *_SMALL, 0.6, "arm"),
    Joint("left_wrist_roll_joint", -1.9722, 1.9722, *_SMALL, 0.0, "arm"),
    Joint("left_wrist_pitch_joint", -1.6144, 1.6144, *_WRIST, 0.0, "arm"),
    Joint("left_wrist_yaw_joint", -1.6144, 1.6144, *_WRIST, 0.0, "arm"),
)


def _right(joint: Joint) -> Joint:
    joint = replace(joint, name=joint.name.replace("left", "right"))
    if "roll" in joint.name or "yaw" in joint.name:
        return replace(
            joint, lower_rad=-joint.upper_rad, upper_rad=-joint.lower_rad, default_rad=0.0 - joint.default_rad
        )
    return joint


def _limbs(name: str, side: int) -> tuple[Capsule, ...]:
    foot = f"{name}_ankle_roll_link"
    return (
        Capsule(foot, (-0.054, 0.022, -0.025), (0.13, 0.026, -0.025), 0.01),
        Capsule(foot, (-0.054, -0.022, -0.025), (0.13, -0.026, -0.025), 0.01),
        Capsule(foot, (-0.03, 0, 0), (0.085, 0, 0), 0.03, side),
        Capsule(f"{name}_knee_link", (0.015, 0, -0.01), (0, 0, -0.25), 0.04, side),
        Capsule(f"{name}_hip_yaw_link", (0, 0, 0.08), (-0.06, 0, -0.16), 0.05, side),
        Capsule(f"{name}_shoulder_yaw_link", (0, 0, 0.09), (0.01, 0, -0.08), 0.035),
        Capsule(f"{name}_elbow_link", (0, 0, -0.01), (0.15, 0, -0.01), 0.03),
        Capsule(f"{name}_wrist_yaw_link", (0, 0, 0), (0.135, 0, 0), 0.035),
    )


G1 = Robot(
    name="g1",
    urdf="g1_description/urdf/g1_29dof_rev_1_0.urdf",
    base_link="pelvis",
    joints=(*_LEFT_LEG, *map(_right, _LEFT_LEG), *_WAIST, *_LEFT_ARM, *map(_right, _LEFT_ARM)),
    imus=(
        Imu("pelvis", "imu/data", "imu_in_pelvis", "pelvis", (0.04525, 0, -0.08339)),
        Imu("torso", "imu/torso", "imu_in_torso", "torso_link", (-0.03959, -0.00224, 0.14792)),
    ),
    camera=CameraMount("torso_link", (0.0576235, 0.01753, 0.42987), (0, 0.8307767, 0), (89.51, 58.29)),
    capsules=(
        Capsule("pelvis", (0, -0.02, -0.08), (0, 0.02, -0.08), 0.065),
        Capsule("torso_link", (0.005, 0, 0.1), (0.005, 0, 0.22), 0.09),
        Capsule("torso_link", (0.008, 0, 0.36), (0.008, 0, 0.42), 0.07),
        *_limbs("left", 1),
        *_limbs("right", 2),
    ),
    feet=tuple(Foot(f"{side}_ankle_roll_link", (0.038, 0, -0.035), (0.092, 0.025)) for side in ("left", "right")),
    collapsed_height_m=0.3,
    max_tilt_rad=1.0,
    damping_kd=8.0,
    posture=Posture(
        kp=(300.0, 150.0, 80.0, 300.0, 10.0, 20.0) * 2 + (200.0,) * 3 + (40.0, 40.0, 40.0, 40.0, 20.0, 20.0, 20.0) * 2,
        kd=(8.0, 6.0, 4.0, 8.0, 2.0, 2.0) * 2 + (6.0,) * 3 + (2.0, 2.0, 2.0, 2.0, 0.8, 0.8, 0.8) * 2,
        # A full squat, with the hands held clear of the floor. The ankles are soft, as they balance by torque.
        lowered_rad=(
            *(-2.48, 0.0, 0.0, 2.8, -0.8, 0.0) * 2,
            *(0.0, 0.0, 0.3),
            *(-1.1, 0.3, 0.0, 0.0, 0.0, 0.0, 0.0),
            *(-1.1, -0.3, 0.0, 0.0, 0.0, 0.0, 0.0),
        ),
        lowering_s=5.0,
        stands_unaided=False,
    ),
    default_policy="g1-hike",
    fallback_policy="g1-balance",
    speed_m_s=0.6,
    demo_course="trail",
    sdk=Sdk("hg", "ai"),
)
