"""The vendor's URDF and meshes, from the example-robot-data package."""

import math
import xml.etree.ElementTree as ET
from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import numpy as np

from surefoot.geometry import Array, from_rpy, multiply
from surefoot.robots.description import Robot

CAMERA_FRAME = "camera_depth_optical_frame"


@cache
def _data_dir() -> Path:
    return Path(str(distribution("example-robot-data").locate_file("cmeel.prefix/share/example-robot-data")))


def read_urdf(robot: Robot) -> ET.Element:
    """The URDF, with its meshes as file:// addresses."""
    root = ET.parse(_data_dir() / "robots" / robot.urdf).getroot()
    # Some files hang the base from a link with no mass.
    for joint in root.findall(f"joint/child[@link='{robot.base_link}']/.."):
        root.remove(root.findall(f"link[@name='{joint.findall('parent')[0].attrib['link']}']")[0])
        root.remove(joint)
    for mesh in root.iter("mesh"):
        mesh.set("filename", mesh.attrib["filename"].replace("package://example-robot-data", f"file://{_data_dir()}"))
    return root


@dataclass(frozen=True)
class Visual:
    path: str
    position_m: Array
    quaternion: Array
    color: tuple[int, int, int]


@dataclass(frozen=True)
class Link:
    """A link, placed on its parent. The root has no parent, and a fixed link no motor."""

    name: str
    parent: str
    position_m: Array
    quaternion: Array
    axis: Array
    motor: int | None
    visuals: list[Visual]

    def turned(self, joint_position: Array) -> Array:
        """Its orientation on its parent."""
        half = joint_position[self.motor] / 2
        return multiply(self.quaternion, np.array([math.cos(half), *(self.axis * math.sin(half))]))


def _numbers(element: ET.Element, tag: str, attribute: str, default: str = "0 0 0") -> Array:
    found = element.find(tag)
    return np.array((default if found is None else found.get(attribute, default)).split(), float)


def _origin(element: ET.Element) -> tuple[Array, Array]:
    return _numbers(element, "origin", "xyz"), from_rpy(*_numbers(element, "origin", "rpy"))


def read_links(robot: Robot) -> list[Link]:
    """Parents come before their children."""
    root = read_urdf(robot)
    colors = {material.get("name"): _numbers(material, "color", "rgba") for material in root.findall("material")}
    # Collada needs another library and takes seconds to load, so such a robot is drawn by its convex hulls, if any.
    shapes = "collision" if any(mesh.attrib["filename"].endswith(".dae") for mesh in root.iter("mesh")) else "visual"

    def visuals(name: str) -> list[Visual]:
        found = []
        for visual in root.findall(f"link[@name='{name}']/{shapes}"):
            rgba = next((colors.get(material.get("name")) for material in visual.findall("material")), None)
            red, green, blue = (180, 180, 180) if rgba is None else (255 * rgba[:3]).astype(int).tolist()
            for mesh in visual.iter("mesh"):
                found.append(
                    Visual(mesh.attrib["filename"].removeprefix("file://"), *_origin(visual), (red, green, blue))
                )
        return found

    links = [Link(robot.base_link, "", np.zeros(3), from_rpy(0, 0, 0), np.zeros(3), None, visuals(robot.base_link))]
    for parent in links:
        for joint in root.findall(f"joint/parent[@link='{parent.name}']/.."):
            name, child = joint.attrib["name"], joint.findall("child")[0].attrib["link"]
            motor = robot.joint_names.index(name) if name in robot.joint_names else None
            links.append(
                Link(child, parent.name, *_origin(joint), _numbers(joint, "axis", "xyz"), motor, visuals(child))
            )
    return links
