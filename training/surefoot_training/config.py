"""A recipe's typed settings."""

import math
from typing import Annotated, Any, Literal

from pydantic import Field

from surefoot.policy.spec import CommandRanges, Crop, GaitClock, Term, TerrainLimits
from surefoot.settings import Interval, Settings

Probability = Annotated[float, Field(ge=0, le=1)]
Body = Literal["driven", "waist", "full"]
Layers = Annotated[tuple[Annotated[int, Field(ge=1)], ...], Field(min_length=1)]
Width = Annotated[int, Field(ge=2)]
Gains = dict[str, tuple[float, float]]  # kp and kd, by a regular expression over joint names


class Lanes(Settings):
    """Extreme Parkour's courses, as tiles."""

    obstacles: int = Field(6, ge=1, le=10)
    rough: Probability = 1.0  # the share with bumps, which take a CPU longer to simulate
    blind: Probability = 0.0  # the share that is laid out, and hidden from the camera, as in the condition `blind`


class TerrainConfig(Settings):
    mix: dict[str, Annotated[float, Field(ge=0)]]  # each kind's share of the environments
    courses: dict[str, str] = Field(default_factory=dict)  # kinds of your own: a course file or a mesh for each
    levels: int = Field(10, ge=1)
    variants: int = Field(12, ge=1)  # tiles for each kind and level
    difficulty: Interval = (0.0, 1.0)  # of the lowest and the highest level
    difficulty_on: dict[str, Interval] = Field(default_factory=dict)  # in its place, on these kinds
    walls: Probability = 0.3
    barriers: Probability = 0.0  # a `rough_stand` tile ends at a wall or a drop, where the guard stops the robot
    demotion: Probability = 1.0  # how often a failure costs a level
    # In the place of success and failure: a robot falls a level short of the first share of its tile, and rises past
    # the second.
    by_distance: tuple[Probability, Probability] | None = None
    lanes: Lanes = Lanes()


class CommandConfig(Settings):
    speed: Interval = (0.45, 0.85)  # towards a goal
    speed_on: dict[str, Interval] = Field(default_factory=dict)  # in its place, on these kinds of terrain
    flying_start: bool = False  # robots begin at their speed, as a tile is too short for a run-up
    uniform: bool = False  # a heading is drawn at random, and there is no goal
    any_speed: Probability = 0.25  # the speed is drawn from the policy's whole range instead
    wander: Probability = 0.1  # goals lie anywhere on the tile, so obstacles are met at any angle
    stretch_s: Interval = (1.5, 3.5)  # how long a walk or a pause lasts before the next is drawn
    pause: Probability = 0.12  # after each stretch of walking
    turn: Probability = 0.4  # a pause turns on the spot, and does not stand
    handover: bool = False  # a stand begins in mid-stride with the clock stopped, as it does for a fallback
    escort: bool = False  # the teacher does the walking towards goals, and the policy only the stands between
    episode_s: float = Field(16.0, gt=0)


class Randomisation(Settings):
    friction: Interval = (0.35, 1.3)
    friction_skew: float = Field(0.75, gt=0)  # 1 draws it evenly; more favours slippery ground
    payload_kg: Interval = (-0.5, 3.5)
    center_of_mass_m: float = Field(0.025, ge=0)
    gains: Interval = (0.83, 1.17)
    action_delay_s: Interval = (0.0, 0.02)
    push_m_s: float = Field(0.6, ge=0)
    push_every_s: float = Field(5.0, gt=0)
    reset_joint_rad: float = Field(0.12, ge=0)
    scan_shift_m: float = Field(0.02, ge=0)
    sensor_noise: float = Field(1.0, ge=0)  # times the noise of the Hiking paper's Table III


class DepthNoise(Settings):
    """The Hiking paper's simulated depth pipeline (section III-B), and errors in the camera's pose."""

    sigma_m: Interval = (0.0, 0.04)
    sigma_skew: float = Field(1.0, gt=0)  # 1 draws it evenly; more favours clean images
    valid_range_m: Interval = (0.2, 3.0)
    hole_share: Interval = (0.0, 0.15)
    white_share: Probability = 0.01
    salt_share: Probability = 0.0  # of single pixels that read the farthest depth
    out_of_distribution: Probability = 0.003
    pitch_rad: float = Field(0.06, ge=0)
    roll_yaw_rad: float = Field(0.02, ge=0)
    position_m: float = Field(0.012, ge=0)
    loss: Probability = 0.25  # the share of pauses that are caused by lost depth
    occlusion: Probability = 0.0  # the share of episodes in the condition `occlusion`
    frame_drop: Probability = 0.0


