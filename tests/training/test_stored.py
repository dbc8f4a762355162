"""Files that earlier releases wrote."""

import shutil

import numpy as np

from surefoot.policy.bundle import load_bundle
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.export import export
from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer
from tests.support import ROOT

STORED = ROOT / "tests/stored"


def test_a_format_1_run_exports_its_format_1_bundle(tmp_path):
    stored, exported = load_bundle(STORED / "bundle-1"), export(STORED / "run-1", tmp_path / "bundle")
    inputs = {"observation": np.ones(stored.policy.inputs["observation"], np.float32)}
    np.testing.assert_allclose(exported.policy(inputs), stored.policy(inputs), atol=1e-5)
    assert exported.spec.joints == stored.spec.joints


def test_a_format_1_run_resumes(tmp_path):
    run = shutil.copytree(STORED / "run-1", tmp_path / "run")
    Trainer(load_recipe(str(run / "recipe.yaml"), ["stages.walk.iterations=2"]), run).train()
    assert Checkpoint.load(run).iterations == {"walk": 2}
