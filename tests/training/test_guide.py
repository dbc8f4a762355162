"""Follows docs/extending.md on a copy of the source."""

import os
import re
import shutil

import pytest

from tests.support import ROOT, figures, surefoot, without_ros

pytestmark = pytest.mark.heavy


def follow(guide, root):
    """A block is a new file, an addition to one, or a diff. Its first line names the file."""
    for language, name, body in re.findall(r"```(python|yaml|diff)\n# (\S+)\n(.*?)```", guide, re.DOTALL):
        path = root / name
        text = path.read_text() if path.exists() else ""
        if language != "diff":
            path.write_text(text + body)
            continue
        for hunk in body.split("@@\n"):
            old, new = ("".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-")
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        path.write_text(text)


def test_a_robot_a_terrain_a_reward_and_an_encoder_are_added_as_it_says(tmp_path):
    for folder in ("src", "training"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "package.xml", tmp_path)
    guide = (ROOT / "docs/extending.md").read_text()
    follow(guide, tmp_path)
    env = without_ros() | {"PYTHONPATH": os.pathsep.join(str(tmp_path / folder) for folder in ("src", "training"))}
    train, evaluate = (line.split() for line in re.findall(r"^\./run (.*)", guide, re.MULTILINE))
    brief = ["--envs", 8, "--iterations", 1, "--set", "task.terrain={levels: 1, variants: 1}"]
    trained = figures(surefoot(*train, *brief, "--json", env=env, cwd=tmp_path))
    assert trained["stages"] == ["teach", "copy"]
    assert b"reward/bounce" in next((tmp_path / "runs/mine/teach").iterdir()).read_bytes()
    assert b"encoder.linear" in (tmp_path / trained["bundle"] / "policy.onnx").read_bytes()
    result = figures(surefoot(*evaluate, "--trials", 1, "--json", env=env, cwd=tmp_path))
    assert (result["course"], result["success_rate"]) == ("ridge:height=0.1", 0)
