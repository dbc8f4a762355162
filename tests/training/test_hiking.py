"""The Hiking paper's objective, and starting from a bundle."""

from itertools import pairwise

import mujoco
import numpy as np
import pytest
import torch
import trimesh

from surefoot.errors import SurefootError
from surefoot.policy.bundle import load_bundle
from surefoot.sim.evaluate import evaluate
from surefoot.terrain.catalog import plan_course
from surefoot_training.algorithms.style import MotionPrior, reference_windows
from surefoot_training.checkpoint import Checkpoint
from surefoot_training.export import export
from surefoot_training.motions.gaits import gaits_of
from surefoot_training.motions.planner import Planner
from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.rewards import REWARDS
from surefoot_training.trainer import Trainer
from tests.training.conftest import SMALL_GROUND

SMALL_STYLE = "stages.hike.style={batch: 16, batches: 1}"
CALM = "task.randomisation={push_m_s: 0, sensor_noise: 0, action_delay_s: [0, 0], friction: [1, 1]}"
KINDS = load_recipe("hiking-walk").task["terrain"]["mix"]
COPY = """\
extends: hiking-walk
policy:
  driven_gains: {waist: [250, 6], shoulder|elbow: [50, 2], wrist: [20, 0.8]}
stages:
  hike: null
  copy: {learn: imitation, teacher: g1-hike, iterations: 1}
"""
SMALL_TASK = "{terrain: {levels: 1, variants: 1}}"


def only(kind):
    return f"task.terrain.mix={dict.fromkeys([*KINDS, 'stones'], 0) | {kind: 1}}"


def trainer(folder, *overrides, recipe="hiking-walk", envs=4, ablate=(), **options):
    every_stage = {"envs": envs, "iterations": 1}
    return Trainer(load_recipe(str(recipe), [*SMALL_GROUND, *overrides], every_stage, ablate), folder, **options)


def test_the_papers_objective_trains_exports_and_runs(tmp_path):
    run = trainer(tmp_path, SMALL_STYLE)
    before = {key: value.clone() for key, value in run.networks.state_dict().items()}
    run.train()
    after = Checkpoint.load(tmp_path).networks
    kept = {key.split(".")[0] for key, value in before.items() if value.equal(after[key])}
    assert kept == {"teacher"}
    rewards = [key for key in run.last_figures if key.startswith("reward/")]
    assert len(rewards) == 27
    bundle = export(tmp_path, tmp_path / "bundle")
    assert (len(bundle.spec.joints), bundle.spec.camera.shape) == (29, (18, 32))
    assert evaluate(bundle.path, "flat", trials=1)["falls"] == 1

    carried = trainer(tmp_path / "run", recipe="hiking-run", origin=bundle).networks.state_dict()
    assert all(carried[key].equal(after[key]) for key in after if key.startswith(("policy.mlp", "policy.encoder")))


@pytest.mark.heavy
@pytest.mark.parametrize("ablation", ["no_history", "no_goals", "no_experts", "height_map", "no_depth", "no_edge"])
def test_each_ablation_trains(tmp_path, ablation):
    run = trainer(tmp_path, only("stairs_up"), ablate=[ablation, "no_style"])
    run.train()
    assert "reward/style" not in run.last_figures
    assert ("reward/edge_penetration" in run.last_figures) == (ablation != "no_edge")
    if ablation == "no_experts":
        sizes = [sum(map(torch.numel, each.networks.policy.parameters())) for each in (run, trainer(tmp_path / "b"))]
        assert sizes[0] == pytest.approx(sizes[1], rel=0.05)
    if ablation == "height_map":
        env = run.make_env("hike", 0)
        maps = [env.reset()["map"], *(env.step(torch.zeros(4, 29))[0]["map"] for _ in range(5))]
        assert [seen.equal(maps[0]) for seen in maps] == [True] * 5 + [False]
        with pytest.raises(SurefootError, match="cannot run on a robot"):
            export(tmp_path, tmp_path / "bundle")


def test_rewards_have_the_values_of_table_iv(tmp_path, monkeypatch):
    env, steps = trainer(tmp_path, only("platform_up"), CALM).make_env("hike", 0), []
    monkeypatch.setitem(REWARDS, "alive", lambda step: steps.append(step) or step.fell.float())
    env.reset()
    for _ in range(10):
        env.step(torch.zeros(4, 29))
    step, names = steps[-1], [joint.name for joint in env.spec.joints]
    state, knee, elbow = step.now.state, names.index("left_knee_joint"), names.index("left_elbow_joint")
    state.joint_position[:], state.joint_torque[:], state.joint_velocity[:] = step.joints.default, 0, 2
    state.joint_position[:, elbow] += 0.5
    state.joint_torque[:, knee], state.joint_torque[:, elbow] = 121.2, 22
    step.now.velocity[:, 0], step.now.contact[:] = -0.1, torch.tensor([True, False])
    step.commands.value = torch.tensor([[0.5, 0, 0], [0, 0, 0]] * 2)
    step.unchanged_s = torch.tensor([[0.3, 0.2]] * 4)
    step.__dict__.pop("moves")
    step.now.feet[:, :, 1] = torch.tensor([0.035, -0.035])
    state.foot_position[..., 2] = step.now.under_feet[0][..., 0] + 0.1
    expected = {
        "dont_wait": [2, 0],
        "stand_still": [0, 0.5 - 4],
        "air_time": [0.2, 0],
        "upper_body": [0.5] * 2,
        "leg_torque": [121.2**2] * 2,
        "torque_limits": [10**2 + 2**2] * 2,
        "energy": [(121.2 * 2 / 99.098) ** 2] * 2,
        "feet_distance": [1 - np.exp(-1)] * 2,
        "foot_height": [0.2] * 2,
    }
    for name, values in expected.items():
        np.testing.assert_allclose(REWARDS[name](step)[:2], values, rtol=1e-3, atol=1e-4, err_msg=name)


