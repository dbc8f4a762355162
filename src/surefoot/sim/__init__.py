"""One MuJoCo robot with a depth camera, and evaluation."""
