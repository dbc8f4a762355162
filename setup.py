"""Lists the files that ROS 2 expects under share/. The metadata is in setup.cfg."""

from pathlib import Path

from setuptools import setup

shared = [
    (f"share/surefoot/{path.parent.as_posix()}", [path.as_posix()])
    for folder in ("launch", "config", "policies")
    for path in sorted(Path(folder).rglob("*"))
    if path.is_file() and "__pycache__" not in path.parts
]

setup(
    python_requires=">=3.10",  # colcon crashes on this in setup.cfg
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/surefoot"]),
        ("share/surefoot", ["package.xml"]),
        *shared,
    ],
)
