"""Conventions that all commands follow, the trainer's too."""

import argparse
import json
import os
import sys
from collections.abc import Callable, Mapping
from typing import NoReturn

from surefoot.errors import SurefootError


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}\nSee `{self.prog} --help`.\n")


def at_least(minimum: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isdecimal() and int(text) >= minimum):
            raise argparse.ArgumentTypeError(f"must be a whole number of at least {minimum}, and not {text!r}")
        return int(text)

    return whole_number


def add_json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object and nothing else")


def print_figures(figures: Mapping[str, object], as_json: bool) -> None:
    if as_json:
        print(json.dumps(figures))
        return
    width = max(map(len, figures))
    for key, value in figures.items():
        lines = value if isinstance(value, list) else ["-" if value is None else value]
        for index, line in enumerate(lines):
            # Text from a file must not steer the terminal.
            text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(line))
            print(f"{'' if index else key:<{width}}  {text}")


def exit_with(command: Callable[[], int]) -> NoReturn:
    try:
        code = command()
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    except (SurefootError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        code = 2
    except KeyboardInterrupt:
        code = 130
    sys.exit(code)
