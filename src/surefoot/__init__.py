"""Depth-camera locomotion for Unitree robots."""

import os

# Read when ONNX Runtime loads. It would otherwise report to Microsoft from the robot, in a thread of its own.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
