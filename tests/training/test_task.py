import numpy as np
import torch

from surefoot.sim.conditions import CONDITIONS
from surefoot_training.recipe import load_recipe, stage_tasks
from surefoot_training.tasks.tiles import KINDS


def test_a_robot_that_diverges_is_reset_and_counted(make_env):
    env, _ = make_env()
    env.reset()
    env.simulator._batch.bind("qvel")[3] = np.inf
    obs, rewards, done, _ = env.step(torch.zeros(10, 12))
    assert done.tolist() == [index == 3 for index in range(10)]
    assert all(values.isfinite().all() for values in (rewards, *obs.values()))
    assert env.report()["episode/diverged"] == 1


def test_goals_lie_on_level_ground_out_of_the_pits(make_env):
    ground = make_env(f"task.terrain.mix={dict.fromkeys(KINDS, 1)}", envs=len(KINDS))[0].ground
    assert set(ground.kinds) == set(KINDS)
    for tile, goals in zip(ground.tiles, ground.any_goals.numpy(), strict=True):
        assert (tile.terrain.height_at(goals) > tile.lowest_z - 0.1).all()


def test_the_curriculum_follows_outcomes_and_is_restored(make_env):
    ground, ids = make_env("task.terrain.levels=4")[0].ground, torch.arange(3)
    ground.advance(ids, torch.tensor([1, 1, -1]))
    ground.advance(ids, torch.tensor([1, -1, 0]))
    assert ground.level[:3].tolist() == [2, 0, 0]
    saved, before = ground.state_dict(), ground.level.clone()
    ground.level.zero_()
    ground.load_state_dict(saved)
    assert ground.level.equal(before)


def test_g1_hike_ends_on_the_full_model_and_wider_than_the_field():
    recipe, field = load_recipe("g1-hike"), CONDITIONS["field"]
    task = stage_tasks(recipe)[[name for name, stage in recipe.stages.items() if stage.learn != "estimator"][-1]]
    random, depth = task.randomisation, task.depth
    pairs = [
        (random.friction, field.friction),
        (random.payload_kg, field.payload_kg),
        (random.gains, field.gain_factor),
        (random.action_delay_s, field.action_delay_s),
        (recipe.policy.camera.delay_s, field.depth_delay_s),
        (np.degrees([-depth.pitch_rad, depth.pitch_rad]), field.camera_pitch_deg),
        (depth.sigma_m, [field.depth_noise_m]),
        (depth.hole_share, [field.hole_share]),
        ((0, random.push_m_s), [field.push_m_s]),
        ((0, random.sensor_noise), [field.sensor_noise]),
    ]
    assert task.body == "full"
    assert all(low <= value <= high for (low, high), values in pairs for value in values)


def test_the_teacher_escorts_only_the_walking_towards_goals(make_env):
    env, networks = make_env("task.commands.escort=true", envs=40)
    obs = env.reset()
    env.commands.paused[:10], env.commands._manual[:10] = True, 0
    own = (networks.escort(torch.full((40, 12), 7.0), obs, env.commands) == 7).all(1)
    assert own.equal(env.commands.stands | ~env.ground.has_goals)
    assert own[:10].all()
    assert not own.all()


def test_a_command_stops_short_of_a_barrier(make_env):
    env, _ = make_env("task.terrain.barriers=1", envs=40)
    env.reset()
    commands, free = env.commands, ~env.ground.has_goals
    commands._manual[free], commands._switch_s[:] = torch.tensor([0.5, 0, 0]), 9
    barrier = env.ground.barrier_x[env.ground.tile].clamp(max=9)
    for distance, yaw, walks in ((1.5, 0, True), (0.5, 0, False), (0.5, 3, True)):
        for _ in range(15):
            commands.update(torch.stack([barrier - distance, *torch.zeros(2, 40)], 1), torch.full((40,), float(yaw)))
        assert (commands.value[free, 0] > 0).tolist() == [walks] * int(free.sum()) != []