class Falls(Settings):
    """What ends an episode, besides a foot in a pit."""

    tilt_rad: float = Field(0.9, gt=0, lt=3)
    height_m: float = Field(0.35, ge=0)  # of the base, over the lowest foot
    trunk_n: float | None = Field(None, gt=0)  # of contact


class TaskConfig(Settings):
    # `driven` welds the held joints, and `waist` all of them but the waist. Both step at 10 ms.
    body: Body = "driven"
    supervised: bool = False  # targets are held within the torque limits as on the robot, which weakens a leap
    terrain: TerrainConfig
    commands: CommandConfig = CommandConfig()
    randomisation: Randomisation = Randomisation()
    depth: DepthNoise = DepthNoise()
    falls: Falls = Falls()
    rewards: dict[str, float]  # per second
    clip_rewards: bool = False  # their sum is never negative, so that no robot gains by falling


class CameraConfig(Settings):
    width: int
    height: int
    crop: Crop
    range_m: Interval
    frames: int
    stride: int
    render_every: int = Field(ge=1)  # ticks; it must divide the stride
    hold: int = 1  # or `render_every`, so that the robot also shows the policy a frame for that long
    inpaint: bool = True
    blur_size: int = 3
    delay_s: Interval
    blind_budget_s: float


class Attention(Settings):
    tokens: Literal["dots", "rows"] = "dots"  # a row runs from side to side
    width: int = Field(32, ge=1)  # of each head
    heads: int = Field(4, ge=1, le=12)


class Memory(Settings):
    """The REAL paper's student."""

    backbone: Literal["mamba", "mlp"] = "mamba"
    film: bool = True
    channels: tuple[Annotated[int, Field(ge=1)], Annotated[int, Field(ge=1)]] = (16, 32)
    blocks: int = Field(2, ge=1)
    heads: int = Field(4, ge=1)
    head_width: int = Field(32, ge=1)
    state: int = Field(16, ge=4, multiple_of=4)


class Volume(Settings):
    """The volumetric encoder's sizes."""

    cell: Literal[8, 16] = 8  # pixels to a voxel
    cnn: tuple[Width, Width] = (32, 64)
    channels: Width = 16  # of each voxel
    depth: Width = 6
    fused: Width = 32
    head: tuple[Width, Width] = (128, 64)
    kernel: Literal[1, 3] = 3
    reconstruction: float = Field(0.01, ge=0)  # the weight of its loss


class PolicyConfig(Settings):
    driven: str  # a regular expression over joint names
    held_gains: Gains = Field(default_factory=dict)
    driven_gains: Gains = Field(default_factory=dict)  # for joints that should not have the Hiking paper's
    action_scale: float | None = Field(None, gt=0)  # in the place of a quarter of the torque limit over kp
    observations: tuple[Term, ...]
    gait_clock: GaitClock | None = None
    camera: CameraConfig | None = None
    height_map_hz: float | None = Field(
        None, gt=0, le=50
    )  # the policy is told the ground's heights; no robot can run it
    commands: CommandRanges
    limits: TerrainLimits = TerrainLimits()
    # `phase` makes the second step of each stride the mirror image of the first, at no cost.
    # `augment` adds mirrored samples, which doubles the cost of a PPO update but covers standing too.
    symmetry: Literal["phase", "augment", "none"] = "phase"
    layers: Layers = (256, 128)
    encoder: str = "strided"
    volume: Volume = Volume()
    activation: Literal["swish", "elu"] = "swish"  # swish learns as ELU does, and is faster on a CPU
    experts: int = Field(1, ge=1)  # each has `layers`
    gate_layers: Layers = (256,)
    # `privileged` sees what the teacher does. `clean` is built like the policy, and sees what it does without the
    # sensors' noise, and the velocity.
    critic: Literal["privileged", "clean"] = "privileged"
    discriminator_layers: Layers = (1024, 512)
    critic_layers: Layers = (192, 96)
    teacher_layers: Layers = (256, 128, 64)
    teacher_knows_dynamics: bool = False  # friction, payload, centre of mass, gains and delay
    attention: Attention | None = None  # for the teacher
    memory: Memory | None = None  # between the observation and `layers`
    estimator: Literal["resnet", "mlp"] = "resnet"  # the MLP sees one frame


