"""The scripts behind the figures in the docs. Run one with `./run python -m benchmarks.NAME`."""
