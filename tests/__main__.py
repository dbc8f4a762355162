"""Starts pytest with the bundled ROS 2 and no other. Libraries are found at start, so this takes a new process."""

import os
import sys

from surefoot.stack.environment import on_loopback, with_bundled_ros
from tests.support import without_ros

os.execve(sys.executable, [sys.executable, "-m", "pytest", *sys.argv[1:]], on_loopback(with_bundled_ros(without_ros())))
