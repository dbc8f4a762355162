"""The contents of policy.yaml: all that the runtime needs to know about a policy."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field, field_validator, model_validator

from surefoot.geometry import angle_between, from_rpy
from surefoot.robots import ROBOTS, Robot
from surefoot.robots.description import Vector
from surefoot.robots.state import TICK_S
from surefoot.settings import Interval, Settings, unknown

FORMAT = 1

VECTOR_TERMS = ("angular_velocity", "projected_gravity", "acceleration", "linear_velocity", "command")
JOINT_TERMS = ("joint_position", "joint_velocity", "last_action")
CLOCK_TERMS = ("gait_sin", "gait_cos")
TERMS = (*VECTOR_TERMS, *JOINT_TERMS, *CLOCK_TERMS, "depth_age")
SENSOR_TERMS = ("angular_velocity", "projected_gravity", "acceleration", "joint_position", "joint_velocity")

MAX_KP = 500.0
MAX_KD = 20.0
MOUNT_TOLERANCE_M = 0.05
MOUNT_TOLERANCE_RAD = math.radians(5)

Count = Annotated[int, Field(ge=1, le=100)]


class HeldJoint(Settings):
    """Angles are in the robot's convention, whatever the policy's sign."""

    name: str
    default: float
    kp: float = Field(ge=0, le=MAX_KP)
    kd: float = Field(ge=0, le=MAX_KD)


class DrivenJoint(HeldJoint):
    """Its target is default + sign * action_scale * action."""

    action_scale: float = Field(gt=0, le=10)
    sign: Literal[1, -1] = 1


class Term(Settings):
    """One block of the observation: selected, clipped, scaled, then stacked over time, oldest first."""

    term: str
    select: tuple[Annotated[int, Field(ge=0)], ...] | None = Field(None, min_length=1)
    clip: Interval | None = None
    scale: tuple[float, ...] = Field((1.0,), min_length=1)
    history: Count = 1
    stride: Count = 1
    trained_range: tuple[Interval, ...] | None = None  # of each value, after scaling

    @field_validator("term")
    @classmethod
    def _known(cls, term: str) -> str:
        if term not in TERMS:
            raise ValueError(unknown("observation term", term, TERMS))
        return term

    @field_validator("scale", mode="before")
    @classmethod
    def _listed(cls, scale: object) -> object:
        return scale if isinstance(scale, list | tuple) else (scale,)

    @property
    def ages(self) -> list[int]:
        """In ticks, oldest first."""
        return [step * self.stride for step in reversed(range(self.history))]


class GaitClock(Settings):
    period_s: float = Field(ge=4 * TICK_S)
    offsets: tuple[float, ...] = Field((0.0,), min_length=1)  # in cycles
    stops: Literal["never", "at_once", "after_step"] = "never"  # when the command is zero
    standing: tuple[float, float] = (0.0, 0.0)  # the sine and cosine while it is stopped

    @property
    def step_ticks(self) -> int:
        return round(self.period_s / 2 / TICK_S)


class Crop(Settings):
    top: int = Field(0, ge=0)
    bottom: int = Field(0, ge=0)
    left: int = Field(0, ge=0)
    right: int = Field(0, ge=0)


class Camera(Settings):
    """The pinhole camera that the policy was trained with, and how its images were prepared."""

    link: str
    position_m: Vector
    rpy_rad: Vector
    fov_deg: tuple[Annotated[float, Field(gt=1, lt=170)], Annotated[float, Field(gt=1, lt=170)]]
    width: int = Field(ge=2, le=640)
    height: int = Field(ge=2, le=480)
    crop: Crop = Crop()
    inpaint: bool = True  # if not, a hole reads as the near end of the range
    blur_size: Literal[1, 3, 5, 7] = 1
    blur_sigma: float = Field(1.0, gt=0)
    range_m: Interval
    output_range: tuple[float, float] = (0.0, 1.0)
    frames: Count = 1
    stride: Count = 1
    hold: Count = 1  # ticks for which it is shown the same frames
    delay_s: Interval = (0.0, 0.0)
    blind_budget_s: float = Field(0.25, gt=0, le=10)

    @property
    def shape(self) -> tuple[int, int]:
        return self.height - self.crop.top - self.crop.bottom, self.width - self.crop.left - self.crop.right

    @property
    def span_s(self) -> float:
        return (self.frames - 1) * self.stride * TICK_S

    @model_validator(mode="after")
    def _check(self) -> "Camera":
        if min(self.shape) < 2:
            raise ValueError(f"the crop leaves nothing of the {self.width}x{self.height} image")
        if not 0 <= self.range_m[0] < self.range_m[1]:
            raise ValueError("range_m must run from a near to a greater far distance")
        if self.delay_s[0] < 0 or self.delay_s[1] > 1:
            raise ValueError("delay_s must lie between 0 and 1")
        return self


class CommandRanges(Settings):
    forward: Interval
    lateral: Interval
    yaw: Interval

    @property
    def bounds(self) -> list[Interval]:
        return [self.forward, self.lateral, self.yaw]

    @model_validator(mode="after")
    def _can_stop(self) -> "CommandRanges":
        if any(low > 0 or high < 0 for low, high in self.bounds):
            raise ValueError("every range must include 0, or the robot could not be stopped")
        return self


class TerrainLimits(Settings):
    """The largest obstacles that the policy takes. None means not known."""

    step_m: float | None = Field(None, ge=0)
    drop_m: float | None = Field(None, ge=0)
    gap_m: float | None = Field(None, ge=0)


class RecurrentState(Settings):
    """Goes in as `name` and comes out as `next_name`. It starts at zero."""

    name: str
    shape: tuple[Annotated[int, Field(ge=1)], ...]


class Estimator(Settings):
    observations: tuple[Term, ...] = Field(min_length=1)


class PolicySpec(Settings):
    format: int
    name: str = Field(pattern=r"^[^\x00-\x1f]{1,80}$")
    robot: str
    imu: str
    joints: tuple[DrivenJoint, ...] = Field(min_length=1)  # in the order of the actions
    held_joints: tuple[HeldJoint, ...] = ()
    action_clip: Interval | None = None
    observations: tuple[Term, ...] = Field(min_length=1)
    gait_clock: GaitClock | None = None
    recurrent: tuple[RecurrentState, ...] = ()
    camera: Camera | None = None
    estimator: Estimator | None = None
    commands: CommandRanges
    limits: TerrainLimits = TerrainLimits()
    provenance: dict[str, Any] = Field(default_factory=dict)

    @property
    def description(self) -> Robot:
        return ROBOTS[self.robot]

    @property
    def uses_velocity(self) -> bool:
        return any(term.term == "linear_velocity" for term in self.observations)

    @property
    def history_s(self) -> float:
        """How long its histories take to fill."""
        ticks = max(term.ages[0] for term in self.observations)
        return max(ticks * TICK_S, self.camera.span_s if self.camera else 0.0)

    def source_width(self, term: Term) -> int:
        if term.term in CLOCK_TERMS:
            return len(self.gait_clock.offsets) if self.gait_clock else 0
        return len(self.joints) if term.term in JOINT_TERMS else 3 if term.term in VECTOR_TERMS else 1

    def width(self, term: Term) -> int:
        return len(term.select) if term.select else self.source_width(term)

    def size(self, terms: tuple[Term, ...]) -> int:
        return sum(self.width(term) * term.history for term in terms)

    @model_validator(mode="before")
    @classmethod
    def _readable(cls, data: Any) -> Any:
        if isinstance(data, dict) and data.get("format", FORMAT) != FORMAT:
            raise ValueError(f"format is {data['format']!r:.20}, and this release reads {FORMAT}. Upgrade Surefoot.")
        return data

    @model_validator(mode="after")
    def _fits_robot(self) -> "PolicySpec":
        if self.robot not in ROBOTS:
            raise ValueError(unknown("robot", self.robot, ROBOTS))
        robot = self.description
        if self.imu not in (imus := [imu.name for imu in robot.imus]):
            raise ValueError(unknown("IMU", self.imu, imus))
        declared = [*self.joints, *self.held_joints]
        names = [joint.name for joint in declared]
        for joint in declared:
            if joint.name not in robot.joint_names:
                raise ValueError(unknown("joint", joint.name, robot.joint_names))
            if names.count(joint.name) > 1:
                raise ValueError(f"joint {joint.name} is listed twice")
            limits = robot.joints[robot.joint_names.index(joint.name)]
            if not limits.lower_rad <= joint.default <= limits.upper_rad:
                raise ValueError(f"the default of {joint.name}, {joint.default} rad, is outside its range")
        if missing := [name for name in robot.joint_names if name not in names]:
            raise ValueError(f"joint {missing[0]} is in neither joints nor held_joints")
        if camera := self.camera:
            mount = robot.camera
            distance = math.dist(camera.position_m, mount.position_m)
            angle = angle_between(from_rpy(*camera.rpy_rad), from_rpy(*mount.rpy_rad))
            if camera.link != mount.link:
                raise ValueError(f"the camera is on {camera.link}, but the robot's is on {mount.link}")
            if distance > MOUNT_TOLERANCE_M or angle > MOUNT_TOLERANCE_RAD:
                raise ValueError(
                    f"the camera is {distance:.2f} m and {math.degrees(angle):.1f} degrees from the robot's"
                )
        return self

    @model_validator(mode="after")
    def _terms_fit(self) -> "PolicySpec":
        sensed = self.estimator.observations if self.estimator else ()
        for term in sensed:
            if term.term not in SENSOR_TERMS:
                raise ValueError(f"the estimator reads sensors only, so it cannot have the term {term.term}")
        for term in (*self.observations, *sensed):
            if term.term in CLOCK_TERMS and not self.gait_clock:
                raise ValueError(f"the term {term.term} needs a gait_clock")
            if term.term == "depth_age" and not self.camera:
                raise ValueError("the term depth_age needs a camera")
            if term.select and max(term.select) >= self.source_width(term):
                raise ValueError(f"select is out of range: {term.term} has {self.source_width(term)} values")
            if len(term.scale) not in (1, self.width(term)):
                raise ValueError(f"{term.term} has {self.width(term)} values but {len(term.scale)} scales")
            if term.trained_range and len(term.trained_range) != self.width(term):
                raise ValueError(f"{term.term} has {self.width(term)} values, so it needs as many ranges")
        return self
