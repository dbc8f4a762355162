"""Explains a recorded run: findings in plain words, then plots."""