class Stage(Settings):
    iterations: int = Field(ge=1)
    envs: int = Field(1024, ge=1)
    steps: int = Field(24, ge=1)  # of every environment, in each iteration
    learning_rate: tuple[Annotated[float, Field(gt=0)], Annotated[float, Field(gt=0)]] = (2e-3, 2e-3)  # first, last
    task: dict[str, Any] = Field(default_factory=dict)  # changes to the task, from this stage on
    # The policy's depth encoder does not learn, so each image is encoded only once. A teaching bundle lends its own.
    keep_encoder: bool = False

    def rate_at(self, iteration: int) -> float:
        start, end = self.learning_rate
        return end + (start - end) * (1 + math.cos(math.pi * min(iteration / self.iterations, 1))) / 2


class Style(Settings):
    """The adversarial motion prior, with the Hiking paper's settings."""

    motions: dict[str, Annotated[float, Field(ge=0)]]  # each one's share: a planned gait's name, a file or a folder
    weight: float = Field(12.5, ge=0)  # per second, which is 0.25 for each tick
    batch: int = Field(4096, ge=1)
    batches: int = Field(20, ge=1)  # in each iteration
    learning_rate: float = Field(1e-4, gt=0)
    gradient_penalty: float = Field(5.0, ge=0)
    weight_decay: float = Field(3e-4, ge=0)
    output_decay: float = Field(0.04, ge=0)


class Gate(Settings):
    """REAL, equation 11: the weight of PPO against cloning the teacher."""

    sharpness: float = Field(2.0, ge=0)  # at 0, it is a half whatever the policy does
    threshold: float = Field(0.5, ge=0)


class PpoStage(Stage):
    """The learning rate adapts to `kl`, and `learning_rate` caps it."""

    learn: Literal["teacher", "policy", "critic"]  # the critic alone learns what the policy earns, before it changes
    epochs: int = Field(3, ge=1)
    minibatches: int = Field(8, ge=1)
    entropy: float = Field(0.01, ge=0)
    kl: float = Field(0.02, gt=0)
    gamma: Probability = 0.99
    lam: Probability = 0.95
    noise: float | None = Field(None, gt=0)  # sets the exploration noise when the stage starts
    optimizer: Literal["muon", "adam"] = "muon"  # for the hidden layers
    style: Style | None = None
    gate: Gate | None = None


class ReplayStage(Stage):
    """Supervised learning from a buffer of recent states."""

    learn: Literal["imitation", "apprentice", "estimator"]  # the apprentice is the run's teacher, copying a bundle
    buffer: int = Field(200_000, ge=1)
    batch: int = Field(512, ge=1)
    batches: int = Field(24, ge=1)  # in each iteration
    heights: float = Field(0.0, ge=0)  # the weight of also learning the ground's heights, as the teacher is told them
    teacher_drives: int = Field(0, ge=0)  # iterations at the start
    teacher: str | None = None  # a bundle, to imitate in place of the run's own teacher
    except_on: tuple[str, ...] = ()  # kinds of terrain where the run's own teacher is imitated all the same


class Check(Settings):
    course: str
    condition: str = "nominal"
    speed_m_s: float = Field(0.6, gt=0)


class Recipe(Settings):
    name: str
    robot: str
    origin: str | None = None  # the bundle that a new run starts from
    seed: int = Field(0, ge=0, lt=2**32)
    policy: PolicyConfig
    task: dict[str, Any]
    stages: dict[str, Annotated[PpoStage | ReplayStage, Field(discriminator="learn")]] = Field(min_length=1)
    benchmark: tuple[Check, ...] = ()
    trials: int = Field(20, ge=1)
