"""Reads the arrays out of a pickle by parsing it. Unpickling would run whatever code the file names."""

import pickletools
from dataclasses import dataclass
from typing import Any

import numpy as np

from surefoot.geometry import Array

_CONSTANTS = {"NONE": None, "NEWTRUE": True, "NEWFALSE": False, "EMPTY_TUPLE": ()}


@dataclass
class _Call:
    """What the file asks to have called. It never is."""

    name: str
    arguments: tuple[Any, ...]
    state: Any = None


def _parse(content: bytes) -> Any:
    stack: list[Any] = []
    marks: list[int] = []
    memo: dict[int, Any] = {}

    def take(count: int) -> list[Any]:
        return [stack.pop() for _ in range(count)][::-1]

    for code, argument, _ in pickletools.genops(content):
        name = code.name
        if name == "MARK":
            marks.append(len(stack))
        elif name == "MEMOIZE" or name.endswith("PUT"):
            memo[len(memo) if argument is None else argument] = stack[-1]
        elif name.endswith("GET"):
            stack.append(memo[argument])  # type: ignore[index]
        elif name in ("TUPLE", "TUPLE1", "TUPLE2", "TUPLE3"):
            stack.append(tuple(take(int(name[5]) if name[5:] else len(stack) - marks.pop())))
        elif name in ("SETITEM", "SETITEMS"):
            items = take(2 if name == "SETITEM" else len(stack) - marks.pop())
            stack[-1].update(zip(items[::2], items[1::2], strict=True))
        elif name in ("APPEND", "APPENDS"):
            items = take(1 if name == "APPEND" else len(stack) - marks.pop())
            stack[-1].extend(items)
        elif name in ("EMPTY_DICT", "EMPTY_LIST"):
            stack.append({} if name == "EMPTY_DICT" else [])
        elif name in ("GLOBAL", "STACK_GLOBAL"):
            stack.append(str(argument).split()[-1] if argument else take(2)[1])
        elif name == "REDUCE":
            stack.append(_Call(*take(2)))
        elif name == "BUILD":
            state = stack.pop()
            stack[-1].state = state
        elif name in _CONSTANTS or (code.arg and code.stack_after and not code.stack_before):
            stack.append(_CONSTANTS.get(name, argument))
        elif name not in ("PROTO", "FRAME", "STOP", "READONLY_BUFFER"):
            raise ValueError(f"it holds more than plain data ({name})")
    return stack.pop()


def _numbers(value: Any) -> Array:
    if not isinstance(value, _Call):
        return np.array(value, float)
    if value.name == "_reconstruct":
        _, shape, kind, fortran, data = value.state
    elif value.name == "_frombuffer":
        data, kind, shape, order = value.arguments
        fortran = order == "F"
    elif value.name == "scalar":
        (kind, data), shape, fortran = value.arguments, (), False
    else:
        raise ValueError(f"it holds a {value.name}, and not numpy arrays")
    return np.frombuffer(data, kind.state[1] + kind.arguments[0]).reshape(shape, order="F" if fortran else "C")


def pickled_arrays(content: bytes, keys: tuple[str, ...]) -> dict[str, Array]:
    """Those that a pickled dictionary has. Raises ValueError for anything else."""
    try:
        return {key: _numbers(value) for key, value in _parse(content).items() if key in keys}
    except (AttributeError, IndexError, KeyError, TypeError):
        raise ValueError("it is not a dictionary of numpy arrays") from None
