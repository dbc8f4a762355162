import numpy as np
import torch

from surefoot.sim.conditions import CONDITIONS
from surefoot_training.recipe import load_recipe, stage_tasks
from surefoot_training.tasks.tiles import KINDS


def test_a_robot_that_diverges_is_reset_and_counted(make_env):
    env, _ = make_env()
    env.reset()
    env.simulator._qvel[3] = np.inf
    obs, rewards, done, _ = env.step(torch.zeros(10, 12))
    assert done.tolist() == [index == 3 for index in range(10)]
    assert all(values.isfinite().all() for values in (rewards, *obs.values()))
    assert env.report()["episode/diverged"] == 1


def test_goals_lie_on_level_ground_out_of_the_pits(make_env):
    ground = make_env()[0].ground
    assert ground.kinds == list(KINDS)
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