def test_a_trunk_that_touches_the_ground_ends_the_episode(tmp_path):
    env = trainer(tmp_path, only("platform_up"), "task.falls={tilt_rad: 2.9, height_m: 0}").make_env("hike", 0)
    env.reset()
    env.simulator._batch.bind("qpos")[0, :7] = (0, 0, 0.08, 0.7, 0, 0.7, 0)
    env.simulator.step(env.joints.default.repeat(4, 1), torch.zeros(4))
    state = env.simulator.state()
    assert (state.trunk_force[:, 2] > 1).tolist() == [True, False, False, False]
    assert state.trunk_rotation[:, 2, 2].round().tolist() == [0, 1, 1, 1]


def test_the_prior_learns_to_pay_for_the_reference_and_its_mirror_image(tmp_path):
    style = "stages.hike.style={motions: {stairs: 0, stand: 0}, batch: 64, batches: 60, learning_rate: 0.002}"
    run = trainer(tmp_path, style, "policy.discriminator_layers=[64, 32]")
    walk, running = (reference_windows(name, run.spec) for name in ("walk", "run"))
    prior = MotionPrior(run.recipe.stages["hike"].style, run.networks.discriminator, run.spec, 500)

    @torch.no_grad()
    def pay(windows):
        return prior.reward(windows[torch.randperm(len(windows))[:500]], torch.zeros(500, dtype=bool)).mean().item()

    for _ in range(12):
        pay(running)
    prior.update()
    assert pay(running) < 0.13
    assert 0.2 < pay(walk) <= 0.25
    assert pay(prior._mirror.flip("style", walk)) == pytest.approx(pay(walk), abs=0.01)


def test_a_robot_that_moves_as_the_reference_gives_its_states(tmp_path):
    env = trainer(tmp_path, only("rough"), envs=1).make_env("hike", 0)
    env.reset()
    clip, batch = Planner(env.spec.description).plan(gaits_of(env.spec.description)["run"][0]), env.simulator._batch
    rows = np.hstack([clip.position, clip.rotation.as_quat(scalar_first=True), clip.joints])
    for before, row in pairwise(rows[:11]):
        batch.bind("qpos")[0] = row
        mujoco.mj_differentiatePos(env.simulator._assigned[0], batch.bind("qvel")[0], 0.02, before, row)
        env.motion = type(env.motion)(env.simulator.state(), env.ground, env._physique)
        seen = env._observe(torch.arange(0))["style"]
    np.testing.assert_allclose(seen[0], reference_windows("run", env.spec)[0], atol=1e-4)


@pytest.mark.heavy
def test_a_bundle_teaches_a_policy_with_other_joints_and_inputs_over_a_users_mesh(tmp_path):
    stairs = plan_course("stairs_up:rise=0.15,steps=3").build(np.random.default_rng(0), 0).terrain.mesh()
    trimesh.Trimesh(stairs[0][:, [1, 0, 2]] + (0, 0, 5), stairs[1]).export(tmp_path / "stairs.obj")
    (tmp_path / "course.yaml").write_text("mesh: {file: stairs.obj}\ngoals: [[0, 3]]")
    (tmp_path / "copy.yaml").write_text(COPY)
    mine = f"task.terrain.courses.mine={tmp_path / 'course.yaml'}"
    run = trainer(
        tmp_path, only("mine"), mine, CALM, "task.commands={pause: 0, wander: 0}", recipe=tmp_path / "copy.yaml"
    )
    env = run.make_env("copy", 0)
    obs = env.reset()
    for _ in range(400):
        obs = env.step(obs["mentor"])[0]
    report = env.report()
    assert report["success/mine"] > 0.7
    assert report["reward/edge_penetration"] < -0.001
    run.train()
    assert run.last_figures["loss/imitation"] > 0


def wild(folder, stages, *overrides, **options):
    """g1-wild with only these of its supervised stages."""
    others = [f"stages.{name}=null" for name in load_recipe("g1-wild").stages if name not in stages]
    small = [f"stages.{name}={{batch: 8, batches: 2, buffer: 64, task: {SMALL_TASK}}}" for name in stages]
    return trainer(folder, *others, *small, *overrides, recipe="g1-wild", **options)


