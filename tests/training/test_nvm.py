"""Neural Volumetric Memory, on the A1."""

import copy
import math

import mujoco
import numpy as np
import pytest
import torch
from scipy.spatial.transform import Rotation

from surefoot.errors import SurefootError
from surefoot.robots import ROBOTS
from surefoot.robots.model import build_spec
from surefoot.sim.evaluate import evaluate
from surefoot_training.export import export
from surefoot_training.models.volume import warp
from surefoot_training.motions.gaits import gaits_of
from surefoot_training.motions.planner import Planner
from surefoot_training.recipe import load_recipe
from surefoot_training.trainer import Trainer


def make_trainer(run, *overrides, recipe="a1-nvm", ablate=()):
    first, *others = (name for name in load_recipe(recipe).stages if name != "copy")
    brief = [
        "task.terrain={levels: 1, variants: 1}",
        f"stages.{first}={{steps: 12, minibatches: 1, style: {{batch: 8, batches: 1}}}}",
        "stages.copy={steps: 12, batch: 20, batches: 1, buffer: 200, teacher_drives: 0}",
        *(f"stages.{name}=null" for name in others),
    ]
    return Trainer(load_recipe(recipe, [*brief, *overrides], {"envs": 6, "iterations": 1}, ablate), run)


@pytest.fixture(scope="module")
def trainer(tmp_path_factory):
    return make_trainer(tmp_path_factory.mktemp("run"), recipe="nvm")


@pytest.mark.parametrize(
    ("pose", "place"),
    [
        ((0, 0, 0, 0, 0, 0), (1, 2, 5)),
        ((0, 0, 0, 0.5, 0, 0), (1, 2, 7)),
        ((0, 0, 0, 0, -0.25, 0.75), (4, 1, 5)),
        ((0, 0, math.pi / 2, 0, 0, 0), (1, 5, 5)),
        ((math.pi / 2, 0, 0, 0.25, 0, 0), (2, 6, 6)),
    ],
)
def test_warping_moves_a_voxel_to_where_the_transform_takes_it(pose, place):
    volume, expected = torch.zeros(2, 1, 2, 8, 8, 8)
    volume[0, :, 1, 2, 5] = expected[0, :, place[0], place[1], place[2]] = torch.tensor([1.0, -3.0])
    torch.testing.assert_close(warp(volume, torch.tensor([pose], dtype=torch.float32)), expected, atol=1e-5, rtol=0)


def test_warping_by_any_pose_moves_a_blobs_centre_by_it_and_what_leaves_is_lost():
    axes = [(2 * np.arange(size) + 1) / size - 1 for size in (20, 24, 28)]
    places = np.stack(np.meshgrid(*axes, indexing="ij")[::-1], -1)
    centre, pose = np.array([0.3, -0.2, 0.1]), np.array([0.4, -0.7, 1.1, -0.1, 0.15, 0.2])
    blob = torch.tensor(np.exp(-np.square(places - centre).sum(-1) / 0.03), dtype=torch.float32)[None, None]
    moved = warp(blob, torch.tensor(pose[None]).float())[0, 0, ..., None].numpy()
    expected = Rotation.from_euler("xyz", pose[:3]).apply(centre) + pose[3:]
    np.testing.assert_allclose((moved * places).sum((0, 1, 2)) / moved.sum(), expected, atol=0.005)
    assert warp(blob, torch.tensor([[0, 0, 0, 2.1, 0, 0]])).abs().max() == 0


def test_every_frame_reaches_the_features_and_rebuilding_trains_the_pose(trainer):
    encoder, depth = trainer.networks.policy.encoder, torch.rand(1, 5, 64, 64, requires_grad=True)
    (slopes,) = torch.autograd.grad(encoder(depth).sum(), depth)
    assert (slopes.abs().sum((0, 2, 3)) > 0).all()
    encoder.own_loss(depth).backward()
    trained = {name.split(".")[0] for name, weight in encoder.named_parameters() if weight.grad is not None}
    assert trained == {"lift", "pose", "decoder"}


def test_the_student_sees_the_appendixs_inputs_with_a_hundredth_of_its_pixels_at_the_maximum(trainer):
    obs = trainer.make_env("copy", 0).reset()
    assert obs["policy"].shape[1] == 2 * 12 + 12 + 2 * 12 + 3 + 4  # the last four are the command and the frames' age
    assert (obs["depth"].shape[1:], obs["dynamics"].shape[1]) == ((5, 64, 64), 8)
    near = obs["depth"][:, 0, 24:].float()  # these rows see the ground at the start
    assert (near == 1).float().mean() == pytest.approx(0.01, abs=0.003)


