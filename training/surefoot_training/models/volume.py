"""Neural Volumetric Memory: a feature volume for each frame, moved to the present by a learned pose, and fused."""

import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from surefoot.errors import SurefootError
from surefoot.policy.spec import PolicySpec
from surefoot_training.config import PolicyConfig
from surefoot_training.models.encoder import HeightEncoder

_POSE_SCALE = 0.3  # of the pose network's output, in radians and in half-widths of the volume
_REBUILT_EVERY = 8  # of a batch's stacks; the loss is the same on average, and costs less


def rotation_from_euler(angles: Tensor) -> Tensor:
    """(n, 3) turns about x, y and z, in that order, to (n, 3, 3)."""
    (cx, cy, cz), (sx, sy, sz) = angles.cos().unbind(1), angles.sin().unbind(1)
    entries = [
        *(cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx),
        *(sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx),
        *(-sy, cy * sx, cy * cx),
    ]
    return torch.stack(entries, 1).unflatten(1, (3, 3))


def warp(volumes: Tensor, poses: Tensor) -> Tensor:
    """Moves what is at p to R p + t. What comes in from outside is zero.

    Volumes are (n, channels, z, y, x), and span -1 to 1 on each axis. A pose is three Euler angles, then t.
    """
    axes = [(2 * torch.arange(size, device=poses.device) + 1) / size - 1 for size in volumes.shape[2:]]
    places = torch.stack(torch.meshgrid(*axes, indexing="ij")[::-1], -1)
    sources = (places.flatten(0, 2) - poses[:, None, 3:]) @ rotation_from_euler(poses[:, :3])
    return functional.grid_sample(volumes, sources.unflatten(1, places.shape[:3]), align_corners=False)


class Patches(nn.Module):
    """A convolution whose stride is its size. As a matrix product, it trains several times faster on a CPU."""

    def __init__(self, frames: int, outputs: int, size: int) -> None:
        super().__init__()
        self._size, self.linear = size, nn.Linear(frames * size**2, outputs)

    def forward(self, images: Tensor) -> Tensor:
        patches = images.unflatten(3, (-1, self._size)).unflatten(2, (-1, self._size)).permute(0, 2, 4, 1, 3, 5)
        return self.linear(patches.flatten(3)).permute(0, 3, 1, 2)


def _stem(frames: int, first: int, second: int, patch: int) -> list[nn.Module]:
    return [Patches(frames, first, patch), nn.ReLU(), nn.Conv2d(first, second, 4, 2, 1), nn.ReLU()]


class VolumetricEncoder(HeightEncoder):
    features = 192

    def __init__(self, spec: PolicySpec, config: PolicyConfig) -> None:
        super().__init__(spec, config)
        camera, sizes = self.camera, config.volume
        patch = sizes.cell // 2
        if camera.frames < 2 or any(size % (2 * sizes.cell) for size in camera.shape):
            raise SurefootError(
                f"the volumetric encoder needs two frames or more, whose sides are multiples of {2 * sizes.cell} pixels"
            )
        self._weight, (first, second) = sizes.reconstruction, sizes.cnn
        channels, fused, slices = sizes.channels, sizes.fused, sizes.depth
        cells = math.prod(camera.shape) // sizes.cell**2

        def convolve(inputs: int, outputs: int) -> nn.Conv3d:
            return nn.Conv3d(inputs, outputs, sizes.kernel, padding=sizes.kernel // 2)

        self.lift = nn.Sequential(
            *_stem(1, first, second, patch),
            *(nn.Conv2d(second, channels * slices, sizes.kernel, padding=sizes.kernel // 2), nn.ReLU()),
            *(nn.Unflatten(1, (channels, slices)), convolve(channels, channels), nn.ReLU()),
        )
        self.pose = nn.Sequential(
            *_stem(2, first // 2, second // 2, patch),
            *(nn.Conv2d(second // 2, second // 2, 4, 2, 1), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(second // 2 * cells // 4, 64), nn.ReLU(), nn.Linear(64, 6)),
        )
        self.refine = convolve(channels, fused)
        # Ours. The ground under the robot has left the present view, and an average alone would not tell how long ago.
        self.ages = nn.Parameter(0.1 * torch.randn(camera.frames, fused, slices, 1, 1))
        self.refine_again = convolve(fused, fused)
        wide, narrow = sizes.head
        self.head = nn.Sequential(
            *(nn.Conv2d(fused * slices, wide, sizes.kernel, padding=sizes.kernel // 2), nn.ReLU()),
            *(nn.Conv2d(wide, narrow, 4, 2, 1), nn.ReLU(), nn.Flatten()),
            *(nn.Linear(narrow * cells // 4, self.features), nn.SiLU()),
        )
        self.decoder = nn.Sequential(
            *(nn.ConvTranspose2d(channels * slices, first, 4, 2, 1), nn.ReLU()),
            *(nn.Conv2d(first, patch**2, 1), nn.PixelShuffle(patch)),
        )
        for layer in (*self.lift, *self.head, self.refine, self.refine_again):
            if isinstance(layer, nn.Conv2d | nn.Conv3d):  # torch's default lets the signal die in so many layers
                nn.init.kaiming_normal_(layer.weight, nonlinearity="relu")

    def _volumes(self, frames: Tensor) -> Tensor:
        return self.lift(frames.flatten(0, 1)[:, None]).unflatten(0, frames.shape[:2])

    def _moved(self, volumes: Tensor, starts: Tensor, ends: Tensor) -> Tensor:
        """From where the camera was at the frames `starts`, to where it was at `ends`."""
        pairs = torch.stack(torch.broadcast_tensors(starts, ends), 2)
        poses = _POSE_SCALE * self.pose(pairs.flatten(0, 1))
        return warp(volumes.flatten(0, 1), poses).unflatten(0, pairs.shape[:2])

    def forward(self, depth: Tensor) -> Tensor:
        frames = self.heights(depth)
        volumes = self._volumes(frames)
        aligned = torch.cat([self._moved(volumes[:, :-1], frames[:, :-1], frames[:, -1:]), volumes[:, -1:]], 1)
        refined = (self.refine(aligned.flatten(0, 1)).unflatten(0, frames.shape[:2]) + self.ages).relu()
        fused = self.refine_again(refined.flatten(0, 1)).relu().unflatten(0, frames.shape[:2]).mean(1)
        return self.head(fused.flatten(1, 2))

    def own_loss(self, depth: Tensor) -> Tensor:
        """The later frames, rebuilt from the oldest one's volume."""
        frames = self.heights(depth[::_REBUILT_EVERY])
        oldest, later = frames[:, :1], frames[:, 1:]
        moved = self._moved(self._volumes(oldest).expand(-1, later.shape[1], -1, -1, -1, -1), oldest, later)
        rebuilt = self.decoder(moved.flatten(0, 1).flatten(1, 2))
        return self._weight * functional.l1_loss(rebuilt.view_as(later), later)
