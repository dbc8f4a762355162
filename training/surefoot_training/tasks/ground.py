"""The pool of tiles, with their heights, goals and curriculum."""

from functools import partial
from itertools import cycle, product

import numpy as np
import torch
from torch import Tensor

from surefoot.geometry import Array
from surefoot_training.config import TerrainConfig
from surefoot_training.tasks.course_tiles import course_tiles
from surefoot_training.tasks.edges import detect_edges, exposed
from surefoot_training.tasks.rays import VOID_Z, RayCaster
from surefoot_training.tasks.tiles import FLAT_KINDS, LANES, STANDING_KIND, X_RANGE, Y_RANGE, Tile, make_tile, parkour

CELL_M = 0.03
PATCHES = 32
PATCH_RADIUS_M = 0.12
PATCH_SPREAD_M = 0.08


class Ground:
    """Each environment keeps one kind of terrain, and moves through its levels."""

    def __init__(self, config: TerrainConfig, envs: int, rng: np.random.Generator, device: torch.device) -> None:
        self.config = config
        self.kinds = [kind for kind, share in config.mix.items() if share > 0]
        own = {kind: cycle(course_tiles(path)) for kind, path in config.courses.items() if kind in self.kinds}

        def lay(kind: str, level: int) -> tuple[Tile, float]:
            low, high = config.difficulty_on.get(kind, config.difficulty)
            if kind in own:
                return next(own[kind]), high
            difficulty = low + (high - low) * (level + rng.random()) / config.levels
            if kind in LANES:
                return parkour(kind, difficulty, config.lanes, rng), difficulty
            return make_tile(kind, difficulty, config.walls, rng, config.barriers), difficulty

        laid = [
            lay(kind, level) for kind, level, _ in product(self.kinds, range(config.levels), range(config.variants))
        ]
        self.tiles = [tile for tile, _ in laid]
        self.difficulty = torch.tensor([difficulty for _, difficulty in laid], device=device)
        self.rays = RayCaster([tile.terrain for tile in self.tiles], device)
        self.goal_x, self.half_width, self.lowest_z, self.barrier_x, self.end_x = (
            torch.tensor([float(getattr(tile, name)) for tile in self.tiles], device=device)
            for name in ("goal_x", "half_width", "lowest_z", "barrier_x", "end_x")
        )

        window = (X_RANGE[0], float(self.end_x.max())), Y_RANGE
        x, y = (torch.arange(low + CELL_M / 2, high, CELL_M, device=device) for low, high in window)
        self._cells = len(x), len(y)
        self._heights = torch.stack([self._height_map(tile, x, y).half() for tile in range(len(self.tiles))]).flatten()

        shares = np.cumsum([config.mix[kind] for kind in self.kinds])
        self.kind = torch.as_tensor(np.searchsorted(shares / shares[-1], (np.arange(envs) + 0.5) / envs), device=device)
        self.has_goals = torch.tensor([kind != STANDING_KIND for kind in self.kinds], device=device)[self.kind]
        self.is_flat = torch.tensor([kind in FLAT_KINDS for kind in self.kinds], device=device)[self.kind]
        self.level = torch.zeros_like(self.kind)
        self.tile = torch.zeros_like(self.kind)

        self.far_goals = self._flat_patches(self.goal_x, self.goal_x + 0.3)
        self.any_goals = self._flat_patches(torch.full_like(self.goal_x, -0.5), self.goal_x)

    def _height_map(self, tile: int, x: Tensor, y: Tensor) -> Tensor:
        if (terrain := self.tiles[tile].terrain).shown:
            return self.rays.heights_on(tile, torch.cartesian_prod(x, y))
        heights = terrain.height_map(*(along.cpu().double().numpy() for along in (x, y)))
        return torch.as_tensor(heights, device=x.device).clamp(min=VOID_Z).flatten()

    def height(self, x: Tensor, y: Tensor, tile: Tensor | None = None) -> Tensor:
        """The ground under (envs, n) points, on each environment's tile unless others are given."""
        rows, columns = self._cells
        i = ((x - X_RANGE[0]) * (1 / CELL_M)).int().clamp_(0, rows - 1)
        j = ((y - Y_RANGE[0]) * (1 / CELL_M)).int().clamp_(0, columns - 1)
        first = (self.tile if tile is None else tile)[:, None] * (rows * columns)
        return self._heights.take(first + i.mul_(columns).add_(j)).float()

    def edges(self) -> list[Array]:
        """Those of each tile that a foot can meet."""

        def height_at(tile: int, points: Array) -> Array:
            heights = self.rays.heights_on(tile, self.goal_x.new_tensor(points).flatten(0, -2))
            return heights.cpu().numpy().reshape(points.shape[:-1])

        distinct = {tile.terrain: partial(height_at, index) for index, tile in enumerate(self.tiles)}
        found = {terrain: exposed(detect_edges(terrain.mesh()), heights) for terrain, heights in distinct.items()}
        return [found[tile.terrain] for tile in self.tiles]

    def _flat_patches(self, x_low: Tensor, x_high: Tensor) -> Tensor:
        """Hiking, Algorithm 1: (tiles, PATCHES, 2). Flat candidates come first, then the flattest others."""
        count, device = len(self.tiles), x_low.device
        draw = torch.rand(2, count, 8 * PATCHES, device=device)
        x = x_low[:, None] + (x_high - x_low)[:, None] * draw[0]
        y = self.half_width[:, None] * (2 * draw[1] - 1)
        tiles = torch.arange(count, device=device)
        # Two rings, as one would step over a narrow gap.
        ring = [(0, 0), *((r * np.cos(a), r * np.sin(a)) for r in (0.3, 1) for a in np.arange(8) * np.pi / 4)]
        heights = torch.stack([self.height(x + PATCH_RADIUS_M * dx, y + PATCH_RADIUS_M * dy, tiles) for dx, dy in ring])
        in_pit = heights.amin(0) < self.lowest_z[:, None] - PATCH_SPREAD_M
        spread = (heights.amax(0) - heights.amin(0)).clamp(min=PATCH_SPREAD_M) + 10 * in_pit
        best = spread.argsort(dim=1, stable=True)[:, :PATCHES]
        return torch.stack([x.gather(1, best), y.gather(1, best)], -1)

    def advance(self, ids: Tensor, change: Tensor) -> None:
        """Moves environments up or down a level, onto a new tile. Past the top they revisit a lower level."""
        levels, variants = self.config.levels, self.config.variants
        level = (self.level[ids] + change).clamp(min=0)
        revisit = (levels * torch.rand(len(ids), device=ids.device).sqrt()).long().clamp(max=levels - 1)
        self.level[ids] = torch.where(level >= levels, revisit, level)
        self.tile[ids] = (self.kind[ids] * levels + self.level[ids]) * variants + torch.randint_like(ids, variants)

    def state_dict(self) -> dict[str, Tensor]:
        return {kind: self.level[self.kind == index] for index, kind in enumerate(self.kinds)}

    def load_state_dict(self, state: dict[str, Tensor]) -> None:
        for index, kind in enumerate(self.kinds):
            if len(saved := state.get(kind, self.level[:0])):
                ids = (self.kind == index).nonzero()[:, 0]
                levels = saved.to(ids.device)[torch.arange(len(ids), device=ids.device) % len(saved)]
                self.level[ids] = levels.clamp(max=self.config.levels - 1)
