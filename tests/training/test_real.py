"""The REAL paper's parts, on the Go2."""

import numpy as np
import pytest
import torch

from surefoot.errors import SurefootError
from surefoot.estimation.ekf import VelocityFilter
from surefoot.policy.bundle import interfaces, load_bundle
from surefoot.policy.network import Network
from surefoot.sim.evaluate import evaluate
from surefoot.terrain.course import Course, Progress
from surefoot_training.algorithms.sequences import ppo_share
from surefoot_training.config import Gate
from surefoot_training.export import export, to_onnx
from surefoot_training.models.deployed import DeployedStudent
from surefoot_training.recipe import load_recipe
from surefoot_training.tasks.routes import Routes
from surefoot_training.tasks.symmetry import Mirror
from surefoot_training.trainer import Trainer

SMALL = ["task.terrain={levels: 1, variants: 1, lanes: {obstacles: 2}}"]
STAGES = ["teach", "estimate", "copy", "gate"]


def make_trainer(run, *overrides, ablate=(), recipe="real-cpu"):
    others = [f"stages.{name}=null" for name in load_recipe(recipe).stages if name not in STAGES]
    brief = [f"stages.{name}.steps=6" for name in STAGES]
    brief += [f"stages.{name}={{batch: 24, batches: 2, buffer: 200}}" for name in ("estimate", "copy")]
    return Trainer(
        load_recipe(recipe, [*SMALL, *others, *brief, *overrides], {"envs": 9, "iterations": 2}, ablate), run
    )


@pytest.fixture(scope="module")
def trainer(tmp_path_factory):
    return make_trainer(tmp_path_factory.mktemp("run"), "stages.copy.task.terrain.lanes.blind=1")


