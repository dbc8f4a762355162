"""The stack on a real robot. Nothing reaches its motors until the operator arms it."""

from launch import LaunchDescription
from surefoot.stack.arguments import OnboardArguments
from surefoot.stack.processes import describe, onboard_processes


def generate_launch_description() -> LaunchDescription:
    return describe(OnboardArguments, onboard_processes)
