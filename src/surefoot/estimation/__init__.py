"""Velocity and odometry."""
