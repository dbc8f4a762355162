import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from surefoot.errors import SurefootError
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer
from tests.support import assert_short_error, figures, surefoot
from tests.training.conftest import SMALL_GROUND

TINY = """\
extends: g1-quick
task: {terrain: {levels: 1, variants: 1}}
stages:
  climb: null
  calm: null
  pace: null
  descend: null
  estimate: {learn: estimator, iterations: 9}
benchmark: [{course: flat}]
trials: 1
"""


def curve(folder, name):
    return torch.tensor([event.value for event in EventAccumulator(str(folder)).Reload().Scalars(name)])


def test_train_resume_export_and_eval(tmp_path):
    (tmp_path / "tiny.yaml").write_text(TINY)
    run = tmp_path / "runs/tiny"
    first = figures(surefoot("train", "tiny.yaml", "--envs", 16, "--iterations", 2, "--json", cwd=tmp_path))
    assert first["benchmark"][0]["trials"] == 1
    before = Checkpoint.load(run)

    recipe = load_recipe(str(tmp_path / "tiny.yaml"), every_stage={"envs": 16, "iterations": 2})
    longer = recipe.stages | {"estimate": recipe.stages["estimate"].model_copy(update={"iterations": 3})}
    Trainer(recipe.model_copy(update={"stages": longer}), run).train()
    after = Checkpoint.load(run)
    assert after.iterations == {"walk": 2, "see": 2, "estimate": 3}
    assert after.optimizer["parts"][0]["state"][0]["step"] == 3 * recipe.stages["estimate"].batches
    changed = {key.split(".")[0] for key, value in after.networks.items() if not value.equal(before.networks[key])}
    assert changed == {"estimator"}

    exported = figures(surefoot("export", run, "--out", tmp_path / "out", "--json"))
    assert exported["hash"] != first["hash"]
    assert b"surefoot_training" not in (tmp_path / "out/policy.onnx").read_bytes()
    result = figures(surefoot("eval", "--policy", tmp_path / "out", "--course", "flat", "--trials", 1, "--json"))
    assert result["falls"] == 1
    with pytest.raises(SurefootError, match=r"other settings \(seed"):
        Trainer(recipe.model_copy(update={"seed": 1}), run)


@pytest.mark.heavy
def test_each_learner_learns(tmp_path):
    stages = [
        "stages={climb: null, calm: null, pace: null, descend: null, walk: {iterations: 70, envs: 256}}",
        "stages.see={iterations: 12, envs: 64, batch: 128, teacher_drives: 12}",
        "stages.estimate={learn: estimator, iterations: 12, envs: 64, batch: 128}",
    ]
    Trainer(load_recipe("g1-quick", [*SMALL_GROUND, *stages]), tmp_path).train()
    reward = curve(tmp_path / "walk", "episode/reward_rate")
    assert reward[-10:].mean() > reward[5:15].mean() + 1.0
    imitation, estimator = curve(tmp_path / "see", "loss/imitation"), curve(tmp_path / "estimate", "loss/estimator")
    assert imitation[-1] < imitation[:3].max() / 2
    assert estimator[-1] < estimator[:3].max() - 0.005


@pytest.mark.heavy
def test_the_critic_and_then_the_policy_learn_by_themselves(tmp_path):
    def changed_by(*stages):
        kept = "stages={climb: null, calm: null, pace: null, descend: null}"
        recipe = load_recipe("g1-quick", [*SMALL_GROUND, kept, *stages], {"envs": 8, "iterations": 1})
        before = Checkpoint.load(tmp_path).networks if stages else {}
        Trainer(recipe, tmp_path).train()
        after = Checkpoint.load(tmp_path).networks
        return {key.split(".")[0] for key, value in before.items() if not value.equal(after[key])}

    changed_by()
    assert changed_by("stages.a.learn=critic") == {"critic"}
    assert changed_by("stages.a.learn=critic", "stages.b.learn=policy") == {"critic", "policy"}


@pytest.mark.heavy
def test_two_processes_end_with_equal_weights(tmp_path):
    """The trainer compares them after each stage, and fails if they differ."""
    style = "stages.walk.style={motions: {stand: 1}, batch: 16, batches: 2}"
    (tmp_path / "tiny.yaml").write_text(TINY)
    command = ["train", "tiny.yaml", "--envs", 8, "--iterations", 2, "--set", style, "--json"]
    both = figures(surefoot(*command, "--processes", 2, cwd=tmp_path))
    assert both["steps"] == 2 * 8 * 2 * (24 + 12 + 24)
    alone = load_recipe(str(tmp_path / "tiny.yaml"), [style], {"envs": 8, "iterations": 2})
    Trainer(alone, tmp_path / "alone").train()
    first, second = (Checkpoint.load(tmp_path / run).networks for run in ("runs/tiny", "alone"))
    for network in ("teacher.mlp.0", "policy.mlp.0", "discriminator.0"):
        assert (first[f"{network}.weight"] - second[f"{network}.weight"]).abs().max() > 1e-5


@pytest.mark.heavy
def test_a_seed_repeats_a_run(tmp_path):
    def weights(seed, folder):
        recipe = load_recipe("g1-balance", [*SMALL_GROUND, f"seed={seed}"], {"envs": 8, "iterations": 1})
        Trainer(recipe, tmp_path / folder).train()
        return Checkpoint.load(tmp_path / folder).networks["policy.mlp.0.weight"]

    assert weights(1, "a").equal(weights(1, "b"))
    assert not weights(1, "a").equal(weights(2, "c"))


def test_a_save_that_is_cut_short_leaves_the_last_checkpoint(tmp_path, monkeypatch):
    Checkpoint({}, iterations={"walk": 1}).save(tmp_path)

    def cut_short(data, file):
        file.write(b"half")
        raise KeyboardInterrupt

    monkeypatch.setattr(torch, "save", cut_short)
    with pytest.raises(KeyboardInterrupt):
        Checkpoint({}, iterations={"walk": 2}).save(tmp_path)
    assert Checkpoint.load(tmp_path).iterations == {"walk": 1}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("train g1-quik", "Did you mean 'g1-quick'"),
        ("train g1-quick --set stages.walk.entropi=1", "entropi"),
        ("train g1-quick --set stages.see.task.rewards.speed=1", "unknown reward 'speed'"),
        ("""train g1-quick --set benchmark=[{"course":"moon"}]""", "unknown course"),
        ("train hiking-walk --ablate no_amp", "Known: no_history"),
        ("train g1-quick --out .", "more than a bundle"),
        ("export nowhere", "not a training run"),
        ("export .", "damaged"),
    ],
)
def test_bad_input_is_refused_before_training(tmp_path, command, cause):
    (tmp_path / "checkpoint.pt").write_text("something else")
    assert_short_error(surefoot(*command.split(" "), cwd=tmp_path), cause)
    assert not (tmp_path / "runs").exists()
