"""Reads users' YAML files into checked, typed settings."""

import difflib
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, TypeVar

import pydantic
import yaml

from surefoot.errors import SurefootError, brief

MAX_YAML_BYTES = 1_000_000


class Settings(pydantic.BaseModel):
    """Immutable, with no unknown keys and no NaN."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _ordered(pair: tuple[float, float]) -> tuple[float, float]:
    if pair[0] > pair[1]:
        raise ValueError(f"the lower bound must come first, but {pair[0]} is above {pair[1]}")
    return pair


Interval = Annotated[tuple[float, float], pydantic.AfterValidator(_ordered)]
S = TypeVar("S", bound=pydantic.BaseModel)


class StrictLoader(yaml.SafeLoader):
    """Refuses a repeated key, which PyYAML would silently overwrite."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise yaml.MarkedYAMLError(problem=f"{key.value!r} is given twice", problem_mark=key.start_mark)
                seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        if not path.is_file():
            raise SurefootError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
        if path.stat().st_size > limit:
            raise SurefootError(f"{path} is larger than the limit of {limit / 1e6:g} MB")
        return path.read_bytes()
    except OSError as error:
        raise SurefootError(f"cannot read {path}: {error.strerror}") from None


def parse_yaml(content: bytes, source: object, loader: type[StrictLoader] = StrictLoader) -> dict[Any, Any]:
    try:
        data = yaml.load(content, loader)
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise SurefootError(f"{source}{line}: invalid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise SurefootError(f"{source} is not UTF-8 text ({error.reason}). Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise SurefootError(f"{source}: invalid YAML: {brief(error)}") from None
    if not isinstance(data, dict):
        raise SurefootError(f"{source} must hold 'key: value' lines" + (", but is empty" if data is None else ""))
    return data


def read_yaml(path: Path, loader: type[StrictLoader] = StrictLoader) -> dict[Any, Any]:
    return parse_yaml(read_bytes(path, MAX_YAML_BYTES), path, loader)


def validate(kind: type[S], data: object, source: object) -> S:
    """Builds settings, or raises an error that names the first bad key."""
    try:
        return kind.model_validate(data)
    except pydantic.ValidationError as error:
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = min(error.errors(include_url=False), key=lambda item: item["type"] != "extra_forbidden")
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in first["loc"]).lstrip(".")
        if first["type"] == "extra_forbidden":
            raise SurefootError(f"{source}: unknown key {key!r}") from None
        if first["type"] == "missing":
            raise SurefootError(f"{source}: {key} is missing") from None
        problem = first["msg"].removeprefix("Value error, ")
        if first["type"] != "value_error" and isinstance(first["input"], str | int | float):
            problem += f" (it is {first['input']!r:.60})"
        raise SurefootError(f"{source}: {key + ': ' if key else ''}{problem}") from None


def parse_parameters(kind: type[S], text: str, source: str) -> S:
    """`rise=0.2,steps=5`, in any letter case."""
    values: dict[str, str] = {}
    for item in filter(None, text.split(",")):
        key, equals, value = (part.strip() for part in item.lower().partition("="))
        if not equals:
            raise SurefootError(
                f"{source}: write parameters as name=value with a decimal point, like width=0.3, and not {item!r}"
            )
        if key not in kind.model_fields:
            raise SurefootError(f"{source}: {unknown('parameter', key, kind.model_fields)}")
        if key in values:
            raise SurefootError(f"{source}: {key} is given twice")
        values[key] = value
    return validate(kind, values, source)


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that is not among the known ones."""
    names = list(known)
    close = difflib.get_close_matches(name.lower(), names, n=1, cutoff=0.75)
    hint = f"Did you mean {close[0]!r}?" if close else f"Known: {', '.join(names) or 'none'}."
    return f"unknown {what} {name!r}. {hint}"
