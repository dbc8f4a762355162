"""The vendor's URDF and meshes, from the example-robot-data package."""

import xml.etree.ElementTree as ET
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from surefoot.geometry import Array, from_rpy
from surefoot.robots.description import Robot, Vector

CAMERA_FRAME = "camera_depth_optical_frame"


@cache
def _data_dir() -> Path:
    return Path(str(distribution("example-robot-data").locate_file("cmeel.prefix/share/example-robot-data")))


def read_urdf(robot: Robot) -> ET.Element:
    """The URDF, with its meshes as file:// addresses."""
    root = ET.parse(_data_dir() / "robots" / robot.urdf).getroot()
    for mesh in root.iter("mesh"):
        mesh.set("filename", mesh.attrib["filename"].replace("package://example-robot-data", f"file://{_data_dir()}"))
    return root


def origin_of(element: ET.Element) -> tuple[Vector, Array]:
    """The position and quaternion in an element's <origin>."""
    origin = element.find("origin")
    values = {} if origin is None else origin.attrib
    x, y, z = map(float, values.get("xyz", "0 0 0").split())
    return (x, y, z), from_rpy(*map(float, values.get("rpy", "0 0 0").split()))


def links_of(joint: ET.Element) -> tuple[str, str]:
    """A joint's parent and child."""
    return joint.findall("parent")[0].attrib["link"], joint.findall("child")[0].attrib["link"]
