"""Finds a course by its name and parameters, or by its file."""

from pathlib import Path
from typing import Protocol

from numpy.random import Generator

from surefoot.errors import SurefootError
from surefoot.settings import parse_parameters, unknown
from surefoot.terrain.benchmark import WALKS
from surefoot.terrain.course import Course
from surefoot.terrain.course_file import CourseFile
from surefoot.terrain.footholds import FOOTHOLDS
from surefoot.terrain.parkour import PARKOUR

DESIGNS = {**WALKS, **PARKOUR, **FOOTHOLDS}


class CoursePlan(Protocol):
    def build(self, rng: Generator, run_up_m: float) -> Course: ...


def plan_course(text: str) -> CoursePlan:
    """`stairs_up:rise=0.2,steps=5`, or a path."""
    name, _, parameters = (part.strip() for part in text.partition(":"))
    design = DESIGNS.get(name.lower())
    if design is None:
        path = Path(text).expanduser()
        if path.is_file() or "/" in name or Path(name).suffix:
            return CourseFile(path)
        raise SurefootError(unknown("course", name, DESIGNS))
    return parse_parameters(design, parameters, f"course {name}")
