"""Converts other projects' exports to bundles."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from surefoot.errors import SurefootError, brief
from surefoot.policy.bundle import Bundle, write_bundle
from surefoot.policy.importers import holosoma, instinctlab, unitree_rl_lab
from surefoot.policy.spec import FORMAT, PolicySpec
from surefoot.settings import validate


def import_policy(source: Path, out: Path, replace: bool = False) -> Bundle:
    if not source.exists():
        raise SurefootError(f"{source} does not exist")
    models = [source] if source.suffix.lower() == ".onnx" else list(source.glob("*.onnx"))
    convert: Callable[[Path], tuple[dict[str, Any], bytes]]
    if (source / "params/deploy.yaml").exists():
        project, convert = "unitree_rl_lab", unitree_rl_lab.convert
    elif (source / "params/env.yaml").exists():
        project, convert = "InstinctLab", instinctlab.convert
    elif len(models) == 1:
        project, convert, source = "holosoma", holosoma.convert, models[0]
    elif models:
        raise SurefootError(f"{source} holds {len(models)} ONNX files. Name one, such as {min(models)}.")
    else:
        raise SurefootError(
            f"{source} is not a known export. Give a folder with params/env.yaml (InstinctLab) or "
            "params/deploy.yaml (unitree_rl_lab), or a holosoma .onnx file."
        )
    try:
        data, model = convert(source)
    except KeyError as error:
        raise SurefootError(f"{source}: this {project} export lacks the setting {error}") from None
    except (TypeError, ValueError, AttributeError, IndexError, ZeroDivisionError) as error:
        raise SurefootError(
            f"{source}: a setting in this {project} export has the wrong form: {brief(error)}"
        ) from None
    name = source.resolve().stem if source.is_file() else source.resolve().name
    data |= {"format": FORMAT, "name": name[:80], "robot": "g1", "provenance": {"imported_from": project}}
    return write_bundle(out, validate(PolicySpec, data, source), {"policy": model}, replace)
