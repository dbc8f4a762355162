"""Times the edge detector on the 10 by 20 tiles of the Hiking paper's curriculum, as one mesh."""

import time

import numpy as np

from surefoot.terrain.geometry import HeightField, Mesh, Terrain
from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.edges import detect_edges
from surefoot_training.tasks.tiles import make_tile

LEVELS, COLUMNS, CELL_M = 10, 20, 0.05


def gridded(terrain: Terrain) -> Mesh:
    """As the paper has its tiles: 8 m square, with two triangles for each 5 cm cell."""
    x, y = np.meshgrid(np.linspace(-1, 7, 161), np.linspace(-4, 4, 161))
    heights = terrain.height_at(np.stack([x, y.clip(-2.99, 2.99)], -1))
    return HeightField((-1, -4), CELL_M, heights).mesh()


def joined(meshes: list[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(vertices) for vertices, _ in meshes)])
    places = 12 * np.array([(*divmod(index, COLUMNS), 0) for index in range(len(meshes))])
    return (
        np.vstack([vertices + place for (vertices, _), place in zip(meshes, places, strict=True)]),
        np.vstack([faces + start for (_, faces), start in zip(meshes, starts, strict=False)]),
    )


def main() -> None:
    rng, mix = np.random.default_rng(0), load_recipe("hiking-walk").task["terrain"]["mix"]
    kinds = [kind for kind, share in mix.items() for _ in range(share * COLUMNS // 100)]
    tiles = [make_tile(kind, (level + 0.5) / LEVELS, 0.3, rng).terrain for level in range(LEVELS) for kind in kinds]
    print("| terrain | triangles | edges | seconds |\n|---|---|---|---|")
    for name, make in (("boxes and height fields", Terrain.mesh), ("a 5 cm grid", gridded)):
        mesh = joined([make(tile) for tile in tiles])
        started_s = time.perf_counter()
        edges = detect_edges(mesh)
        print(f"| {name} | {len(mesh[1]):,} | {len(edges):,} | {time.perf_counter() - started_s:.1f} |", flush=True)


if __name__ == "__main__":
    main()
