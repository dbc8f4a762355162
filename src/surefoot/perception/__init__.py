"""Depth preparation."""
