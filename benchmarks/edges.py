"""Times the edge detector on the 10 by 20 tiles of the Hiking paper's curriculum, as one mesh."""

import time

import numpy as np

from surefoot.terrain.geometry import HeightField, Mesh, Terrain, join_meshes
from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.edges import detect_edges
from surefoot_training.tasks.tiles import make_tile

LEVELS, COLUMNS, CELL_M = 10, 20, 0.05


def gridded(terrain: Terrain) -> Mesh:
    """As the paper has its tiles: 8 m square, with two triangles for each 5 cm cell."""
    x, y = np.meshgrid(np.linspace(-1, 7, 161), np.linspace(-4, 4, 161))
    heights = terrain.height_at(np.stack([x, y.clip(-2.99, 2.99)], -1))
    return HeightField((-1, -4), CELL_M, heights).mesh()


def main() -> None:
    rng, mix = np.random.default_rng(0), load_recipe("hiking-walk").task["terrain"]["mix"]
    kinds = [kind for kind, share in mix.items() for _ in range(share * COLUMNS // 100)]
    tiles = [make_tile(kind, (level + 0.5) / LEVELS, 0.3, rng).terrain for level in range(LEVELS) for kind in kinds]
    places = 12 * np.array([(*divmod(index, COLUMNS), 0) for index in range(len(tiles))])
    print("| terrain | triangles | edges | seconds |\n|---|---|---|---|")
    for name, make in (("boxes and height fields", Terrain.mesh), ("a 5 cm grid", gridded)):
        mesh = join_meshes([make(tile) for tile in tiles], places)
        started_s = time.perf_counter()
        edges = detect_edges(mesh)
        print(f"| {name} | {len(mesh[1]):,} | {len(edges):,} | {time.perf_counter() - started_s:.1f} |", flush=True)


if __name__ == "__main__":
    main()
