"""The onboard stack on a simulated robot, on this machine's loopback only."""

from launch import LaunchDescription
from surefoot.stack.arguments import SimArguments
from surefoot.stack.processes import describe, sim_processes


def generate_launch_description() -> LaunchDescription:
    return describe(SimArguments, sim_processes)
