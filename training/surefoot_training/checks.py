"""Finds a recipe's mistakes before training starts, and not after hours."""

from surefoot.errors import SurefootError
from surefoot.policy.bundle import load_bundle
from surefoot.policy.spec import PolicySpec
from surefoot.settings import unknown
from surefoot_training.algorithms.held import shares_frames
from surefoot_training.algorithms.style import reference_windows
from surefoot_training.config import PpoStage, Recipe, ReplayStage, TaskConfig
from surefoot_training.models.encoders import ENCODERS
from surefoot_training.recipe import policy_spec, stage_tasks
from surefoot_training.tasks.course_tiles import course_tiles
from surefoot_training.tasks.mentor import check_mentor
from surefoot_training.tasks.rewards import NEED_A_BIPED, NEED_A_CLOCK, REWARDS
from surefoot_training.tasks.tiles import KINDS, LANES


def _task_problem(task: TaskConfig, spec: PolicySpec) -> str:
    kinds = [*KINDS, *LANES, *task.terrain.courses]
    for what, used, known in (
        ("reward", task.rewards, REWARDS),
        ("terrain", task.terrain.mix, kinds),
        ("terrain", task.terrain.difficulty_on, kinds),
        ("terrain", task.commands.speed_on, kinds),
    ):
        if strangers := [key for key in used if key not in known]:
            return unknown(what, strangers[0], known)
    for what, weights in (("reward", task.rewards), ("terrain", task.terrain.mix)):
        if not any(weights.values()):
            return f"no {what} has a weight"
    if unused := [kind for kind in task.terrain.courses if kind not in task.terrain.mix]:
        return f"the course {unused[0]} has no share in terrain.mix"
    if not spec.description.is_biped and (unfit := [name for name in NEED_A_BIPED if task.rewards.get(name)]):
        return f"the reward {unfit[0]} is for a robot with two feet"
    if not spec.gait_clock and (timed := [name for name in NEED_A_CLOCK if task.rewards.get(name)]):
        return f"the reward {timed[0]} needs policy.gait_clock"
    return ""


def _replay_problem(stage: ReplayStage, task: TaskConfig) -> str:
    if stage.learn == "estimator" and (stage.teacher or stage.keep_encoder):
        return "an estimator stage has no teacher, and no encoder to keep"
    if stage.learn == "apprentice" and (not stage.teacher or stage.keep_encoder):
        return "an apprentice needs a bundle as its `teacher`, and has no encoder to keep"
    if stage.except_on and not (stage.teacher and stage.learn == "imitation"):
        return "`except_on` is for an `imitation` stage with a bundle as its `teacher`"
    strangers = [kind for kind in stage.except_on if kind not in task.terrain.mix]
    return unknown("terrain", strangers[0], task.terrain.mix) if strangers else ""


def _stage_problem(stage: PpoStage | ReplayStage, task: TaskConfig, recipe: Recipe) -> str:
    if recipe.policy.memory and (stage.keep_encoder or getattr(stage, "style", None)):
        return "policy.memory goes with neither `keep_encoder` nor `style`"
    if isinstance(stage, ReplayStage):
        if stage.heights and not shares_frames(stage, recipe.policy):
            return "`heights` is for an `imitation` stage that trains the encoder of a camera with a `hold`"
        if shares_frames(stage, recipe.policy) and stage.steps <= recipe.policy.camera.hold:  # type: ignore[union-attr]
            return "`steps` must be more than policy.camera.hold"
        return _replay_problem(stage, task)
    if stage.gate and not (recipe.policy.memory and stage.learn == "policy"):
        return "`gate` is for a `policy` stage, and needs policy.memory"
    if stage.style and not any(stage.style.motions.values()):
        return "no motion has a share"
    return ""


def check_recipe(recipe: Recipe) -> None:
    spec, tasks, stages = policy_spec(recipe), stage_tasks(recipe), recipe.stages.values()
    for name, stage in recipe.stages.items():
        if problem := _task_problem(tasks[name], spec) or _stage_problem(stage, tasks[name], recipe):
            raise SurefootError(f"recipe {recipe.name}, stage {name}: {problem}")
    if recipe.policy.encoder not in ENCODERS:
        raise SurefootError(f"recipe {recipe.name}: {unknown('encoder', recipe.policy.encoder, ENCODERS)}")
    if recipe.policy.attention and recipe.policy.teacher_knows_dynamics:
        raise SurefootError(f"recipe {recipe.name}: policy.attention does not go with teacher_knows_dynamics")
    if recipe.policy.memory and (recipe.policy.symmetry == "phase" or not spec.camera):
        raise SurefootError(f"recipe {recipe.name}: policy.memory needs a camera, and not `symmetry: phase`")
    if not any(stage.learn in ("policy", "imitation") for stage in stages):
        raise SurefootError(f"recipe {recipe.name} has no `policy` or `imitation` stage, so nothing would ship")
    for path in {path for task in tasks.values() for path in task.terrain.courses.values()}:
        course_tiles(path)
    for teacher in {stage.teacher for stage in stages if isinstance(stage, ReplayStage) and stage.teacher}:
        check_mentor(load_bundle(teacher).spec, spec)
    styles = [stage.style for stage in stages if isinstance(stage, PpoStage) and stage.style]
    for motion in {motion for style in styles for motion, share in style.motions.items() if share}:
        reference_windows(motion, spec)