def test_an_apprentice_copies_a_bundle_and_takes_its_place_on_some_terrain(tmp_path):
    run = wild(tmp_path, ["apprentice", "follow"], envs=8)
    teacher, policy = run.networks.teacher.mlp[0].weight, run.networks.policy.mlp.gate[0].weight
    before = teacher.clone(), policy.clone()
    run.make_learner("apprentice", run.make_env("apprentice", 0)).iterate(0, 1e-3)
    assert (teacher.equal(before[0]), policy.equal(before[1])) == (False, True)

    env = run.make_env("follow", 0)
    obs, on_stones = env.reset(), env.ground.kind == env.ground.kinds.index("stones")
    advice = run.networks.advice(obs)
    assert 0 < on_stones.sum() < 8
    assert (advice == run.networks.teacher(obs)).all(1).equal(on_stones)
    assert advice[~on_stones].equal(obs["mentor"][~on_stones])


def test_a_teaching_bundle_lends_its_encoder(tmp_path):
    run = wild(tmp_path, ["copy"], only("stones"))
    before = run.networks.policy.mlp.gate[0].weight.clone()
    run.train()
    hike = trainer(tmp_path / "other", recipe="g1-run").networks.policy.encoder.state_dict()
    assert all(weights.equal(hike[key]) for key, weights in run.networks.policy.encoder.state_dict().items())
    assert not run.networks.policy.mlp.gate[0].weight.equal(before)


@pytest.mark.heavy
@pytest.mark.parametrize("ablation", ["no_history", "no_depth"])
def test_the_copy_can_do_without_the_teachers_camera(tmp_path, ablation):
    run = wild(tmp_path, ["copy"], only("stones"), ablate=[ablation])
    run.train()
    assert run.last_figures["loss/imitation"] > 0


@pytest.mark.heavy
def test_the_runner_crosses_the_long_tracks_it_was_trained_on(tmp_path):
    more = "stages.more={learn: policy, task: {commands: {pause: 0, wander: 0, any_speed: 0}}}"
    run = trainer(tmp_path, CALM, more, recipe="g1-run", envs=12, origin=load_bundle("g1-run"))
    env = run.make_env("more", 0)
    obs, furthest = env.reset(), 0
    with torch.no_grad():
        for _ in range(750):
            obs = env.step(run.networks.policy(obs))[0]
            furthest = max(furthest, env.motion.state.position[:, 0].max())
    report = env.report()
    assert furthest > 20
    assert all(report[f"success/{kind}"] > 0.5 for kind in ("track", "track_platforms", "track_slopes"))


@pytest.mark.heavy
def test_a_shipped_policy_is_trained_further(tmp_path):
    hike = load_bundle("g1-hike")
    more = "stages.more={learn: policy, keep_encoder: true, learning_rate: [1.0e-5, 1.0e-5]}"
    trainer(tmp_path, more, recipe="g1-hike", origin=hike).train()
    bundle = export(tmp_path, tmp_path / "bundle")
    made = bundle.spec.provenance
    assert (made["from"], made["steps"]) == (hike.hash, hike.spec.provenance["steps"] + 4 * 24)
    assert bundle.estimator
    assert evaluate(bundle.path, "gap:width=0.3", trials=1)["success_rate"] == 1


@pytest.mark.parametrize(
    ("recipe", "change", "origin", "message"),
    [
        ("hiking-walk", "task.rewards.swing=1", None, "needs policy.gait_clock"),
        ("hiking-walk", "stages.hike.style.motions.wlak=1", None, "Did you mean 'walk'"),
        ("hiking-walk", "task.terrain.courses.mine=a.obj", None, "no share"),
        ("hiking-walk", "task.terrain={courses: {mine: a.obj}, mix: {mine: 1}}", None, "a.obj does not exist"),
        ("hiking-walk", "seed=0", "g1-hike", "differ in joints"),
        ("g1-hike", "policy.layers=[64]", "g1-hike", "other layers"),
        ("g1-hike", "seed=0", "g1-hike", "every stage"),
        ("g1-hike", "stages.more.learn=imitation", "g1-hike", "Name a `teacher`"),
        ("g1-wild", "policy.camera.frames=4", None, "cannot keep the encoder of g1-hike"),
        ("g1-wild", "stages.follow.except_on=[stone]", None, "terrain 'stone'"),
        ("g1-wild", "stages.apprentice.teacher=null", None, "needs a bundle"),
        ("g1-run", "origin=g1-hiek", None, "g1-hike"),
        ("g1-run", "stages.estimate.keep_encoder=true", None, "no encoder to keep"),
        ("g1-quick", "policy.driven_gains.knee=[50, 1]", None, "left_knee_joint, with the gains"),
    ],
)
def test_mistakes_are_refused_before_training(tmp_path, recipe, change, origin, message):
    taught = ["stages.see.teacher=g1-hike"] if recipe == "g1-quick" else []
    with pytest.raises(SurefootError, match=message):
        trainer(tmp_path / "run", change, *taught, recipe=recipe, origin=origin and load_bundle(origin))
    assert not (tmp_path / "run").exists()
