"""Starts pytest with the bundled ROS 2 and no other. Libraries are found at start, so this takes a new process."""

import os
import sys

from surefoot.stack.environment import on_loopback, with_bundled_ros
from tests.support import without_ros

WORKERS = ["-n", "2", "--dist", "loadgroup", "--no-loadscope-reorder"]
environment = on_loopback(with_bundled_ros(without_ros())) | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.execve(sys.executable, [sys.executable, "-m", "pytest", *WORKERS, *sys.argv[1:]], environment)
