"""The benchmark's conditions: what is varied or degraded in a trial."""

from dataclasses import dataclass, field, replace

from pydantic import Field

from surefoot.errors import SurefootError
from surefoot.robots import Robot
from surefoot.settings import Settings, parse_parameters, unknown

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


class Faults(Settings):
    """What is wrong with the robot, on top of its condition."""

    latency_s: float = Field(0.0, ge=0, le=0.2)
    camera_pitch_deg: float = Field(0.0, ge=-45, le=45)
    camera_hz: float = Field(CAMERA_HZ, ge=1, le=CAMERA_HZ)
    gyro_bias_rad_s: float = Field(0.0, ge=-5, le=5)
    imu_pitch_deg: float = Field(0.0, ge=-45, le=45)
    weak: str = ""
    strength: float = Field(0.5, ge=0, le=1)
    swapped: str = Field("", pattern=r"^([^+]+\+[^+]+)?$")

    def motors(self, robot: Robot) -> tuple[list[int], list[int]]:
        """The weak one and the swapped ones."""
        known = [name.lower().removesuffix("_joint") for name in robot.joint_names]

        def find(text: str) -> list[int]:
            names = [name.strip().removesuffix("_joint") for name in text.split("+") if name]
            if strangers := [name for name in names if name not in known]:
                raise SurefootError(unknown("joint", strangers[0], known))
            return [known.index(name) for name in names]

        return find(self.weak), find(self.swapped)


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
    faults: Faults = field(default_factory=Faults)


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


def get_condition(text: str) -> Condition:
    """A name, with any faults after it: `sensors:camera_hz=15`."""
    name, _, parameters = (part.strip() for part in text.partition(":"))
    if name.lower() not in CONDITIONS:
        raise SurefootError(unknown("condition", name, CONDITIONS))
    return replace(CONDITIONS[name.lower()], faults=parse_parameters(Faults, parameters, f"condition {name}"))
