"""Bundles, their observations, and running them."""
