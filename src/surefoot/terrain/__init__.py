"""Courses and tiles as geometry, shared with training."""
