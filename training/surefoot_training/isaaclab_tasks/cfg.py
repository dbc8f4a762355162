"""What Isaac Lab's command line needs to know of a recipe. Everything else stays in the recipe."""

from isaaclab.envs import DirectRLEnvCfg
from isaaclab.scene import InteractiveSceneCfg
from isaaclab.utils import configclass
from isaaclab_rl.rsl_rl import RslRlBaseRunnerCfg

from surefoot.robots.model import PHYSICS_STEP_S
from surefoot.robots.state import TICK_S
from surefoot_training.recipe import load_recipe, stage_tasks
from surefoot_training.simulators.isaaclab import simulation_cfg


@configclass
class _AlgorithmCfg:
    class_name: str = f"{__package__}.env:RecipeAlgorithm"


def _configs(name: str) -> tuple[type, type]:
    defaults = load_recipe(name)
    (stage,), (task,) = defaults.stages.values(), stage_tasks(defaults).values()

    @configclass
    class EnvCfg(DirectRLEnvCfg):
        recipe: str = name  # or a file that extends it
        sim = simulation_cfg()
        scene = InteractiveSceneCfg(num_envs=stage.envs, env_spacing=0.0)
        decimation = round(TICK_S / PHYSICS_STEP_S)
        episode_length_s = task.commands.episode_s
        observation_space = action_space = 1  # the environment sets them from its recipe

    @configclass
    class AgentCfg(RslRlBaseRunnerCfg):
        class_name = "OnPolicyRunner"
        algorithm = _AlgorithmCfg()
        obs_groups: dict[str, list[str]] = {}  # noqa: RUF012  (configclass copies it)
        device, seed, experiment_name, save_interval = simulation_cfg().device, defaults.seed, name, 50
        num_steps_per_env, max_iterations, empirical_normalization = stage.steps, stage.iterations, False

    return EnvCfg, AgentCfg


WalkEnvCfg, WalkAgentCfg = _configs("hiking-walk")
RunEnvCfg, RunAgentCfg = _configs("hiking-run")
