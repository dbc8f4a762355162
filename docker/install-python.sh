#!/bin/sh
# Installs the locked runtime and drivers, from the lock files in $1, into the Python on the PATH.
set -eu
python -m pip install --no-cache-dir --require-hashes --no-deps -r "$1/runtime.txt" -r "$1/hardware.txt"
python -c "import cyclonedds.core, mujoco, onnxruntime, pyrealsense2"
