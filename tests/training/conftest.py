import pytest

from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer

SMALL_GROUND = ["task.terrain.levels=2", "task.terrain.variants=1"]


@pytest.fixture
def make_env(tmp_path):
    """An environment of g1-hike's estimator stage, which builds every observation, on the full model."""

    def make(*overrides, envs=10):
        recipe = load_recipe("g1-hike", [*SMALL_GROUND, *overrides], {"envs": envs})
        trainer = Trainer(recipe, tmp_path)
        return trainer.make_env("estimate", 0), trainer.networks

    return make
