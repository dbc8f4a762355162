"""Registers the single-stage recipes as Isaac Lab tasks. Its command line imports this through an entry point."""

import gymnasium

for task, recipe in (("Surefoot-Hiking-Walk-G1", "Walk"), ("Surefoot-Hiking-Run-G1", "Run")):
    gymnasium.register(
        task,
        f"{__name__}.env:RecipeEnv",
        disable_env_checker=True,
        kwargs={
            "env_cfg_entry_point": f"{__name__}.cfg:{recipe}EnvCfg",
            "rsl_rl_cfg_entry_point": f"{__name__}.cfg:{recipe}AgentCfg",
        },
    )
