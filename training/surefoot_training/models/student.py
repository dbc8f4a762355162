"""The REAL paper's student (section III-A): depth through FiLM, then proprioception and velocity, into Mamba."""

import math
from collections.abc import Mapping

import numpy as np
import torch
from rsl_rl.modules import MLP
from rsl_rl.modules.distribution import GaussianDistribution
from torch import Tensor, nn

from surefoot.policy.spec import PolicySpec
from surefoot.robots.state import TICK_S
from surefoot_training.config import Memory, PolicyConfig
from surefoot_training.models.encoder import HeightEncoder
from surefoot_training.models.mamba import Mamba, Rotary
from surefoot_training.models.precision import MixedSequential, mixed

State = tuple[Tensor, ...]  # as in the bundle's `recurrent`, with a row for each robot
_NOISE = 0.2
_WAVELENGTHS_M = (5.0, 0.45)


class HoleAwareEncoder(HeightEncoder):
    """Also sees where each frame has holes."""

    def __init__(self, spec: PolicySpec, config: PolicyConfig, channels: tuple[int, int], features: int) -> None:
        super().__init__(spec, config)
        camera = self.camera
        self._hole = camera.output_range[0] + 1e-3
        cells = math.prod(math.ceil(size // 2 / 2) for size in camera.shape)
        self.layers = MixedSequential(
            *(nn.Conv2d(2 * camera.frames, channels[0], 4, stride=2, padding=1), nn.ReLU()),
            *(nn.Conv2d(*channels, 3, stride=2, padding=1), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(channels[1] * cells, features), nn.SiLU()),
        )

    def forward(self, depth: Tensor) -> Tensor:
        depth = depth.float()
        holes = (depth < self._hole).float()
        return self.layers(torch.cat([self.heights(depth) * (1 - holes), holes], 1))


class Student(nn.Module):
    """Called on one tick of a batch, it carries its state along. `sequence` is given the state instead."""

    features = "features"
    groups = ("policy", "depth", "first")
    per_metre: Tensor
    per_tick: Tensor

    def __init__(self, spec: PolicySpec, config: PolicyConfig, memory: Memory, scan_size: int) -> None:
        super().__init__()
        assert spec.camera is not None
        size, width, actions = spec.size(spec.observations), memory.heads * memory.head_width, len(spec.joints)
        self.encoder = HoleAwareEncoder(spec, config, memory.channels, width)
        self.film = nn.Sequential(*MLP(size, 2 * width, (64,), config.activation)) if memory.film else None
        self.embed = nn.Linear(width + size, width)
        self.blocks = nn.ModuleList(
            Mamba(memory) if spec.recurrent else MixedSequential(*MLP(width, width, (3 * width // 2,), "swish"))
            for _ in range(memory.blocks)
        )
        self.head = MixedSequential(*MLP(width + size, actions, config.layers, config.activation))
        self.terrain = nn.Linear(width, scan_size)  # only training reads it
        self.distribution = GaussianDistribution(actions, _NOISE, std_type="log")
        self._shapes = [state.shape[1:] for state in spec.recurrent]
        self.state: State = ()

        # The rotary encoding turns with the distance that the filter says was covered, so that what was seen stays
        # in its place on the ground. Its last pair, or all of them without a velocity, turn with time.
        waves = math.tau / torch.tensor(np.geomspace(*_WAVELENGTHS_M, memory.state // 2 - 1)).float()
        per_metre, per_tick = torch.zeros(size, len(waves) + 1), torch.cat([waves * TICK_S, torch.zeros(1)])
        for index, term in enumerate(spec.observations):
            if term.term == "linear_velocity" and not term.select:
                per_metre[spec.size(spec.observations[: index + 1]) - 3] = per_tick / term.scale[0]
                per_tick = torch.cat([0 * waves, torch.tensor([0.1])])
                break
        self.rotary = Rotary(len(per_tick))
        self.register_buffer("per_metre", per_metre, persistent=False)
        self.register_buffer("per_tick", per_tick, persistent=False)

    def _see(self, depth: Tensor) -> Tensor:
        """A frame that is held over several ticks is encoded once."""
        if depth.shape[1] == 1:
            return self.encoder(depth[:, 0])
        changed = (depth[:, 1:] != depth[:, :-1]).flatten(2).any(2)
        new = nn.functional.pad(changed, (1, 0), value=True).flatten()
        return self.encoder(depth.flatten(0, 1)[new]).index_select(0, new.cumsum(0) - 1)

    def sequence(self, obs: Mapping[str, Tensor], state: State) -> tuple[Tensor, Tensor, State]:
        """Groups are (n, ticks, ...). Returns actions, what it has made of the ground, and the state after."""
        return self.think(obs["policy"].flatten(0, 1), self._see(obs["depth"]), obs["first"].float(), state)

    def fuse(self, body: Tensor, seen: Tensor) -> Tensor:
        with mixed(self, body):
            if self.film:
                gain, shift = self.film(body).tanh().chunk(2, 1)
                seen = (1 + gain) * seen + shift  # equation 2
            return self.embed(torch.cat([seen, body], 1)).float()

    def _turns(self, body: Tensor) -> Tensor:
        return body @ self.per_metre + self.per_tick

    def think(self, body: Tensor, seen: Tensor, first: Tensor, state: State) -> tuple[Tensor, Tensor, State]:
        """`body` and `seen` have a row for each tick of each sequence."""
        tokens = self.fuse(body, seen)
        if state:
            angle, memories = state[1][:, None] + self._turns(body).unflatten(0, first.shape).cumsum(1), []
            turn = self.rotary(angle)
            for block, memory in zip(self.blocks, state[0].unbind(1), strict=True):
                tokens, memory = block(tokens, turn, first, memory)
                memories.append(memory)
            state = torch.stack(memories, 1), angle[:, -1].fmod(math.tau)
        else:
            for block in self.blocks:
                tokens = tokens + block(tokens)
        actions = self.head(torch.cat([tokens, body], 1))
        return actions.unflatten(0, first.shape), tokens.unflatten(0, first.shape), state

    def tick(self, body: Tensor, seen: Tensor, memory: Tensor, angle: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """`think` for one tick of one robot, in fewer operations."""
        token, angle, memories = self.fuse(body, seen), angle + self._turns(body), []
        turn = self.rotary(angle).flatten(0, 1)
        for block, state in zip(self.blocks, memory.flatten(0, 2).chunk(len(self.blocks)), strict=True):
            assert isinstance(block, Mamba)
            token, state = block.tick(token, turn, state)
            memories.append(state)
        return self.head(torch.cat([token, body], 1)), torch.cat(memories).view_as(memory), angle.fmod(math.tau)

    def start(self, robots: int) -> None:
        self.state = tuple(self.per_tick.new_zeros(robots, *shape) for shape in self._shapes)

    def forward(self, obs: Mapping[str, Tensor]) -> Tensor:
        actions, _, self.state = self.sequence({group: obs[group][:, None] for group in self.groups}, self.state)
        return actions[:, 0]
