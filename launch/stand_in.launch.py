"""A simulated robot that speaks Unitree's protocol on loopback, to rehearse onboard.launch.py against."""

from launch import LaunchDescription
from surefoot.stack.arguments import StandInArguments
from surefoot.stack.processes import describe, stand_in_processes


def generate_launch_description() -> LaunchDescription:
    return describe(StandInArguments, stand_in_processes)
