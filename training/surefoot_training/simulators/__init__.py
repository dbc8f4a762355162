"""Simulators step physics and fill the batch; they know nothing of the task."""
