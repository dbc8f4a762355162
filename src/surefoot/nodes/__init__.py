"""Thin rclpy shells around the control code."""
