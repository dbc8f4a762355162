"""What the trainer shows a policy is what the robot will."""

import mujoco
import numpy as np
import pytest
import torch

from surefoot.estimation.learned import LearnedVelocity
from surefoot.geometry import from_rpy
from surefoot.perception.depth import DepthPreparer, policy_intrinsics
from surefoot.policy.bundle import interfaces, write_bundle
from surefoot.policy.runner import PolicyRunner
from surefoot.robots.state import TICK_S
from surefoot.sim.conditions import Condition
from surefoot.sim.world import SUBSTEPS, World
from surefoot.terrain.course import Course
from surefoot_training.export import to_onnx
from surefoot_training.models.deployed import DeployedPolicy
from tests.support import STILL, all_inputs

IDEAL = (
    "stages.estimate.task={randomisation: {sensor_noise: 0, push_m_s: 0}, depth: {sigma_m: [0, 0], hole_share: [0, 0],"
    " white_share: 0, out_of_distribution: 0, pitch_rad: 0, roll_yaw_rad: 0, position_m: 0, loss: 0}}"
)


def data(env):
    return {name: env.simulator._batch.bind(name) for name in ("qpos", "qvel")}


class Twin:
    """The runtime's simulated robot, put into the state of one of the trainer's."""

    def __init__(self, env, index):
        self._env, self._index = env, index
        course = Course(env.ground.tiles[env.ground.tile[index]].terrain, ((4, 0),))
        camera = policy_intrinsics(env.spec.camera)
        self.world = World(env.spec.description, course, Condition(), np.random.default_rng(0), camera, course.start)

    def follow(self, tick):
        world, env = self.world, self._env
        world.data.qpos[:], world.data.qvel[:] = data(env)["qpos"][self._index], data(env)["qvel"][self._index]
        world._substeps = tick * SUBSTEPS
        mujoco.mj_forward(world.model, world.data)
        return world.sense(), world.camera.render(world.data)


def test_trainer_and_runtime_build_equal_observations_and_actions(make_env, tmp_path):
    env, networks = make_env(
        IDEAL,
        "stages.estimate.task.commands={pause: 0, wander: 0}",
        "policy.camera.render_every=1",
        "policy.camera.delay_s=[0, 0]",
        envs=1,
    )
    spec, shapes = env.spec, interfaces(env.spec)
    modules = {"policy": DeployedPolicy(networks.policy, spec, True), "estimator": networks.estimator}
    bundle = write_bundle(tmp_path / "b", spec, {name: to_onnx(modules[name], *shapes[name]) for name in shapes})
    runner, learned = PolicyRunner(bundle), LearnedVelocity(spec, bundle.estimator)
    prepare = DepthPreparer(spec.camera, policy_intrinsics(spec.camera))
    obs = env.reset()
    twin, mirrored = Twin(env, 0), set()
    for tick in range(50):
        state, image = twin.follow(tick)
        runner.depth.add(state.time_s, prepare(state.time_s, image).image)
        runner.observe(state, env.commands.value[0].numpy(), STILL)
        learned.observe(state)
        mirrored.add(bool(env._mirrored))
        plain = {
            group: env._mirror.flip_rows(group, obs[group], env._mirrored).numpy() for group in ("policy", "depth")
        }
        inputs = all_inputs(runner, tick * TICK_S)
        np.testing.assert_allclose(inputs["observation"], plain["policy"], atol=2e-3)
        # A ray that grazes an edge may fall on either side of it.
        assert np.quantile(np.abs(inputs["depth"] - plain["depth"]), 0.97) < 0.01
        with torch.no_grad():
            np.testing.assert_allclose(learned.measure()[0], networks.estimator(obs["estimator"])[0][0], atol=1e-4)
            action = networks.policy(obs)
        targets = runner.act(state.time_s)
        # Held up and carried forward, since an untrained policy would fall.
        data(env)["qpos"][0, 3:7], data(env)["qvel"][0, :3] = from_rpy(0, 0.1, 0.2), (0.5, 0, 0.2)
        obs, _, done, _ = env.step(action)
        assert not done
        np.testing.assert_allclose(targets.position, env.simulator._targets[0], atol=1e-3)
    assert mirrored == {False, True}


def test_warp_and_mujoco_see_the_same_terrain_and_limbs(make_env):
    env, _ = make_env(IDEAL, envs=30)
    env.reset()
    data(env)["qpos"][:, 0], data(env)["qpos"][:, [7, 10]] = 0.6, (-1.5, 0.3)
    env.simulator._batch.forward()
    rendered = env.camera.render(torch.arange(30)).numpy()
    for index in range(0, 30, 3):
        image = Twin(env, index).follow(0)[1]
        assert (image < 0.7).sum() > 10  # the raised leg
        assert np.quantile(np.abs(image - rendered[index]), 0.98) < 0.002


@pytest.mark.parametrize("group", ["policy", "teacher"])
def test_a_mirrored_robot_gives_the_mirrored_observation(make_env, group):
    flat = "stages.estimate.task.terrain={difficulty: [0, 0], walls: 0}"
    env, _ = make_env(IDEAL, flat, "stages.estimate.task.randomisation.scan_shift_m=0", envs=20)
    env.reset()
    ids, mirror = torch.arange(2), env._mirror
    pose = env.joints.default + 0.2 * torch.randn(1, 12)
    env.ground.tile[:2] = env.ground.kinds.index("gaps") * env.config.terrain.levels
    position = torch.tensor([[0.61, 0.2, 1.0], [0.61, -0.2, 1.0]])
    env.simulator.reset(
        ids, env.ground.tile[:2], position, torch.tensor([0.3, -0.3]), torch.cat([pose, mirror.flip("action", pose)])
    )
    env.commands.value[:2] = 0
    env.gait.reset(ids)
    env.motion = type(env.motion)(env.simulator.state(), env.ground, env._physique)
    seen = env._observe(ids)[group]
    np.testing.assert_allclose(mirror.flip(group, seen[:1]), seen[1:2], atol=1e-3)
