"""Trains Surefoot's policies."""

import os

# Read when torch loads. Its threads would otherwise spin against the simulator's.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