def test_the_reward_is_the_appendixs_and_best_at_the_target_speed(trainer):
    env = trainer.make_env("teach", 0)
    env.reset()
    for _ in range(8):
        env.step(torch.randn(6, 12))
    env.report()
    command = env.commands.value[:, 0].clone()
    assert not env.step(torch.randn(6, 12))[2].any()
    state, found = env.motion.state, env.report()
    forward = 1 - (env.motion.velocity[:, 0] - command).abs() / 0.4
    power = (state.joint_torque * state.joint_velocity).abs().sum(1)
    height = (state.position[:, 2] - env.motion.below_feet.mean(1) - 0.265).abs()
    for name, expected in (("forward", forward), ("power", -0.005 * power), ("height_error", -2 * height)):
        assert found[f"reward/{name}"] == pytest.approx(float(expected.mean()), abs=1e-4)


@pytest.mark.parametrize("name", ["a1", "go2"])
def test_a_planned_trot_moves_diagonal_feet_together_and_keeps_the_others_planted(name):
    robot = ROBOTS[name]
    model, planner = build_spec(robot).compile(), Planner(robot)
    for gait in gaits_of(robot)["trot"][::5]:
        clip, data, feet = planner.plan(gait), mujoco.MjData(model), []
        for data.qpos[:] in np.hstack([clip.position, clip.rotation.as_quat(scalar_first=True), clip.joints]):
            mujoco.mj_kinematics(model, data)
            feet.append([data.site(foot.link).xpos.copy() for foot in robot.feet])
        feet = np.array(feet)
        down = feet[..., 2] < 0.0005
        assert feet[..., 2].max() == pytest.approx(gait.lift_m, abs=0.005)
        np.testing.assert_allclose(feet[:, :2, 2], feet[:, :1:-1, 2], atol=0.002)
        assert down[:, :2].any(1).all()
        assert np.median(np.linalg.norm(np.diff(feet, axis=0), axis=-1)[down[1:] & down[:-1]]) < 0.001
        assert clip.states()["linear_velocity"][:, 0].mean() == pytest.approx(gait.speed_m_s, abs=0.01)


def test_held_frames_are_encoded_once_and_stored_with_the_ticks_that_saw_them(tmp_path):
    trainer = make_trainer(tmp_path)
    env, policy = trainer.make_env("copy", 0), trainer.networks.policy.eval()
    learner, seen, checked = trainer.make_learner("copy", env), {}, 0
    obs = learner._obs
    with torch.no_grad():
        for _ in range(12):
            closed = learner.samples(obs)
            for depth, ticks, own in zip(closed["depth"], closed["policy"], closed["own"], strict=True):
                assert all(seen[tick.numpy().tobytes()].equal(depth) for tick in ticks[own])
                checked += int(own.sum())
            seen |= {tick.numpy().tobytes(): depth for tick, depth in zip(obs["policy"], obs["depth"], strict=True)}
            torch.testing.assert_close(learner.driver(obs), policy(obs), atol=1e-5, rtol=0)
            obs = env.step(torch.zeros(6, 12))[0]
    assert checked >= 6 * (12 - 5)


def test_ppo_keeps_the_encoder_and_the_features_of_held_frames(tmp_path):
    trainer = make_trainer(tmp_path, "stages.trot={learn: policy, keep_encoder: true}")
    env, policy = trainer.make_env("trot", 0), trainer.networks.policy
    learner, before = trainer.make_learner("trot", env), copy.deepcopy(policy)
    with torch.no_grad():
        for _ in range(12):
            obs, *rest = env.step(learner.act())
            learner.record(obs, *rest)
            torch.testing.assert_close(obs["features"], policy.encoder(obs["depth"]), atol=1e-5, rtol=0)
    learner.learn()
    assert policy.encoder.refine.weight.equal(before.encoder.refine.weight)
    assert not policy.mlp[0].weight.equal(before.mlp[0].weight)


@pytest.mark.parametrize(
    ("recipe", "ablate"), [("go2-nvm", ()), pytest.param("a1-nvm", ["frame_stack"], marks=pytest.mark.heavy)]
)
def test_the_recipe_trains_exports_and_runs(tmp_path, recipe, ablate):
    make_trainer(tmp_path, recipe=recipe, ablate=ablate).train()
    bundle = export(tmp_path, tmp_path / "bundle")
    assert bundle.spec.robot == recipe.split("-")[0]
    assert evaluate(bundle.path, "flat:length=2", trials=1)["success_rate"] == 0


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ("policy.encoder=volumetrik", "Did you mean 'volumetric'"),
        ("policy.camera.width=60", "multiples of 32 pixels"),
        ("stages.copy.steps=5", "more than policy.camera.hold"),
        ("stages.copy.keep_encoder=true", "`heights` is for"),
        ("policy.attention={heads: 2}", "does not go with teacher_knows_dynamics"),
        ("stages.trot.style.motions.walk=1", "unknown motion 'walk'"),
    ],
)
def test_a_recipe_that_cannot_work_is_refused(tmp_path, override, cause):
    with pytest.raises(SurefootError, match=cause):
        make_trainer(tmp_path, override)
