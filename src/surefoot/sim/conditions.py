"""The benchmark's conditions: what is varied or degraded in a trial."""

from dataclasses import dataclass

from surefoot.errors import SurefootError
from surefoot.settings import unknown

# Half-widths of uniform noise: the Hiking paper's Table III, and our own figure for the accelerometer.
SENSOR_NOISE = {
    "angular_velocity": 0.2,
    "projected_gravity": 0.05,
    "joint_position": 0.01,
    "joint_velocity": 0.5,
    "acceleration": 0.5,
}
CAMERA_HZ = 60.0
SIGHT_M = 1.0  # before each blind stretch


@dataclass(frozen=True)
class Condition:
    """A pair is a range, drawn from once per trial."""

    friction: tuple[float, float] = (1.0, 1.0)
    payload_kg: tuple[float, float] = (0.0, 0.0)
    gain_factor: tuple[float, float] = (1.0, 1.0)
    action_delay_s: tuple[float, float] = (0.0, 0.0)
    depth_delay_s: tuple[float, float] = (1 / CAMERA_HZ, 1 / CAMERA_HZ)
    camera_pitch_deg: tuple[float, float] = (0.0, 0.0)
    sensor_noise: float = 0.0  # times SENSOR_NOISE
    depth_noise_m: float = 0.0
    hole_share: float = 0.0
    push_m_s: float = 0.0
    push_every_s: float = 4.0
    frame_drop: float = 0.0
    occluded_share: float = 0.0
    blind_before_m: float = 0.0
    frozen_depth: bool = False


CONDITIONS = {
    "nominal": Condition(),
    "field": Condition(
        friction=(0.4, 1.2),
        payload_kg=(0.0, 3.0),
        gain_factor=(0.85, 1.15),
        action_delay_s=(0.0, 0.02),
        depth_delay_s=(0.02, 0.08),
        camera_pitch_deg=(-3.0, 3.0),
        sensor_noise=1.0,
        depth_noise_m=0.02,
        hole_share=0.1,
        push_m_s=0.5,
    ),
    "frame_drop": Condition(frame_drop=0.3),
    "depth_noise": Condition(depth_noise_m=0.1),
    "occlusion": Condition(occluded_share=0.3),
    "blind": Condition(blind_before_m=1.0),
    # About what healthy sensors give. The simulated ROS stack runs in it.
    "sensors": Condition(sensor_noise=0.1, depth_noise_m=0.005, hole_share=0.02),
    # The first image again and again, with fresh stamps: it shows whether a policy needs to see.
    "frozen_depth": Condition(frozen_depth=True),
}


def get_condition(name: str) -> Condition:
    if name.lower() not in CONDITIONS:
        raise SurefootError(unknown("condition", name, CONDITIONS))
    return CONDITIONS[name.lower()]