def sequences(spec, count, ticks):
    torch.manual_seed(0)
    frames = torch.rand(count, ticks // 5, 1, *spec.camera.shape)
    return {
        "policy": torch.randn(count, ticks, spec.size(spec.observations)),
        "depth": frames.repeat_interleave(5, 1),
        "first": torch.zeros(count, ticks, dtype=torch.bool),
    }


def test_stepwise_onnx_equals_the_sequence_model_over_200_steps(trainer):
    student, spec = trainer.networks.policy, trainer.spec
    shapes = interfaces(spec)["policy"]
    network, given = Network(to_onnx(DeployedStudent(student), *shapes), "", *shapes), sequences(spec, 1, 200)
    student.start(1)
    with torch.no_grad():
        actions, _, last = student.sequence(given, student.state)
    state = {name: np.zeros(shapes[0][name], np.float32) for name in ("memory", "angle")}
    for tick in range(200):
        seen = {"observation": given["policy"][:, tick].numpy(), "depth": given["depth"][:, tick].numpy()}
        action, state["memory"], state["angle"] = network(seen | state)
        np.testing.assert_allclose(action, actions[:, tick], atol=1e-4)
    np.testing.assert_allclose(state["memory"], last[0], atol=1e-3)


@torch.no_grad()
def test_the_student_remembers_a_frame_until_its_episode_ends(trainer):
    student, given = trainer.networks.policy.eval(), sequences(trainer.spec, 1, 100)
    other = given | {"depth": torch.cat([1 - given["depth"][:, :5], given["depth"][:, 5:]], 1)}
    given["first"][:, 80] = True
    student.start(1)
    apart = (student.sequence(given, student.state)[1] - student.sequence(other, student.state)[1]).abs().amax((0, 2))
    assert apart[70:80].min() > 1e-4
    assert apart[80:].max() < 1e-5


@pytest.mark.parametrize("recipe", ["real", "real-cpu"])
def test_proprioception_chooses_which_dots_the_teacher_reads(tmp_path, recipe):
    trainer = make_trainer(tmp_path, recipe=recipe)
    teacher, size = trainer.networks.teacher.eval(), Mirror(trainer.spec, "cpu").size("teacher")
    seen = torch.randn(1, size).repeat(2, 1)
    seen[1, :40] *= -1
    read = teacher.get_latent({"teacher": seen})[:, size - 132 :]
    assert teacher.place.shape[1] == {"real": 132, "real-cpu": 12}[recipe]
    assert (read[0] - read[1]).abs().max() > 0.01


def test_cloning_gives_way_to_ppo_as_the_student_nears_its_teacher():
    actions, advice = torch.tensor([[0.0, 0], [0.3, 0.4], [3, 4]]), torch.zeros(3, 2)
    assert ppo_share(Gate(), actions, advice).tolist() == pytest.approx([0.731, 0.5, 0], abs=1e-3)
    assert ppo_share(Gate(sharpness=0), actions, advice).tolist() == [0.5] * 3


def test_the_student_is_told_the_robots_own_filter_a_tick_late_and_never_the_truth(trainer):
    env, spec = trainer.make_env("copy", 0), trainer.spec
    env._noise.zero_()
    readings, update = [], env._odometry.update
    env._odometry.update = lambda sensed, history: (readings.append((sensed, history)), update(sensed, history))
    env.reset()
    own, end = VelocityFilter(np.array(spec.description.imus[0].position_m)), spec.size(spec.observations) - 1
    for _ in range(5):
        sensed, history = readings[-1]
        up, rate, force = -sensed["projected_gravity"], sensed["angular_velocity"], sensed["acceleration"]
        own.predict(0.02, up[0].numpy(), rate[0].numpy(), force[0].numpy())
        own.update(*(part[0].detach().numpy() for part in trainer.networks.estimator(history)))
        told = env.step(torch.zeros(9, 12))[0]["policy"][0, end - 3 : end] / 2
        np.testing.assert_allclose(told, own.velocity, atol=1e-4)


def test_depth_ages_from_a_metre_before_an_obstacle_until_it_is_passed(trainer):
    env = trainer.make_env("copy", 0)
    env.reset()
    env.camera._fragile[:] = False
    tiles = [env.ground.tiles[tile] for tile in env.ground.tile]
    hidden = torch.tensor([bool(tile.hidden) for tile in tiles])
    position = torch.tensor([[tile.hidden[0][0] + 0.05 if tile.hidden else 0, 0] for tile in tiles])
    for shift, ticks in ((0, 30), (-0.1, 20)):
        for _ in range(ticks):
            env.camera.update(env.ground.tile[:0], env.commands, position + shift)
        assert (env.camera.age_s > 0.5).equal(hidden & (shift == 0))
    assert hidden.any()


def test_training_and_eval_pass_waypoints_alike(trainer):
    ground = trainer.make_env("teach", 0).ground
    ground.advance(torch.arange(9), 0 * ground.level)
    routes = Routes(ground)
    robot = int(routes.followed.nonzero()[0])
    tile = ground.tiles[ground.tile[robot]]
    progress, position = Progress(Course(tile.terrain, tile.route, waypoints=True), 1.0), np.array([0.005, 0])
    for _ in range(1000):
        aim = np.array(progress.aim(position))
        goal = routes.advance(torch.tensor(position, dtype=torch.float32).expand(9, 2))[0][robot].numpy()
        assert progress.finished == routes.finished[robot]
        if progress.finished:
            break
        direction = (aim - position) / np.linalg.norm(aim - position)
        np.testing.assert_allclose(direction, (goal - position) / np.linalg.norm(goal - position), atol=1e-2)
        position = position + 0.02 * direction
    assert progress.finished


def test_a_mirrored_go2_senses_the_mirror_image(tmp_path):
    still = "task.randomisation={push_m_s: 0, scan_shift_m: 0}"
    env = make_trainer(tmp_path, still).make_env("teach", 0)
    env.reset()
    mirror, ids, turned = Mirror(env.spec, "cpu"), torch.arange(2), 0.3 * torch.randn(1, 12)
    joints = env.joints.default + torch.cat([turned, mirror.flip("action", turned)])
    env.ground.tile[:2] = tile = torch.tensor([0, 0])
    env.simulator.reset(ids, tile, torch.tensor([[0, 0, 0.6]] * 2), torch.zeros(2), joints)
    env.motion = type(env.motion)(env.simulator.state(), env.ground, env._physique)
    env.commands.value[:] = 0
    seen = env._observe(ids)["teacher"]
    np.testing.assert_allclose(mirror.flip("teacher", seen)[0], seen[1], atol=0.01)


def test_every_stage_trains_and_the_bundle_runs_and_trains_on(tmp_path):
    trainer = make_trainer(tmp_path / "run")
    before = {name: weights.clone() for name, weights in trainer.networks.named_parameters()}
    trainer.train()
    assert [name for name, weights in trainer.networks.named_parameters() if weights.equal(before[name])] == []
    assert 0 < trainer.last_figures["learning/ppo_share"] < 1
    bundle = export(tmp_path / "run", tmp_path / "bundle")
    assert evaluate(bundle.path, "flat:length=2", trials=1)["trials"] == 1
    more = load_recipe("real-cpu", [*SMALL, "stages.more={learn: policy, iterations: 1}"])
    more = more.model_copy(update={"stages": {"more": more.stages["more"]}})
    again = Trainer(more, tmp_path / "again", origin=load_bundle(bundle.path))
    assert again.networks.policy.blocks[1].select.weight.equal(trainer.networks.policy.blocks[1].select.weight)


@pytest.mark.heavy
def test_the_ablations_train_and_export(tmp_path):
    trainer = make_trainer(tmp_path, ablate=["no_film", "no_mamba", "mlp_estimator", "fixed_weight"])
    trainer.train()
    spec = export(tmp_path, tmp_path / "bundle").spec
    assert (trainer.networks.policy.film, spec.recurrent, spec.estimator.observations[0].history) == (None, (), 1)
    assert trainer.last_figures["learning/ppo_share"] == 0.5


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("task.rewards.feet_close=-1", "two feet"),
        ("stages.teach.gate={}", "`gate` is for a `policy` stage"),
        ("stages.copy.keep_encoder=true", "neither `keep_encoder`"),
        ("policy.camera=null", "needs a camera"),
        ("policy.camera.hold=3", "equal to render_every"),
    ],
)
def test_settings_that_do_not_fit_are_refused(tmp_path, override, words):
    with pytest.raises(SurefootError, match=words):
        make_trainer(tmp_path, override)
