"""Depth-camera locomotion for Unitree robots."""
