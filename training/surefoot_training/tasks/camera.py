"""Depth in training: ray casting, the Hiking paper's simulated pipeline, and the strided history."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from surefoot.perception.depth import MAX_DEPTH_M, MIN_DEPTH_M, as_matrices, blur_matrices, policy_intrinsics
from surefoot.policy.spec import Camera
from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import CONDITIONS
from surefoot_training.config import DepthNoise
from surefoot_training.simulators.base import Simulator, rotations
from surefoot_training.tasks.commands import Commands
from surefoot_training.tasks.ground import Ground
from surefoot_training.tasks.random import chance, spread, uniform


class DepthPipeline:
    """Steps 2 to 6 of F_sim, on (n, height, width) metres. Step 1, the crop, is in the choice of rays."""

    def __init__(self, camera: Camera, noise: DepthNoise, device: torch.device) -> None:
        self._camera, self._noise = camera, noise
        smear = as_matrices(np.array([0.02, 0.2, 1, 2, 1, 0.2, 0.02]), camera.shape)
        self._blur, self._smear = (
            [torch.as_tensor(matrix, device=device) for matrix in pair] for pair in (blur_matrices(camera), smear)
        )

    @staticmethod
    def _apply(filters: list[Tensor], images: Tensor) -> Tensor:
        return filters[0] @ images @ filters[1]

    def _blobs(self, like: Tensor, share: Tensor) -> Tensor:
        coarse = torch.rand(len(like), 1, like.shape[1] // 2, like.shape[2] // 2, device=like.device)
        return functional.interpolate(coarse, like.shape[1:])[:, 0] < share[:, None, None]

    def __call__(self, depth: Tensor, sigma_m: Tensor, hole_share: Tensor, covered: Tensor | bool = False) -> Tensor:
        camera, noise = self._camera, self._noise
        in_range = (depth >= noise.valid_range_m[0]) & (depth <= noise.valid_range_m[1])
        depth = depth + torch.randn_like(depth) * sigma_m[:, None, None] * in_range  # 2: equation 5
        # 3: failed matches. The robot fills those that it knows of from their surroundings; others read as far.
        holes = self._blobs(depth, hole_share) | covered
        if camera.inpaint:
            known = (~holes).float()
            around = self._apply(self._smear, depth * known) / self._apply(self._smear, known).clamp(min=1e-6)
            depth = torch.where(holes, around, depth)
        else:
            depth = depth.masked_fill(holes | (depth < MIN_DEPTH_M), 0)
        white = self._blobs(depth, noise.white_share * chance(sigma_m, 0.2))
        depth = self._apply(self._blur, torch.where(white, min(camera.range_m[1], MAX_DEPTH_M), depth))  # 4
        (near, far), (low, high) = camera.range_m, camera.output_range
        unit = ((depth - near) / (far - near)).clamp(0, 1)  # 5
        if noise.salt_share:
            unit = unit.masked_fill(chance(unit, noise.salt_share), 1)
        garbled = chance(sigma_m, noise.out_of_distribution).nonzero()[:, 0]  # 6
        unit[garbled] = (0.5 + 0.25 * torch.randn_like(unit[garbled])).clamp(0, 1)
        return low + (high - low) * unit


class BatchCamera:
    """Renders every few ticks, which the policy meets as a delay that varies."""

    def __init__(self, camera: Camera, noise: DepthNoise, every: int, ground: Ground, simulator: Simulator) -> None:
        device, envs = simulator.device, len(ground.tile)
        self._camera, self._noise, self._every, self._ground, self._simulator = (
            camera,
            noise,
            every,
            ground,
            simulator,
        )
        self._pipeline = DepthPipeline(camera, noise, device)
        rays = torch.tensor(policy_intrinsics(camera).rays(), dtype=torch.float32, device=device)
        self._rays = functional.normalize(rays, dim=1).unflatten(0, camera.shape)
        self._all = torch.arange(envs, device=device)
        self._ages = torch.arange(camera.frames - 1, -1, -1, device=device) * (camera.stride // every)
        # Rendering every few ticks adds up to `every - 1` ticks to the delay that is drawn.
        shortest, longest = (round(delay / TICK_S) for delay in camera.delay_s)
        self._delays = shortest, max(shortest, longest - every + camera.hold)
        slots = int(self._ages[0]) + self._delays[1] // every + 2
        self._frames = torch.zeros(envs, slots, *camera.shape, dtype=torch.float16, device=device)
        self._taken = self._all.new_zeros(envs, slots)  # by each robot's clock
        self._delay, self.age_s = torch.zeros_like(self._all), rays.new_zeros(envs)
        self.renewed = self._all.bool()  # whose frames are not those of the last tick
        self._occluded, self._corner = self._all.bool(), rays.new_zeros(envs, 2)
        most = max(1, *(len(tile.hidden) for tile in ground.tiles))
        self._hidden = rays.new_tensor([[*tile.hidden, *[(0, 0)] * (most - len(tile.hidden))] for tile in ground.tiles])
        self._turn, self._shift = rays.new_zeros(envs, 3, 3), rays.new_zeros(envs, 3)
        self._sigma, self._holes, self._fragile = rays.new_zeros(envs), rays.new_zeros(envs), self._all.bool()
        self._bad_frames = rays.new_zeros(())
        self._tick = 0

    def _randomise(self, ids: Tensor) -> None:
        noise = self._noise
        roll, pitch, yaw = (
            spread(ids, noise.roll_yaw_rad),
            spread(ids, noise.pitch_rad),
            spread(ids, noise.roll_yaw_rad),
        )
        self._turn[ids] = rotations(functional.normalize(torch.stack([2 + 0 * yaw, roll, pitch, yaw], 1), dim=1))
        self._shift[ids] = spread(self._shift[ids], noise.position_m)
        low, high = noise.sigma_m
        self._sigma[ids] = low + (high - low) * uniform(ids, 0, 1) ** noise.sigma_skew
        self._holes[ids] = uniform(ids, *noise.hole_share).clamp(min=0)
        self._fragile[ids], self._occluded[ids] = chance(ids, noise.loss), chance(ids, noise.occlusion)
        self._delay[ids] = torch.randint_like(ids, self._delays[0], self._delays[1] + 1)

    def render(self, ids: Tensor) -> Tensor:
        """Ideal depth in metres: (n, height, width)."""
        view = self._simulator.view(ids)
        position, rotation = view.position + self._shift[ids], view.rotation @ self._turn[ids]
        return self._ground.rays.depth(
            self._ground.tile[ids], position, rotation, view.limb_ends, view.limb_radius, self._rays
        )

    def _block(self, ids: Tensor) -> Tensor:
        """What is in front of each camera. It moves about once a second."""
        moves = chance(ids, self._every * TICK_S)[:, None]
        self._corner[ids] = corner = torch.where(moves, torch.rand_like(self._corner[ids]), self._corner[ids])
        side = CONDITIONS["occlusion"].occluded_share ** 0.5
        rows, columns = (
            (torch.linspace(0, 1, size, device=ids.device) - (1 - side) * start[:, None] - side / 2).abs() < side / 2
            for size, start in zip(self._camera.shape, corner.T, strict=True)
        )
        return (rows & self._occluded[ids, None])[..., None] & columns[:, None]

    def _capture(self, ids: Tensor) -> Tensor:
        depth = self.render(ids)
        self._bad_frames += (~depth.sum((1, 2)).isfinite()).sum()
        depth = depth.nan_to_num(MAX_DEPTH_M, MAX_DEPTH_M, MAX_DEPTH_M)
        covered = self._block(ids) if self._noise.occlusion else False
        return self._pipeline(depth, self._sigma[ids], self._holes[ids], covered).half()

    def update(self, fresh: Tensor, commands: Commands, position: Tensor) -> Tensor:
        """Advances one tick. Returns (envs, frames, height, width), oldest first (Hiking, equation 6)."""
        self._tick += 1
        slots = self._frames.shape[1]
        # Environments take turns, so that a batch holds every age of frame.
        clock = self._tick + self._all
        ids = (clock % self._every == 0).nonzero()[:, 0]
        if len(fresh):
            self._randomise(fresh)
            self._frames[fresh] = self._capture(fresh)[:, None]
            self._taken[fresh] = clock[fresh, None]
        if len(ids):
            slot = clock[ids] // self._every
            # On the robot, lost depth repeats the last frame, and the command stops after the blind budget.
            lost = self._fragile & (commands.stands | (commands.stops_soon_s < self._camera.blind_budget_s))
            near, far = self._hidden[self._ground.tile[ids]].unbind(2)
            hidden = ((position[ids, :1] > near) & (position[ids, :1] < far)).any(1)
            for ring in (self._frames, self._taken):
                ring[ids, slot % slots] = ring[ids, (slot - 1) % slots]
            seen = ~(lost[ids] | hidden | chance(ids, self._noise.frame_drop))
            if len(ids := ids[seen]):
                place = ids, slot[seen] % slots
                self._frames[place], self._taken[place] = self._capture(ids), clock[ids]
        newest = (clock - self._delay) // self._every
        self.renewed = ((clock - self._delay) % self._every == 0).index_fill_(0, fresh, True)
        self.age_s = (clock - self._taken[self._all, newest % slots]) * TICK_S
        rows = self._all[:, None] * slots + (newest[:, None] - self._ages) % slots
        return self._frames.flatten(0, 1).index_select(0, rows.flatten()).unflatten(0, rows.shape)

    def take_bad_frames(self) -> float:
        count, self._bad_frames = float(self._bad_frames), 0 * self._bad_frames
        return count
