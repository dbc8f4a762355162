"""The onboard stack on a simulated robot, on this machine's loopback only."""

from launch.actions import DeclareLaunchArgument, GroupAction, LogInfo, OpaqueFunction

from launch import LaunchContext, LaunchDescription
from surefoot.stack.arguments import SimArguments, check_sim_arguments
from surefoot.stack.environment import loopback_settings
from surefoot.stack.processes import sim_processes


def start(context: LaunchContext) -> list[GroupAction | LogInfo]:
    arguments = check_sim_arguments({name: context.launch_configurations[name] for name in SimArguments.model_fields})
    domain = loopback_settings(context.environment)["ROS_DOMAIN_ID"]
    return [LogInfo(msg=f"simulating on ROS_DOMAIN_ID={domain}"), GroupAction(sim_processes(arguments, context))]


def generate_launch_description() -> LaunchDescription:
    declared = [
        DeclareLaunchArgument(name, default_value=str(field.default), description=field.description)
        for name, field in SimArguments.model_fields.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=start)])
